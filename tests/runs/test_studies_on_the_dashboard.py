"""What a paper needs of the dashboard: every option, honest charts and comparisons, and its files."""

import csv
import io
import json
import shlex
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from support.ratings import csv_of, random_data

from evaluation.offline import own_metrics
from evaluation.offline.settings import Settings
from evaluation.runs import data_sets, runner
from evaluation.runs.forms import RunForm
from evaluation.runs.models import DataSet, Run

DIET = {"rules": [{"measure": "energy_kcal", "per": "day", "max": 300}]}


def texts():
    ratings, recipes = csv_of(random_data())
    header, *rows = recipes.splitlines()
    lines = [f"{header},energy_kcal", *(f"{row},{60 * number}" for number, row in enumerate(rows, 1))]
    return {"ratings": ratings, "recipes": "\n".join(lines)}


def uploads(**files):
    return {role: SimpleUploadedFile(f"{role}.csv", text.encode()) for role, text in files.items()}


def start(lab, data_set, **fields):
    return lab.post(reverse("runs:new"), {"data_set": data_set.pk, "resamples": 100, **fields}, follow=True)


def download(lab, run, kind):
    content = lab.get(reverse("runs:export", args=[run.pk, kind])).getvalue()
    return list(csv.DictReader(io.StringIO(content.decode())))


