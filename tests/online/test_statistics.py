from collections import Counter
from datetime import timedelta

import numpy as np
import pytest
from scipy import stats
from support.online_logs import START, at, report_on_rows, two_arms

from benchmarks.online_simulation import simulate
from evaluation.online.allocation import first_arm
from evaluation.online.errors import OnlineError
from evaluation.online.sample_size import Assumptions, sample_size
from evaluation.online.schedule import Schedule
from evaluation.online.selection import Cell, picks, selection_recall
from evaluation.online.sequential import Sums, compare, sample_ratio_p

LOW, HIGH = (lambda person: person % 3), (lambda person: 4 + person % 3)


def ctr_effects(report):
    return [effect for effect in report["comparisons"] if effect["metric"] == "ctr"]


def test_daily_looks_at_equal_arms_seldom_find_a_difference():
    outcomes = simulate(Assumptions(activity_spread=2, correlation=0.15), 200, tests=200)
    assert outcomes.on_any_day <= 0.05 < outcomes.fixed_on_any_day


def test_the_estimated_sample_finds_a_lift_from_10_to_12_percent():
    assumed, tests = Assumptions(correlation=0.01), 200
    size = sample_size(assumed)
    assert size.people <= 2 * size.fixed_horizon
    sampling_error = (0.8 * 0.2 / tests) ** 0.5
    assert simulate(assumed, size.people, tests=tests, lift=0.2).on_any_day >= 0.8 - sampling_error


def test_the_fixed_horizon_size_is_the_textbooks_for_one_observation_a_person():
    size = sample_size(Assumptions(per_person=1, activity_spread=0, correlation=0))
    assert size.fixed_horizon / 2 == pytest.approx(3839, abs=1)


def test_assumptions_are_recovered_from_counts():
    chance = np.random.default_rng(0)
    trials = chance.poisson(chance.gamma(4, 10, 5000)).astype(float)
    measured = Assumptions.measured(chance.binomial(trials.astype(int), chance.beta(1.9, 17.1, 5000)), trials)
    found = (measured.baseline, measured.per_person, measured.activity_spread, measured.correlation)
    assert found == pytest.approx((0.1, 40, 0.525, 0.05), rel=0.1)


def test_a_rate_cannot_be_lifted_past_one():
    with pytest.raises(OnlineError, match="cannot rise"):
        Assumptions(baseline=0.9, lift=0.2)


def test_intervals_and_verdicts_wait_for_thirty_people_an_arm():
    few, enough = (report_on_rows(*two_arms({"a": 30, "b": b}, {"a": LOW, "b": HIGH})) for b in (29, 30))
    assert (ctr_effects(few)[0]["interval"], ctr_effects(few)[0]["p"]) == (None, None)
    assert (few["verdict"]["headline"], enough["verdict"]["headline"]) == ("Too early to say", "b beats a")
    low, high = ctr_effects(enough)[0]["interval"]
    assert 0 < low < 0.4 < high
    assert enough["looks"][0]["days"][-1]["interval"] == pytest.approx((low, high))


@pytest.mark.parametrize(
    ("people", "clicks", "state", "winner"),
    [
        ({"a": 40, "b": 40}, {"a": HIGH, "b": LOW}, "winner", "a"),
        ({"a": 31, "b": 31}, {"a": LOW, "b": LOW}, "too_early", None),
        ({"a": 150, "b": 150}, {"a": HIGH, "b": HIGH}, "no_difference", None),
        ({"a": 30, "b": 90}, {"a": LOW, "b": HIGH}, "mismatch", None),
    ],
)
def test_the_verdict_says_what_the_intervals_show(people, clicks, state, winner):
    verdict = report_on_rows(*two_arms(people, clicks))["verdict"]
    assert (verdict["state"], verdict["winner"]) == (state, winner)


