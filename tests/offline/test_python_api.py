import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from support.ratings import Constant, csv_of, log_of, random_data, suited

from benchmarks.support import ROOT
from evaluation.offline import EvaluationError, evaluate, sweep
from evaluation.offline.settings import PROTOCOLS
from evaluation.offline.summary import Summary


def test_the_documented_example_runs_without_django(tmp_path):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/offline-evaluation.md").read_text(), re.S)[1]
    for name, text in zip(("ratings.csv", "recipes.csv"), csv_of(random_data()), strict=True):
        (tmp_path / name).write_text(text)
    script = example + "\nimport sys; assert not {'django', 'pandas'} & set(sys.modules)"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO")}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "cf:neighbours=5" in done.stdout


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_run_repeats_to_the_same_numbers(protocol):
    def numbers(seed):
        report = evaluate(suited(random_data(), protocol), ["cf", Constant], protocol, seed=seed).to_dict(
            every_metric=True
        )
        for result in Summary(report).results:
            del result["seconds"], result["cpu_seconds"]
        return json.dumps(report["results"] + report["baselines"] + report["comparisons"], allow_nan=False)

    assert numbers(1) == numbers(1) != numbers(2)


def test_a_result_does_not_depend_on_the_other_algorithms():
    alone, together = (evaluate(random_data(), specs, "loo")["cb"] for specs in (["cb"], ["cf", "cb"]))
    assert alone.intervals == together.intervals


def test_baselines_are_added_once():
    report = evaluate(random_data(), ["cb", "mean"])
    assert [result.algorithm for result in report] == ["cb", "mean", "user_mean", "popular", "random"]


def test_a_score_that_is_no_rating_gets_no_rating_error():
    assert "mae" not in evaluate(random_data(), "popular")["popular"].metrics


def test_every_metric_is_compared_with_the_best_baseline():
    summary = Summary(evaluate(random_data(users=60), "cb", "lloo").to_dict(every_metric=True))
    for metric in ("recall@10", "novelty@3", "recall_stratified@20[beta=0.7]", "recall@10[profile=1..2]"):
        reading = summary.reading(metric, "cb")
        baseline = summary.reading(metric, reading.difference.against)
        assert baseline.is_best_baseline
        assert reading.difference.value == pytest.approx(reading.value - baseline.value)


def test_a_lower_error_is_better():
    summary = Summary(evaluate(random_data(users=80), ["random", "mean"]).to_dict())
    assert summary.difference("mae", "mean", "random").verdict == "better"
    assert summary.difference("mae", "random", "mean").verdict == "worse"


def test_beta_zero_is_plain_recall():
    metrics = evaluate(random_data(), "cb", "loo", beta=0)["cb"].metrics
    assert metrics["recall_stratified@5"] == metrics["recall@5"]


def test_profile_sizes_share_out_all_targets():
    (result,) = evaluate(random_data(), "cb", "lloo").to_dict()["results"]
    cells = [cell for cell in result["by_profile_size"] if cell["metric"] == "recall@10"]
    assert sum(cell["targets"] for cell in cells) == result["targets"]
    assert sum(cell["targets"] * cell["value"] for cell in cells) == pytest.approx(
        result["targets"] * result["metrics"]["recall@10"]
    )


def test_content_models_say_that_they_cannot_run_without_ingredients():
    data = log_of("1 a 5 0", "2 a 4 0")
    with pytest.raises(EvaluationError, match="hybrid_ingr cannot run: it needs ingredients"):
        evaluate(data, ["cf", "hybrid_ingr"])
    assert list(evaluate(data, ["cf", "cb"], skip_unrunnable=True).cannot_run) == ["cb"]


def test_a_sweep_repeats_the_algorithms_that_have_the_parameter():
    specs = sweep(["cb", "cf:neighbours=1,neighbourhood=per_item"], "neighbours", [5, 9])
    assert specs == ["cb", *(f"cf:neighbourhood=per_item,neighbours={count}" for count in (5, 9))]
    with pytest.raises(EvaluationError, match="parameter 'depth'"):
        sweep("cf", "depth", [1])


def test_a_score_of_the_wrong_length_is_named():
    short = type("Short", (Constant,), {"score": lambda self, profile: np.zeros(2)})
    with pytest.raises(EvaluationError, match="Short must give one score for each"):
        evaluate(random_data(), short, "loo")


def test_progress_rises_and_can_stop_the_run():
    seen = []

    def progress(done, total, message):
        seen.append(done / total)
        if "mean" in message:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evaluate(random_data(), ["cf", "hybrid_ingr"], progress=progress)
    assert seen == sorted(seen)
    assert 0 < seen[5] < seen[-1] < 1


@pytest.mark.parametrize(
    ("protocol", "options", "cause"),
    [
        ("holdout", {}, "Unknown protocol"),
        ("loo", {"kk": 1}, "Unknown option"),
        ("loo", {"k": 0}, "k must be"),
        ("loo", {"k": [[1]]}, "k must be"),
        ("loo", {"beta": float("nan")}, "beta must be"),
        ("loo", {"seed": -1}, "seed must be"),
        ("loo", {"start": "2020-01-01"}, "applies to replay"),
        ("kfold", {"folds": 1}, "folds must be"),
        ("lloo", {"history_window": "soon"}, "--history-window"),
        ("replay", {"start": "then"}, "--from must be a date"),
        ("replay", {"start": "1990-01-01"}, "nothing to fit"),
        ("replay", {"start": "2090-01-01"}, "No rating lies"),
        ("replay", {"start": "2011-05-01", "until": "2011-04-01"}, "must be later"),
    ],
)
def test_bad_settings_name_their_cause(protocol, options, cause):
    with pytest.raises(EvaluationError, match=cause):
        evaluate(random_data(), "cb", protocol, **options)
