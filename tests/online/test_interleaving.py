import numpy as np
import pytest

from evaluation.online.interleaving import FEWEST_UNITS, people_needed, preference
from evaluation.online.sample_size import Assumptions


def simulated(chance, people, share, days=1, acceptances=8.0):
    """Each team's acceptances so far, as days × people. People differ in keenness and in preference."""
    counts = chance.poisson(acceptances / days * chance.lognormal(-0.5, 1, people), (days, people))
    second = chance.binomial(counts, np.clip(chance.normal(share, 0.1, people), 0, 1))
    return (counts - second).cumsum(axis=0), second.cumsum(axis=0)


def test_nobody_and_too_few_get_no_verdict():
    assert preference([0, 0], [0, 0]).share is None
    few = preference([0] * (FEWEST_UNITS - 1), [50] * (FEWEST_UNITS - 1))
    assert (few.share, few.interval, few.winner) == (1, None, None)


def test_one_keen_person_does_not_decide():
    found = preference([3] * 29 + [0], [2] * 29 + [5000])
    assert found.share < 0.5
    assert found.winner != 1


def test_the_verdict_the_interval_and_p_agree_and_mirror():
    chance = np.random.default_rng(0)
    winners = set()
    for people in range(12, 200, 3):
        first, second = (side[-1] for side in simulated(chance, people, 0.58))
        found, mirrored = preference(first, second), preference(second, first)
        if found.interval:
            assert found.interval[0] <= found.share <= found.interval[1]
            assert (found.p <= 0.05) == (found.winner is not None)
            assert mirrored.interval == pytest.approx((1 - found.interval[1], 1 - found.interval[0]))
            winners.add(found.winner)
    assert winners == {None, 1}


def test_daily_looks_at_equal_rankers_seldom_find_a_winner():
    chance = np.random.default_rng(1)
    tests = (zip(*simulated(chance, 40, 0.5, days=28), strict=True) for _ in range(200))
    assert sum(any(preference(*day).winner is not None for day in days) for days in tests) < 10


def test_the_estimated_size_has_about_the_power_that_it_promises():
    chance, assumed = np.random.default_rng(2), Assumptions(baseline=0.2, per_person=40, correlation=0.05)
    people = people_needed(assumed, share=0.6)
    found = [preference(*(side[-1] for side in simulated(chance, people, 0.6))).winner for _ in range(300)]
    assert 0.7 < found.count(1) / len(found) < 0.9
    assert people_needed(assumed) > people
