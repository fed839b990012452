"""What a report hands out: verdicts, tables, lists, per-user results and one's own metrics."""

import csv
import io
import re
import shutil
import subprocess

import numpy as np
import pytest
from markdown_it import MarkdownIt
from pytest import approx  # noqa: PT013
from support.ratings import Constant, log_of, random_data

from evaluation.offline import EvaluationError, evaluate, own_metrics

AWKWARD = "[a]_b*|c&%$#{}~^\\ <i>`é字"


class Knows(Constant):
    """Puts a user's liked recipes first if they are among `users`, and last otherwise."""

    def __init__(self, data, users):
        super().__init__()
        self.liked, self.users = data.ratings.take(data.ratings.values >= 4), users

    def score(self, profile):
        own = np.isin(np.arange(self.size), self.liked.items[self.liked.users == profile.user])
        return own * (1.0 if profile.user in self.users else -1.0)


@pytest.fixture(scope="module")
def marked():
    data = random_data(users=80, items=40, density=0.2)
    algorithms = {AWKWARD: Knows(data, range(80)), "wrong": Knows(data, ())}
    return evaluate(data, algorithms, "loo", k=3, test_users=0.5, resamples=200)


def hit(ranked):
    return float(np.isin(ranked.relevant, ranked.items).any())


def test_a_report_says_when_pooled_and_per_user_results_disagree():
    heavy = [f"{user} {(user + item) % 200} 5 0" for user in range(20) for item in range(60)]
    light = [f"{user} {(user + item) % 200} 5 0" for user in range(20, 200) for item in range(2)]
    data = log_of(*heavy, *light)
    algorithms = {"for_the_few": Knows(data, range(20)), "for_the_many": Knows(data, range(20, 200))}
    report = evaluate(data, algorithms, "loo", test_users=0.5, resamples=200)
    assert "for_the_few leads on Recall@10, pooled, but for_the_many leads per user" in repr(report)
    assert re.search(
        r"for_the_few against for_the_many: better .* pooled, but worse .* per user", repr(report)
    )
    assert "results disagree" in report.table()
    verdict = report.to_dict()["verdicts"][0]
    assert (verdict["pooled"]["verdict"], verdict["disagree"]) == ("better", True)


def test_where_they_agree_it_gives_both_and_no_warning(marked):
    assert "better pooled, better per user" in repr(marked)
    assert not [line for line in marked.to_dict()["disagreements"] if "wrong" not in line]


def test_a_markdown_table_keeps_names_as_text_and_marks_what_is_significant(marked):
    page = (
        MarkdownIt("commonmark")
        .enable("table")
        .render(marked.table("markdown", ["recall@3", "mrr", "gini@3"]))
    )
    rows = [re.findall(r"<td.*?>(.*)</td>", row) for row in page.split("<tr>")[2:]]
    assert rows[0][0] == AWKWARD.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert rows[0][1] == rows[0][2] == "<strong>1.000</strong>*† [1.000, 1.000]"
    assert not any(mark in "".join(row) for row in rows[1:] for mark in ("*", "†", "<strong>"))
    assert "Holm-corrected" in page
    assert "Not every pair was tested on Gini@3." in page


def test_a_latex_table_escapes_names(marked, tmp_path):
    table = marked.table("latex", ["recall@3", "f_gamma@3"])
    escaped = (
        r"{[}a{]}\_b{*}$|$c\&\%\$\#\{\}\textasciitilde{}\textasciicircum{}\textbackslash{} $<$i$>${`}\'{e}"
    )
    assert escaped + r"(U+5B57) & \textbf{1.000}$^{*\dagger}$" in table
    assert table.isascii()
    if shutil.which("pdflatex"):
        (tmp_path / "paper.tex").write_text(
            rf"\documentclass{{article}}\begin{{document}}{table}\end{{document}}"
        )
        subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, check=True)


def test_a_table_names_the_metric_that_it_lacks(marked):
    with pytest.raises(EvaluationError, match=r"no metric 'mae'\. Choose from recall@1"):
        marked.table("latex", ["mae"])


