"""A worked example of each metric of what the lists hold."""

from dataclasses import replace
from math import log2, nan

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats
from support.ratings import log_of, random_data

from evaluation.offline import evaluate
from evaluation.offline.list_metrics import Calibration, gini, healthiness, long_tail, mean_of_items
from evaluation.offline.metrics import Metrics
from evaluation.offline.outcome import PADDING, Outcome
from recommender.algorithms.data import Interactions


def outcome_of(*lists, counts=(5, 4, 3, 2, 1)):
    """One list for each user."""
    users, ones = np.arange(len(lists)), np.ones(len(lists))
    padded = np.array([[*items, *[PADDING] * (4 - len(items))] for items in lists], dtype=np.int32)
    targets = Interactions(users, users * 0, 5 * ones)
    return Outcome(targets, ones, ones, users * 0, users, padded, np.array(counts) / sum(counts))


@pytest.mark.parametrize(
    ("lists", "expected"),
    [([[0], [0]], 1), ([[0, 1, 2], [3, 4]], 0), ([[0, 1], [0, 2]], (0 * 1 + 2 * 1 + 4 * 2) / (4 * 4))],
)
def test_gini(lists, expected):
    assert gini(outcome_of(*lists), 3) == approx(expected)


def test_gini_is_over_the_recipes_that_could_be_listed():
    assert gini(replace(outcome_of([0], [1]), candidates=np.arange(5) < 2), 3) == 0


def test_the_long_tail_is_all_but_the_most_rated_fifth():
    outcome = outcome_of([0, 1], [2, 3, 4], [])
    assert mean_of_items(Metrics(outcome, 4), 3, long_tail(outcome)).value == (1 / 2 + 1) / 2
    assert long_tail(outcome_of([0], counts=(3, 3, 1, 1, 1))).all()


def test_healthiness_counts_the_lights_that_are_not_red_and_passes_over_the_unknown():
    amounts = {
        "fat_g": [21, 22, 0],
        "saturated_fat_g": [6, 7, 0],
        "sugar_g": [27, 28, nan],
        "sodium_mg": [721, 721, 0],
    }
    health = healthiness({name: np.array(values, float) for name, values in amounts.items()})
    assert health == approx([0.75, 0, nan], nan_ok=True)
    metrics = Metrics(outcome_of([0, 2], [2], [0, 1], counts=(1, 1, 1)), 4)
    assert mean_of_items(metrics, 2, health).value == (0.75 + 0.375) / 2


def test_healthiness_needs_all_four_nutrients():
    assert healthiness({"energy_kcal": np.ones(2)}) is None
    assert np.isnan(healthiness({"fat_g": np.ones(2)})).all()


def test_calibration_by_tags_where_there_are_any():
    data = log_of("1 a 5 0", "1 b 5 0", "1 c 1 0", "1 d 1 0", ingredients={name: ["rice"] for name in "abcd"})
    tagged = replace(data, items=replace(data.items, tags=[["thai"], ["greek"], ["thai"], []]))

    def error(data, items):
        return Calibration(data, 4).error(Metrics(outcome_of(items, counts=(1,) * 4), 4), 4).value

    assert error(tagged, [1, 2, 3]) == approx(0) == error(data, [2])
    assert error(tagged, [2]) == approx(0.5 * log2(0.5 / 0.995) + 0.5 * log2(0.5 / 0.005))
    assert np.isnan(error(tagged, [3]))


def test_calibration_equals_the_plain_divergence():
    data = random_data()
    result = evaluate(data, "cb", "loo", k=4, resamples=100)["cb"]
    kinds = data.items.features.toarray()
    kinds /= np.maximum(kinds.sum(axis=1, keepdims=True), 1)
    errors = []
    for user, items in zip(result.outcome.list_users, result.outcome.lists[:, :4], strict=True):
        p = kinds[data.ratings.items[(data.ratings.users == user) & (data.ratings.values >= 4)]].sum(axis=0)
        q = kinds[items[items != PADDING]].sum(axis=0)
        if p.any() and q.any():
            errors.append(stats.entropy(p, 0.99 * q / q.sum() + 0.01 * p / p.sum(), base=2))
    assert result.metrics["calibration_error@4"] == approx(np.mean(errors))
