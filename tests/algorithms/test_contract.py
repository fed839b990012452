"""What every algorithm promises."""

import copy
import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from support.reference import DAY, profile_of, random_dataset

from recommender.algorithms.data import Interactions, Items, Profile
from recommender.algorithms.registry import available, create

pytestmark = pytest.mark.parametrize("spec", [*available(), "cf:neighbourhood=per_item,neighbours=2"])

DATA = random_dataset(0)
NOW = 15_201.0 * DAY
PERSON = profile_of(DATA, 4, NOW)
NOBODY = Profile(np.empty(0, np.int64), np.empty(0))


def grown(items):
    """One more feature, and one more item that holds it and all that item 3 holds."""
    held = np.pad(items.features.toarray(), ((0, 1), (0, 1)))
    held[-1] = held[3]
    held[-1, -1] = 1
    return Items(np.arange(len(held)), sparse.csr_array(held), [*items.feature_names, "new food"])


@pytest.mark.parametrize("profile", [PERSON, NOBODY])
def test_one_score_for_each_item(spec, profile):
    scores = create(spec).fit(DATA).score(profile)
    assert (scores.shape, scores.dtype) == ((18,), np.float64)
    assert not np.isinf(scores).any()


def test_predictions_are_stars(spec):
    model = create(spec).fit(DATA)
    stars = model.predict(PERSON).round(9)
    assert not np.isnan(stars).all()
    assert not model.predicts_ratings or not ((stars < 1) | (stars > 5)).any()


@pytest.mark.parametrize("size", [{"users": 0}, {"items": 0}, {"features": 0}, {"users": 1, "items": 1}])
def test_trains_on_next_to_nothing(spec, size):
    dataset = random_dataset(0, **size)
    assert len(create(spec).fit(dataset).score(profile_of(dataset, 0, NOW))) == len(dataset.items)


def test_a_saved_model_scores_the_same(spec):
    model, file = create(spec, seed=3).fit(DATA), io.BytesIO()
    model.observe(Interactions(np.array([40]), np.array([2]), np.array([5.0]), np.array([NOW - DAY])))
    np.savez(file, **model.state())
    file.seek(0)
    loaded = create(spec, seed=3).restore(dict(np.load(file, allow_pickle=False)), DATA.items)
    assert_allclose(loaded.score(PERSON), model.score(PERSON), atol=1e-5)
    assert_allclose(loaded.predict(PERSON), model.predict(PERSON), atol=1e-5)


def test_a_new_item_can_be_scored_and_rated_without_training(spec):
    model = create(spec).fit(DATA)
    loaded = create(spec).restore(model.state(), grown(DATA.items))
    model.set_items(grown(DATA.items))
    profile = Profile(np.array([3, 5, 18]), np.array([5.0, 1, 4]), np.full(3, NOW - DAY), 4, NOW)
    assert len(model.score(profile)) == len(loaded.score(profile)) == 19
    assert not model.needs_features or np.isfinite(model.score(profile)[18])


def test_the_profile_replaces_the_training_row(spec):
    rows = DATA.interactions
    stale = replace(rows, values=np.where(rows.users == 4, 6 - rows.values, rows.values))
    stale = stale.take((rows.users != 4) | (rows.items != PERSON.items[0]))
    scores = create(spec).fit(replace(DATA, interactions=stale)).score(PERSON)
    same = np.allclose(scores, create(spec).fit(DATA).score(PERSON), rtol=1e-7, atol=1e-9, equal_nan=True)
    # These fit item-to-item weights, factors or seasons to everyone's rows together.
    assert same == (spec not in ("ease", "item_knn", "als", "blend"))


def test_threads_get_the_same_scores(spec):
    model, alone = create(spec).fit(DATA), create(spec).fit(DATA)
    profiles = [profile_of(DATA, user, (15_100.0 + user) * DAY) for user in range(25)]
    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(model.score, profiles)), [alone.score(one) for one in profiles])


def test_updating_a_copy_or_a_result_leaves_the_model_alone(spec):
    model = create(spec).fit(DATA)
    before, other = model.score(PERSON).copy(), copy.copy(model)
    model.score(PERSON)[:] = 0
    other.set_items(grown(DATA.items))
    other.observe(Interactions(np.array([40]), np.array([18]), np.array([5.0]), np.array([NOW - DAY])))
    assert_array_equal(model.score(PERSON), before)