def test_the_lists_give_back_the_recall():
    data = random_data()
    report = evaluate(data, "cb", "lloo", k=4, test_users=0.5, resamples=100)
    report.write_lists(text := io.StringIO())
    header, *rows = csv.reader(io.StringIO(text.getvalue()))
    assert header == ["algorithm", "user_id", "time", "rank", "recipe_id", "score"]
    assert len({tuple(row[:4]) for row in rows}) == len(rows)
    listed, targets = {(int(row[1]), row[2], int(row[4])) for row in rows}, report.targets
    days = targets.times.astype("datetime64[s]").astype("datetime64[D]").astype(str)
    sought = zip(data.user_ids[targets.users], days, data.items.ids[targets.items], strict=True)
    assert 0 < np.mean([target in listed for target in sought]) == approx(report["cb"].metrics["recall@4"])


def test_under_a_rating_protocol_a_list_is_the_held_out_items_by_prediction():
    report = evaluate(random_data(), "cb", "loo-rating", resamples=100)
    predicted = {(user, recipe): stars for _, user, recipe, _, stars in report.prediction_rows()}
    rows = list(report.list_rows())
    assert rows
    assert all(predicted[user, recipe] == score for _, user, _, _, recipe, score in rows)


@pytest.mark.parametrize(
    ("protocol", "column", "mean"),
    [
        ("kfold", "rmse", "rmse_user_normalised"),
        ("loo", "recall@3", "recall_user_normalised@3"),
        ("alone", "auc", "auc"),
    ],
)
def test_per_user_results_average_to_the_per_user_metric(protocol, column, mean):
    report = evaluate(random_data(), "cb", protocol, resamples=100)
    values = [row[column] for row in report.user_rows() if row["algorithm"] == "cb"]
    assert np.nanmean(values) == approx(report["cb"].metrics[mean])


def test_seeds_are_reported_apart_and_pooled():
    options = {"data": random_data(), "algorithms": "cb", "protocol": "loo", "resamples": 100}
    apart = [evaluate(**options, seed=seed) for seed in (3, 4)]
    recalls = [report["cb"].metrics["recall@3"] for report in apart]
    both = evaluate(**options, seed=3, seeds=2)["cb"]
    assert both.by_seed["recall@3"] == approx(recalls)
    assert both.metrics["recall@3"] == approx(
        np.average(recalls, weights=[len(one.targets) for one in apart])
    )


def test_an_own_metric_gets_the_same_statistics_as_a_built_in_one():
    result = evaluate(random_data(), "cb", "loo", k=3, metrics=[hit], resamples=100)["cb"]
    assert (result.metrics["hit@3"], result.intervals["hit_user_normalised@3"]) == (
        approx(result.metrics["recall@3"]),
        approx(result.intervals["recall_user_normalised@3"]),
    )


def test_an_own_metric_may_be_better_when_lower(marked):
    def miss(ranked):
        return 1 - hit(ranked)

    miss.better = "lower"
    knows = {"knows": Knows(marked.data, range(80))}
    table = evaluate(marked.data, knows, "loo", k=3, test_users=0.5, metrics=miss, resamples=200).table()
    assert "miss@3, pooled ↓ |" in table
    assert table.splitlines()[2].endswith(r"| **0.000**\*† [0.000, 0.000] |")


def broken(ranked):
    return ranked.colour


def recall(ranked):
    return 1


@pytest.mark.parametrize(
    ("metric", "cause"),
    [
        (broken, "broken failed on a list of user .*colour"),
        (recall, "taken"),
        ("os.system", "Unknown metric"),
        (lambda _: 1, "name"),
    ],
)
def test_a_bad_own_metric_is_named(metric, cause):
    with pytest.raises(EvaluationError, match=cause):
        evaluate(random_data(), "cb", "loo", metrics=[metric], resamples=100)


@pytest.mark.parametrize("path", ["nowhere.quick", "math.pi", "quick"])
def test_a_setting_that_names_no_metric_says_so(path):
    with pytest.raises(EvaluationError, match=f"MEALPLANNER_METRICS names {path}"):
        own_metrics.register_paths([path])
