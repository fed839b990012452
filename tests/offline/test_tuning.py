"""Tuning on a validation part, and repeating over seeds."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from support.ratings import Constant, quick, random_data, suited

from evaluation.offline import EvaluationError, sweep
from evaluation.offline.data import pair_keys
from evaluation.offline.settings import DATED_PROTOCOLS, PROTOCOLS

NEIGHBOURS = {"neighbours": [1, 3, 20]}


class Level(Constant):
    @dataclass(frozen=True)
    class Parameters:
        stars: float = 3

    def score(self, profile):
        return np.full(self.size, self.parameters.stars)


class Witness(Level):
    """With `stars=1` it loses, so all that it notes was shown to it while validating."""

    def __init__(self):
        super().__init__()
        self.seen = []

    def note(self, items, values):
        if self.parameters.stars == 1:
            self.seen.append((self.ids[items].tolist(), values.tolist()))

    def fit(self, dataset):
        self.ids = dataset.items.ids
        self.observe(dataset.interactions)
        return super().fit(dataset)

    def observe(self, interactions):
        self.note(interactions.items, interactions.values)

    def score(self, profile):
        self.note(profile.items, profile.values)
        return super().score(profile)


@pytest.mark.parametrize(
    ("protocol", "dated"),
    [(name, True) for name in PROTOCOLS]
    + [(name, False) for name in PROTOCOLS if name not in DATED_PROTOCOLS],
)
def test_the_validation_part_knows_nothing_of_the_test_part(protocol, dated):
    def tuned(data):
        witness = Witness()
        report = quick(data, witness, protocol, sweep={"stars": [3, 1]}, tune=True)
        return report, witness.seen

    def nudged(rows, targets):
        return replace(rows, values=rows.values + 0.125 * np.isin(pair_keys(rows), pair_keys(targets)))

    data = random_data(users=20, density=0.6)
    data = suited(data if dated else data.part(replace(data.log, times=None)), protocol)
    before, seen = tuned(data)
    test = data.test and nudged(data.test, before.targets)
    after, seen_after = tuned(replace(data, log=nudged(data.log, before.targets), test=test))
    assert (after.targets.values != before.targets.values).all()
    assert (after.tuning, seen_after) == (before.tuning, seen)
    assert seen


def test_the_winner_of_the_validation_is_tested_as_if_it_had_been_asked_for():
    data = random_data(users=60)
    report = quick(data, ["cf", "cb"], "replay", sweep=NEIGHBOURS, tune=True, tune_on="mrr")
    (tuning,) = report.tuning
    earlier = data.part(data.log.take(data.log.times < np.datetime64(report.settings.start, "s").astype(int)))
    by_hand = {one.algorithm: one.metrics["mrr"] for one in quick(earlier, "cf", "replay", sweep=NEIGHBOURS)}
    assert {one["algorithm"]: one["value"] for one in tuning["candidates"]} == by_hand
    winner = max(by_hand, key=by_hand.get)
    assert [result.algorithm for result in report] == [winner, "cb"]
    assert report[winner].intervals == quick(data, winner, "replay")[winner].intervals


def test_the_lowest_error_wins_and_one_fold_is_tested():
    data = random_data()
    report = quick(data, Level, "kfold", sweep={"stars": [1, 3.5, 5]}, tune=True)
    assert [result.algorithm for result in report] == ["Level:stars=3.5"]
    assert (len(report.targets), report.tuning[0]["targets"]) == (len(data.log) / 5, len(data.log) * 4 / 5)


def test_algorithms_that_were_swept_beforehand_are_tuned_by_kind():
    report = quick(
        random_data(), sweep(["cf", "hybrid_recipe", "cb"], "neighbours", [1, 9]), "kfold", tune=True
    )
    assert [result.algorithm.partition(":")[0] for result in report] == ["cf", "hybrid_recipe", "cb"]


def test_a_sweep_changes_the_stage_that_has_the_parameter():
    assert sweep("cf+varied", "neighbours", [5]) == ["cf:neighbours=5+varied"]
    assert sweep("cf+plain+sampled:pool=9", "share", [0.2]) == ["cf+plain+sampled:pool=9,share=0.2"]


@pytest.mark.parametrize("protocol", ["loo", "kfold"])
def test_each_seed_gives_what_a_run_of_its_own_gives(protocol):
    data = random_data()
    report = quick(data, "random", protocol, seed=4, seeds=3).to_dict()
    singles = [quick(data, "random", protocol, seed=seed)["random"].metrics["mrr"] for seed in (4, 5, 6)]
    assert report["seeds"] == [4, 5, 6]
    assert report["results"][0]["by_seed"]["mrr"]["values"] == singles


def test_each_seed_is_tuned_on_its_own_validation_part():
    def tuning(**options):
        return list(quick(random_data(), "cf", "kfold", sweep=NEIGHBOURS, tune=True, **options).tuning)

    assert tuning(seeds=2) == tuning(seed=0) + tuning(seed=1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tune": True}, "Give two or more"),
        ({"tune_on": "mrr"}, "needs --tune"),
        ({"tune": True, "sweep": NEIGHBOURS, "tune_on": "mae"}, "cannot be tuned on mae"),
        ({"tune": True, "sweep": NEIGHBOURS, "test_users": 0.99}, "cannot set a validation part aside"),
        ({"sweep": {"neighbours": [0]}}, "at least 1"),
        ({"sweep": {"neighbours": range(1, 42)}}, "from 1 to 40"),
        ({"seeds": 0}, "seeds must be"),
    ],
)
def test_bad_tuning_names_its_cause(options, cause):
    with pytest.raises(EvaluationError, match=cause):
        quick(random_data(), "cf", "loo", **options)