def numbers_of_the_command(page, folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    output = io.StringIO()
    call_command(*shlex.split(page.context["command"])[1:], "--json", stdout=output, stderr=io.StringIO())
    return [result["metrics"] for result in json.loads(output.getvalue())["results"]]


@pytest.fixture
def length(monkeypatch):
    def length(ranked):
        return len(ranked.items)

    monkeypatch.setattr(own_metrics, "_registered", {})
    own_metrics.register_metric(length)


def test_the_form_shows_every_setting(lab, data_set):
    page = lab.get(reverse("runs:new")).text
    assert [name for name in Settings.__dataclass_fields__ if f'name="{name}"' not in page] == []
    assert not any(fold.open for fold in RunForm().folds_of_fields)
    posted = RunForm({"seed": "7", "k": "10", "beta": "0.3", "relevant": "4", "history": "all"})
    assert [fold.title for fold in posted.folds_of_fields if fold.open] == ["Seeds, users and history"]


def test_a_tuned_and_served_run_is_the_same_by_its_command_and_when_varied(
    lab, researcher, length, tmp_path, monkeypatch
):
    page = start(
        lab,
        data_sets.upload(researcher, **uploads(**texts())),
        protocol="replay",
        algorithms=["item_knn"],
        reranker="varied",
        diet=json.dumps(DIET),
        sweep_parameter="neighbours",
        sweep_values="2, 9",
        tune="on",
        seeds=2,
        k="3, 2",
        established=1,
        refit="20d",
        metrics=["length"],
    )
    run, (result,) = page.context["run"], page.context["report"]["results"]
    assert result["algorithm"].endswith("+varied")
    assert (result["metrics"]["diet_breaks@3"], 0 < result["metrics"]["length@2"] <= 2) == (0, True)
    assert all(words in page.text for words in ("Chosen</span>", "by seed", "Off-diet share@3", "length@3"))

    monkeypatch.chdir(tmp_path)
    files = {f"{role}.csv": text for role, text in texts().items()} | {"diet.json": page.context["diet"]}
    assert numbers_of_the_command(page, tmp_path, files) == [result["metrics"]]

    form = lab.get(reverse("runs:new"), {"like": run.pk}).context["form"]
    shown = {field.name: field.value() for field in form if field.value() not in (None, False)}
    varied = lab.post(reverse("runs:new"), shown, follow=True).context["run"]
    assert (varied.options, varied.sweep, varied.algorithms) == (run.options, run.sweep, run.algorithms)


def test_an_own_test_file_of_events_with_own_values(lab, tmp_path, monkeypatch):
    rows = [line.split(",") for line in texts()["ratings"].splitlines()[1:]]
    events = [f"{user},{item},{day},{'eat' if stars > '3' else 'add'}" for user, item, stars, day in rows]
    parts = {"ratings": events[::2], "test": events[1::2]}
    files = {role: "\n".join(["user_id,recipe_id,time,kind", *lines]) for role, lines in parts.items()}
    form = {"kind": "upload", "zeta": "planned=2,printed=none", **uploads(**files)}
    data_set = lab.post(reverse("runs:data_sets"), form, follow=True).context["data_set"]
    assert [stars for stars, _ in data_set.summary["distribution"]] == [2, 4.5]
    assert lab.get(reverse("runs:new")).context["form"]["protocol"].value() == "split"
    assert "choose the protocol split" in start(lab, data_set, protocol="loo", algorithms=["cf"]).text

    page = start(lab, data_set, protocol="split", algorithms=["cf"])
    assert {"recall", "mae", "auc"} <= {figure.chart.key for figure in page.context["figures"]}
    monkeypatch.chdir(tmp_path)
    printed = numbers_of_the_command(page, tmp_path, {f"{role}.csv": text for role, text in files.items()})
    assert printed == [page.context["report"]["results"][0]["metrics"]]


def test_plain_interactions_are_not_called_ratings(lab, files):
    page = lab.post(reverse("runs:data_sets"), {"kind": "upload", "implicit": "on", **files}, follow=True)
    assert "Mean rating" not in page.text
    assert "predicts stars" in start(lab, page.context["data_set"], protocol="kfold", algorithms=["cf"]).text
    assert start(lab, page.context["data_set"], protocol="loo", algorithms=["als"]).context["report"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"diet": "no nuts"}, "not JSON"),
        ({"diet": '{"exclude": ["gravel"]}'}, "gravel"),
        ({"tune": "on"}, "Choose a parameter to sweep"),
        ({"k": "10, many"}, "whole number"),
        ({"protocol": "split"}, "needs a test file"),
        ({"metrics": ["os.system"]}, "valid choice"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(lab, data_set, fields, cause):
    assert cause in start(lab, data_set, **{"protocol": "loo", "algorithms": ["cf"]} | fields).text
    assert not Run.objects.exists()


def test_a_bad_zeta_takes_no_snapshot(lab):
    assert "gobbled" in lab.post(reverse("runs:data_sets"), {"kind": "live", "zeta": "gobbled=5"}).text
    assert not DataSet.objects.exists()


@pytest.mark.parametrize("protocol", ["kfold", "loo", "alone"])
def test_a_chart_of_recall_says_which_recall_it_plots(lab, data_set, protocol):
    page = start(lab, data_set, protocol=protocol, algorithms=["cb"])
    metrics = page.context["report"]["results"][0]["metrics"]
    plotted = {
        figure.chart.title.rpartition(", ")[2]: figure.chart.series[0].values[1]
        for figure in page.context["figures"]
        if figure.chart.key.startswith("recall")
    }
    pooled = metrics.get("recall_pooled@3", metrics["recall@3"])
    assert plotted == {"pooled": pooled, "per user": metrics["recall_user_normalised@3"]}
    assert pooled != plotted["per user"]


def test_a_sweep_keeps_pipelines_apart(lab, data_set):
    fields = {
        "more_algorithms": "cf+plain\ncf+varied",
        "sweep_parameter": "neighbours",
        "sweep_values": "2 9",
    }
    chart = start(lab, data_set, protocol="loo", **fields).context["figures"][0].chart
    assert (chart.x, [series.name for series in chart.series][:2]) == (["2", "9"], ["cf+plain", "cf+varied"])


def test_compare_tells_sweeps_apart_and_names_what_it_leaves_out(lab, data_set, settings):
    def swept(*values):
        sweep = {"parameter": "neighbours", "values": values}
        return runner.start_run(data_set, "loo", ["cf"], {"resamples": 100}, sweep=sweep)

    first, second = swept("2", "4"), swept("2", "9")
    settings.JOBS_RUN_INLINE = False
    cancelled = swept("3", "5")
    runner.cancel(cancelled.job)
    page = lab.get(reverse("runs:compare"), {"run": [first.pk, second.pk, cancelled.pk]})
    assert page.context["differences"] == [("sweep", ["neighbours = 2, 4", "neighbours = 2, 9"])]
    left_out = f"Run {cancelled.pk} is left out: it was cancelled."
    assert left_out in page.text
    assert left_out in lab.get(reverse("runs:compare"), {"run": [first.pk, cancelled.pk]}, follow=True).text


def test_lists_per_user_results_and_tables_can_be_downloaded(lab, data_set, api_for, researcher, monkeypatch):
    run = runner.start_run(data_set, "lloo", ["cb"], {"resamples": 100})
    assert {row["rank"] for row in download(lab, run, "lists")} == set(map(str, range(1, 11)))
    assert (
        len([row for row in download(lab, run, "per-user") if row["algorithm"] == "cb"])
        == run.report["users"]
    )
    route = f"/api/v1/offline/runs/{run.pk}/export"
    assert r"\shortstack{MRR" in api_for(researcher).get(f"{route}/tex/?metric=mrr").text
    assert api_for(researcher).get(f"{route}/md/?metric=mae").status_code == 400

    runner.delete(run)
    monkeypatch.setattr(runner, "KEPT_AFTER_DELETION", timedelta(0))
    runner.purge()
    assert not any(map(default_storage.exists, run.files.values()))


@pytest.mark.parametrize("protocol", ["kfold", "replay"])
def test_a_run_stored_by_the_last_release_opens_and_repeats(lab, data_set, protocol):
    frozen = {"refit": "never"} if protocol == "replay" else {}
    run = runner.start_run(data_set, protocol, ["cf"], {"resamples": 100} | frozen)
    settings = list(Settings.__dataclass_fields__)
    for name in settings[settings.index("resamples") + 1 :]:
        del run.options[name], run.report["settings"][name]
    for name in ("own_metrics", "tuning", "seeds", "verdicts", "disagreements"):
        del run.report[name]
    for result in run.report["results"] + run.report["baselines"]:
        result["metrics"] = {name: value for name, value in result["metrics"].items() if "auc" not in name}
    run.files = {}
    run.save()

    assert ("mostly measure coverage" in lab.get(run.get_absolute_url()).text) == (protocol == "kfold")
    assert (
        "Repeat it to get them" in lab.get(reverse("runs:export", args=[run.pk, "lists"]), follow=True).text
    )
    again = lab.post(reverse("runs:repeat", args=[run.pk]), follow=True)
    assert again.context["same_numbers"]
    both = {"run": [run.pk, again.context["run"].pk]}
    assert lab.get(reverse("runs:compare"), both).context["differences"] == []