def test_weights_explain_unequal_arms():
    logs = two_arms({"a": 30, "b": 90}, {"a": LOW, "b": LOW}, lists=1)
    assert report_on_rows(*logs, weights={"a": 1, "b": 3})["sample_ratio_p"] == 1
    assert report_on_rows(*logs, weights={"a": 1, "b": 3, "lost": 1})["sample_ratio_mismatch"]


@pytest.mark.parametrize("counts", [[50, 61], [40, 55, 31], [10, 20, 30, 45], [9, 9, 12, 3, 8], [5000, 4000]])
def test_the_sample_ratio_test_equals_scipys(counts):
    assert sample_ratio_p(counts, [1] * len(counts)) == pytest.approx(stats.chisquare(counts).pvalue)


def random_sums(seed, rate, first):
    n = np.roll(np.repeat([10.0, 0.0], 100), first)
    return Sums(np.random.default_rng(seed).binomial(n.astype(int), rate).astype(float), n)


@pytest.mark.parametrize("comparisons", [1, 3])
def test_p_is_under_five_percent_exactly_when_the_interval_leaves_out_zero(comparisons):
    effects = [
        compare(random_sums(seed, 0.2, 0), random_sums(seed + 99, 0.26, 100), comparisons=comparisons)
        for seed in range(40)
    ]
    assert {(effect.p < 0.05, effect.interval[0] > 0) for effect in effects} == {(True, True), (False, False)}


def test_more_arms_widen_the_interval():
    one, three = (
        compare(random_sums(1, 0.2, 0), random_sums(2, 0.3, 100), comparisons=count) for count in (1, 3)
    )
    assert three.interval[0] < one.interval[0]
    assert three.p == pytest.approx(3 * one.p)


def test_a_crossover_is_paired_by_person():
    impressions, events = two_arms({"a": 40, "b": 40}, {"a": lambda n: n % 9, "b": lambda n: n % 9 + 1})
    apart = report_on_rows(impressions, events)
    paired = report_on_rows(
        [(row[0], row[1][1:], *row[2:]) for row in impressions], [(row[0][1:], *row[1:]) for row in events]
    )
    assert ctr_effects(apart)[0]["p"] > 0.05 > ctr_effects(paired)[0]["p"]
    assert (apart["paired_users"], paired["paired_users"]) == (0, 40)


def test_arms_without_a_click_have_an_interval_around_zero():
    report = report_on_rows(*two_arms({"a": 30, "b": 30}, dict.fromkeys("ab", lambda person: 0)))
    low, high = ctr_effects(report)[0]["interval"]
    assert low < 0 < high


def test_the_hash_follows_the_weights_and_differs_between_salts():
    one, other = ([first_arm(salt, user, [1, 3]) for user in range(4000)] for salt in ("one", "other"))
    table = Counter(zip(one, other, strict=True))
    assert sample_ratio_p([table[0, 0], table[0, 1], table[1, 0], table[1, 1]], [1, 3, 3, 9]) > 0.01


def test_time_in_each_arm_follows_periods_and_leaves_out_pauses():
    schedule = Schedule(START, at(days=10), [(at(days=3), at(days=5))], timedelta(days=4), 2)
    assert schedule.exposure(1, at(days=1)) == [timedelta(days=3), timedelta(days=4)]
    assert [schedule.arm_at(1, at(days=day)) for day in (2, 4, 6, 9, 11)] == [1, None, 0, 1, None]


def test_selection_recall_counts_a_tie_as_the_chance_of_drawing_the_winner():
    def results(**recalls):
        cell = {"k": 10, "beta": 0.3, "user_normalised": False}
        return [
            {"algorithm": name, "recall_by_k_and_beta": [cell | {"value": value}]}
            for name, value in recalls.items()
        ]

    chosen = [picks("loo", results(cb=cb, cf=0.2), "cb") for cb in (0.3, 0.3, 0.2, 0.1)]
    assert selection_recall(chosen) == {Cell("loo", 10, 0.3): (2.5 / 4, 4)}
