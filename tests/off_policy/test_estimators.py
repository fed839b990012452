from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from evaluation.off_policy import click_model, intervals
from evaluation.off_policy.estimators import estimate
from evaluation.off_policy.report import report
from evaluation.off_policy.sample import Sample

ITEMS = 30
EVENLY = np.full(ITEMS, 1 / ITEMS)
MOSTLY_FIRST = np.r_[0.9, np.full(ITEMS - 1, 0.1 / (ITEMS - 1))]
ONLY = np.eye(ITEMS)


def logged(seed, rows, policy, target, rates, people=0, spread=0.5):
    rng = np.random.default_rng(seed)
    users = rng.integers(people, size=rows) if people else None
    keenness = rng.gamma(1 / spread, spread, people)[users] if people else 1
    items, first = rng.choice(ITEMS, rows, p=policy), np.zeros(rows, int)
    clicks = (rng.random(rows) < rates[items] * keenness).astype(float)
    unsupported = float(target[policy == 0].sum())
    return Sample(
        users,
        items,
        first,
        clicks,
        policy[items],
        target[items],
        first,
        sparse.csr_array(target[None]),
        unsupported,
    )


def width(found):
    return found.interval[1] - found.interval[0]


@pytest.mark.parametrize(
    ("rows", "people", "policy", "target", "rates"),
    [
        (2000, 0, EVENLY, ONLY[3], np.full(ITEMS, 0.02)),
        (5000, 60, MOSTLY_FIRST, 0.7 * ONLY[0] + 0.3 * ONLY[3], 0.03 + 0.06 * ONLY[3]),
    ],
    ids=["rare clicks", "heavy weights"],
)
def test_intervals_cover_the_true_rate(monkeypatch, rows, people, policy, target, rates):
    monkeypatch.setattr(intervals, "DRAWS", 200)
    monkeypatch.setattr(intervals, "_MOST_GROUPS", 200)
    found = [estimate(logged(seed, rows, policy, target, rates, people)) for seed in range(100)]
    truths = dict.fromkeys(("ips", "snips", "dr"), target @ rates) | {"difference": (target - policy) @ rates}
    for name, truth in truths.items():
        lows, highs = np.array([getattr(one, name).interval for one in found]).T
        assert np.mean((lows <= truth) & (truth <= highs)) >= 0.9, name
        assert np.median(highs - lows) < 0.2, name


def test_people_who_differ_widen_the_interval():
    sample = logged(0, 6000, EVENLY, EVENLY, np.full(ITEMS, 0.2), people=30)
    as_rows = replace(sample, users=None)
    assert width(estimate(sample).snips) > 3 * width(estimate(as_rows).snips)


def test_the_click_model_lowers_the_error_where_items_differ():
    rates, target = np.where(np.arange(ITEMS) % 2, 0.9, 0.05), (ONLY[1] + ONLY[2]) / 2
    found = [
        estimate(logged(seed, 1500, EVENLY, target, rates, people=50, spread=1e-4)) for seed in range(40)
    ]
    ips, dr = (
        np.array([getattr(one, name).value for one in found]) - target @ rates for name in ("ips", "dr")
    )
    assert abs(dr.mean()) < 0.015
    assert dr.std() < 0.6 * ips.std()


def test_a_person_s_own_clicks_never_reach_their_click_model():
    sample = logged(0, 500, EVENLY, EVENLY, np.full(ITEMS, 0.2), people=10)
    before, theirs = click_model.cross_fitted(sample)[0], sample.users == 4
    sample.clicks[theirs] = 1
    after = click_model.cross_fitted(sample)[0]
    assert np.array_equal(before[theirs], after[theirs])
    assert (after != before).any()


@pytest.mark.parametrize(
    ("target", "outcome"), [(ONLY[0], "better"), (ONLY[1], "worse"), (EVENLY, "unclear")]
)
def test_the_verdict_compares_the_target_with_the_log(target, outcome):
    rates = np.r_[0.6, 0.01, np.full(ITEMS - 2, 0.2)]
    assert report(logged(0, 9000, EVENLY, target, rates, people=200))["verdict"]["outcome"] == outcome


def test_there_is_no_verdict_without_support_and_the_intervals_allow_for_it():
    policy, rates = (ONLY[0] + ONLY[1]) / 2, np.r_[0.3, 0.05, np.full(ITEMS - 2, 0.45)]
    target = (ONLY[0] + ONLY[2]) / 2
    found = report(logged(0, 4000, policy, target, rates))
    assert found["verdict"]["outcome"] is None
    assert "50%" in found["verdict"]["text"]
    for one in found["estimates"].values():
        assert one["interval"][0] < target @ rates < one["interval"][1]


def test_wrong_propensities_are_noticed():
    sample = logged(0, 4000, EVENLY, EVENLY, np.full(ITEMS, 0.2))
    sample.propensities[:] *= 2
    found = report(sample)
    assert found["verdict"]["outcome"] is None
    assert any("average 0.50, not 1.00" in warning for warning in found["warnings"])


def test_intervals_allow_for_items_that_compete_for_one_click():
    """Each of five places has the good item or the poor one, and a person takes at most one of the list."""
    rng, lists, pulls = np.random.default_rng(0), 8000, np.array([0.3, 0.02])
    items = rng.integers(2, size=(lists, 5))
    ends = np.cumsum(pulls[items], axis=1) / (1 + pulls[items].sum(axis=1, keepdims=True))
    clicks = np.diff(rng.random((lists, 1)) < ends, axis=1, prepend=False).ravel().astype(float)
    items, places = items.ravel(), np.tile(np.arange(5), lists)
    target = sparse.csr_array(np.tile([1.0, 0.0], (5, 1)))
    rows = Sample(None, items, places, clicks, np.full(len(items), 0.5), 1.0 - items, places, target, 0.0)
    truth, found = 0.3 / (1 + 5 * 0.3), estimate(replace(rows, lists=lists))
    assert estimate(rows).snips.interval[0] > truth
    assert found.snips.interval[0] < truth < found.snips.interval[1]
    assert found.difference.interval[0] > 0
