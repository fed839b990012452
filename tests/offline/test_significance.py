import numpy as np
import pytest

from evaluation.offline.metrics import Ratio
from evaluation.offline.significance import bootstrap, compare, holm


def estimate(per_user, events=1):
    weights = np.full(len(per_user), float(events))
    return bootstrap([Ratio(np.array(per_user) * weights, weights)], 1000, seed=0)[0]


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_an_interval_is_as_wide_as_theory_says():
    values = np.random.default_rng(0).normal(size=400)
    low, high = estimate(values).interval
    assert high - low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.1)


def test_more_events_of_the_same_users_do_not_narrow_an_interval():
    values = np.random.default_rng(0).normal(size=50)
    assert estimate(values, events=1000).interval == pytest.approx(estimate(values).interval)


def test_pairing_finds_a_small_gap_among_very_different_users():
    generator = np.random.default_rng(0)
    users = generator.normal(size=200)
    one, other = estimate(users + generator.normal(0.02, 0.02, 200)), estimate(users)
    (pair,) = compare("m", {"one": one, "other": other})
    assert one.interval[0] < other.value
    assert pair.significant
    assert 0 < pair.interval[0] < pair.difference < pair.interval[1]


def test_equal_algorithms_are_seldom_called_different():
    generator = np.random.default_rng(0)
    trials = ({name: estimate(generator.normal(size=40)) for name in "abcd"} for _ in range(200))
    alarms = [any(pair.significant for pair in compare("m", trial)) for trial in trials]
    assert np.mean(alarms) < 0.08


def test_one_user_gives_no_interval_and_no_comparison():
    assert estimate([1.0]).interval is None
    assert compare("m", {"a": estimate([1.0]), "b": estimate([0.0])}) == []


def test_three_users_cannot_make_a_difference_significant():
    assert compare("m", {"a": estimate([1, 1, 1]), "b": estimate([0, 0, 0])})[0].p == 0.25
