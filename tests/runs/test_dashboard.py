import csv
import io
import json
import shlex
from datetime import timedelta
from xml.etree import ElementTree

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from support.people import make_user
from support.ratings import csv_of, random_data

from evaluation.offline.settings import PROTOCOLS
from evaluation.runs import data_sets, runner
from evaluation.runs.models import DataSet, Run
from evaluation.runs.urls import urlpatterns
from mealplanner.jobs.models import Job


def start(lab, data_set, **fields):
    form = {"data_set": data_set.pk, "protocol": "loo-rating", "algorithms": ["cb", "cf"], **fields}
    return lab.post(reverse("runs:new"), form, follow=True)


def upload(lab, text, **fields):
    file = SimpleUploadedFile("mine.csv", text.encode())
    return lab.post(reverse("runs:data_sets"), {"kind": "upload", "ratings": file, **fields}, follow=True)


def chart_keys(response):
    return {figure.chart.key for figure in response.context["figures"]}


def test_an_empty_install_runs_the_simulated_study_in_one_click(lab, monkeypatch):
    monkeypatch.setattr(data_sets, "simulate", random_data)
    assert "Run the simulated study" in lab.get(reverse("runs:home")).text
    page = lab.post(reverse("runs:study"), follow=True)
    assert {"mae", "accuracy-3", "precision", "recall", "f1", "coverage", "cold-start", "time"} <= chart_keys(
        page
    )
    assert "Simulated</span>" in page.text
    assert {(run.protocol, run.status) for run in Run.objects.all()} == {
        (name, "done") for name in ("loo-rating", "loo", "lloo")
    }


@pytest.mark.parametrize("protocol", [name for name in PROTOCOLS if name != "split"])
def test_every_protocol_has_a_page_and_exports(lab, data_set, protocol):
    page = start(lab, data_set, protocol=protocol, folds=3, history_window="60d")
    assert ("beta" in chart_keys(page)) == (protocol not in ("loo-rating", "kfold"))
    run = page.context["run"]
    csv_text, json_text, svg_text = (
        lab.get(reverse("runs:export", args=[run.pk, kind])).text for kind in ("csv", "json", "svg")
    )
    values = {
        (row["algorithm"], row["metric"]): row["value"] for row in csv.DictReader(io.StringIO(csv_text))
    }
    assert float(values["cb", "recall@10"]) == json.loads(json_text)["results"][0]["metrics"]["recall@10"]
    assert len(ElementTree.fromstring(svg_text).findall("{*}g")) == len(chart_keys(page))


def test_a_sweep_is_drawn_over_its_values(lab, data_set):
    page = start(lab, data_set, sweep_parameter="neighbours", sweep_values="10, 2")
    chart = page.context["figures"][0].chart
    assert (chart.x, [series.name for series in chart.series][:2]) == (["2", "10"], ["cb", "cf"])
    assert len(set(chart.series[0].values)) == 1 < len(set(chart.series[1].values))


def test_a_repeat_gives_the_same_numbers(lab, run):
    assert (
        "Every metric and interval equals"
        in lab.post(reverse("runs:repeat", args=[run.pk]), follow=True).text
    )


def test_a_repeat_that_differs_says_so(lab, run):
    run.report["results"][0]["metrics"]["mae"] += 1e-9
    run.save()
    assert "The numbers differ" in lab.post(reverse("runs:repeat", args=[run.pk]), follow=True).text


def test_the_command_on_the_page_gives_the_same_numbers(lab, data_set, tmp_path, monkeypatch):
    page = start(lab, data_set, protocol="replay", seed=4, repeats="on")
    monkeypatch.chdir(tmp_path)
    for name, text in zip(("ratings.csv", "recipes.csv"), csv_of(random_data()), strict=True):
        (tmp_path / name).write_text(text)
    output = io.StringIO()
    call_command(*shlex.split(page.context["command"])[1:], "--json", stdout=output, stderr=io.StringIO())
    printed, stored = json.loads(output.getvalue()), page.context["report"]
    assert (printed["data"], printed["results"][1]["metrics"]) == (
        stored["data"],
        stored["results"][1]["metrics"],
    )


def test_varying_a_run_starts_from_its_settings(lab, data_set):
    run = runner.start_run(data_set, "kfold", ["cb", "cf:neighbours=3"], {"folds": 3})
    form = lab.get(reverse("runs:new"), {"like": run.pk}).context["form"]
    assert [form[name].value() for name in ("algorithms", "more_algorithms", "folds")] == [
        ["cb"],
        "cf:neighbours=3",
        3,
    ]


def test_runs_are_compared_and_exported_together(lab, run):
    both = {"run": [run.pk, runner.start_run(run.data_set, "lloo", ["cb"]).pk]}
    page = lab.get(reverse("runs:compare"), both)
    assert ("protocol", ["loo-rating", "lloo"]) in page.context["differences"]
    for kind in ("csv", "json", "svg"):
        assert "lloo" in lab.get(reverse("runs:export_comparison", args=[kind]), both).text


def test_comparing_needs_two_runs(lab, run):
    assert (
        "Tick from 2" in lab.get(reverse("runs:compare"), {"run": [run.pk, "x", "9" * 30]}, follow=True).text
    )


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"algorithms": []}, "at least one"),
        ({"more_algorithms": "cf:k=3"}, "no parameter"),
        ({"k": 0}, "k must be"),
    ],
)
def test_a_bad_run_is_refused_with_its_cause(lab, data_set, fields, cause):
    assert cause in start(lab, data_set, **fields).text
    assert not Run.objects.exists()


def test_a_data_set_shows_its_sizes_distribution_and_long_tail(lab, data_set):
    page = lab.get(data_set.get_absolute_url())
    distribution, tail = page.context["charts"]
    assert sum(distribution.series[0].values) == pytest.approx(1)
    assert sum(tail.series[0].values) == data_set.summary["ratings"] == len(random_data().log)
    assert "Long tail" in lab.get(reverse("runs:export_data_set", args=[data_set.pk])).text


def test_a_stored_data_set_is_the_data_that_was_read(data_set):
    assert data_sets.data_of(data_set).hash == data_set.summary["hash"]
    assert default_storage.listdir("tmp/offline")[1] == []


def test_a_bad_row_is_shown_with_its_line(lab):
    assert "mine.csv, line 3: rating" in upload(lab, "user_id,recipe_id,rating\n1,1,5\n1,2,seven\n").text


def test_an_upload_over_the_limit_is_refused(lab, monkeypatch):
    monkeypatch.setattr(data_sets, "MOST_UPLOAD_BYTES", 10)
    assert "mine.csv is over" in upload(lab, "user_id,recipe_id,rating\n1,1,5\n").text
    assert not DataSet.objects.exists()


def test_without_ingredients_the_content_models_say_so_and_the_others_run(lab):
    page = start(lab, upload(lab, csv_of(random_data())[0]).context["data_set"])
    assert "cb cannot run: it needs ingredients" in page.text
    assert [result["algorithm"] for result in page.context["report"]["results"]] == ["cf"]


@pytest.mark.parametrize("protocol", ["loo-rating", "kfold"])
def test_a_run_on_one_rating_still_has_a_page(lab, protocol):
    page = start(lab, upload(lab, "user_id,recipe_id,rating\n1,1,2\n").context["data_set"], protocol=protocol)
    assert ElementTree.fromstring(
        lab.get(reverse("runs:export", args=[page.context["run"].pk, "svg"])).text
    ).tag


def test_names_stay_text(lab, researcher, files):
    name = '=1+1<script>"&'
    run = start(lab, data_sets.upload(researcher, **files, name=name)).context["run"]
    assert name not in lab.get(run.get_absolute_url()).text
    assert "'=1+1" in lab.get(reverse("runs:export", args=[run.pk, "csv"])).text
    drawing = ElementTree.fromstring(lab.get(reverse("runs:export", args=[run.pk, "svg"])).text)
    assert name in "".join(drawing.itertext())


def test_cancelling_stops_a_run(data_set, monkeypatch):
    def cancelled_while_reading(_):
        Job.objects.update(status=Job.Status.CANCELLED)
        return random_data()

    monkeypatch.setattr(data_sets, "data_of", cancelled_while_reading)
    run = runner.start_run(data_set, "loo", ["cb"])
    assert (run.status, run.report) == ("cancelled", {})


def test_deleting_can_be_undone(lab, run):
    page = lab.post(reverse("runs:delete_run", args=[run.pk]), follow=True)
    assert lab.get(run.get_absolute_url()).status_code == 404
    assert reverse("runs:restore_run", args=[run.pk]) in page.text
    assert lab.post(reverse("runs:restore_run", args=[run.pk]), follow=True).context["run"] == run


def test_a_data_set_with_runs_is_not_deleted(lab, run):
    assert (
        "Delete them first"
        in lab.post(reverse("runs:delete_data_set", args=[run.data_set.pk]), follow=True).text
    )


def test_what_was_deleted_is_purged_only_later(run, monkeypatch):
    runner.delete(run)
    runner.delete(run.data_set)
    runner.purge()
    assert Run.objects.exists()
    monkeypatch.setattr(runner, "KEPT_AFTER_DELETION", timedelta(0))
    runner.purge()
    assert not DataSet.objects.exists()
    assert not default_storage.exists(run.data_set.file)


def test_a_colleague_may_read_a_run_but_not_delete_it(client_for, run):
    colleague = client_for(make_user("colleague", role="researcher"))
    assert colleague.get(run.get_absolute_url()).status_code == 200
    assert colleague.post(reverse("runs:delete_run", args=[run.pk])).status_code == 403


def test_a_dieter_is_refused_everywhere(client_for, owner, run):
    dieter = client_for(owner)
    for pattern in urlpatterns:
        known = {"pk": run.pk, "kind": "csv"}
        url = reverse(
            f"runs:{pattern.name}", kwargs={name: known[name] for name in pattern.pattern.converters}
        )
        assert {dieter.get(url).status_code, dieter.post(url).status_code} - {405} == {403}


def test_charts_are_drawn_in_the_browser_and_fit_a_phone(phone, sign_in, researcher, run):
    sign_in(phone, researcher)
    phone.goto(run.get_absolute_url())
    phone.wait_for_selector(".plot .chart-bar")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
