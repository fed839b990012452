"""Leave-one-rating-out equals refitting without each rating."""

import numpy as np
import pytest
from support import reference
from support.ratings import log_of, random_data

from evaluation.offline import EvaluationError, evaluate, rating
from evaluation.offline.exact import by_recipe, ingredients, neighbours
from recommender.algorithms import registry
from recommender.algorithms.cb import ContentBased

SPECS = [
    "cb",
    "cf",
    "cf:neighbours=3",
    "cf:neighbourhood=per_item",
    "cf:neighbourhood=per_item,neighbours=2",
    "hybrid_recipe",
    "hybrid_recipe:neighbours=3",
    "hybrid_ingr",
    "hybrid_ingr:neighbours=3",
    "mean",
    "user_mean",
    "popular",
]


def exact(data, algorithm, protocol="loo-rating"):
    return evaluate(data, algorithm, protocol, baselines=False, resamples=100).results[0].predictions


def by_the_equations(data, spec):
    ratings, recipes = reference.as_dicts(data.dataset(data.ratings))
    for user, item in zip(data.ratings.users.tolist(), data.ratings.items.tolist(), strict=True):
        rest = ratings | {user: {other: value for other, value in ratings[user].items() if other != item}}
        predicted = reference.predict(spec, rest, recipes, user, item)
        yield np.nan if predicted is None else predicted


def refitted(data, spec, protocol="loo-rating"):
    """A subclass has no fast path, so it is fitted and asked as it would be live."""
    model = registry.create(spec)
    model.__class__ = type("Refitted", (type(model),), {})
    return exact(data, model, protocol)


@pytest.mark.parametrize("spec", SPECS)
@pytest.mark.parametrize(("seed", "density"), [(0, 0.5), (1, 0.25), (2, 0.12)])
def test_it_equals_the_equations_worked_without_each_rating(spec, seed, density):
    data = random_data(seed, users=30, items=14, features=25, density=density)
    np.testing.assert_allclose(exact(data, spec), list(by_the_equations(data, spec)), rtol=0, atol=1e-9)


@pytest.mark.parametrize("spec", [*SPECS, "trending"])
def test_it_equals_refitting_the_class_that_serves_live(spec):
    data = random_data(3, features=30)
    np.testing.assert_allclose(exact(data, spec), refitted(data, spec), rtol=0, atol=1e-9)


@pytest.mark.parametrize("spec", ["cf:neighbours=3", "cf:neighbourhood=per_item,neighbours=3"])
def test_it_equals_refitting_where_overlaps_are_large_enough_to_rule_most_people_out(spec):
    data = random_data(6, users=20, items=70, density=0.7)
    np.testing.assert_allclose(exact(data, spec), refitted(data, spec), rtol=0, atol=1e-9)


@pytest.mark.parametrize("spec", ["cf:neighbours=4", "hybrid_ingr:neighbours=4"])
def test_small_blocks_and_sparse_tables_change_nothing(monkeypatch, spec):
    data = random_data(4, users=70, features=40)
    whole = exact(data, spec)
    for name, size in {"_TILE_RATINGS": 5, "_TILE_USERS": 16, "_KEYS_AT_ONCE": 200}.items():
        monkeypatch.setattr(ingredients, name, size)
    monkeypatch.setattr(by_recipe, "_PAIRS_AT_ONCE", 1)
    monkeypatch.setattr(by_recipe, "_DENSE_FROM", 1)
    monkeypatch.setattr(neighbours, "_DENSE_CELLS", 0)
    np.testing.assert_allclose(exact(data, spec), whole, rtol=0, atol=1e-12)


@pytest.mark.parametrize("spec", [spec for spec in SPECS if spec.startswith("cf")])
@pytest.mark.parametrize("density", [0.08, 0.6])
def test_batched_folds_equal_the_class_that_serves_live(spec, density):
    data = random_data(7, users=60, items=40, density=density)
    np.testing.assert_allclose(exact(data, spec, "kfold"), refitted(data, spec, "kfold"), rtol=0, atol=1e-9)


@pytest.mark.parametrize("spec", SPECS[:-1])
def test_a_single_rating_has_no_prediction(spec):
    assert np.isnan(exact(log_of("1 1 5 0", ingredients={"1": ["rice"]}), spec)).all()


def test_a_user_who_rates_everything_alike_has_no_neighbours():
    data = log_of(*(f"1 {item} 4 0" for item in range(4)), *(f"2 {item} {item + 1} 0" for item in range(4)))
    assert np.isnan(exact(data, "cf")).all()


def test_a_model_without_a_down_date_is_refused_on_large_data(monkeypatch):
    monkeypatch.setattr(rating, "MOST_REFITS", 10)
    with pytest.raises(EvaluationError, match="Use kfold"):
        exact(random_data(), type("Mine", (ContentBased,), {}))


def test_cf_per_item_agrees_with_surprise():
    surprise = pytest.importorskip("surprise", reason="Surprise is in the peers dependency group")
    data = random_data(5, users=40, items=14, density=0.6)
    log = data.ratings
    rows = list(
        zip(log.users.tolist(), log.items.tolist(), log.values.tolist(), [None] * len(log), strict=True)
    )
    builder = surprise.Dataset(surprise.Reader(rating_scale=(1, 5)))
    theirs = []
    for held_out in rows:
        model = surprise.KNNBasic(k=20, sim_options={"name": "pearson"}, verbose=False)
        model.fit(builder.construct_trainset([row for row in rows if row is not held_out]))
        answer = model.predict(*held_out[:2])
        theirs.append(np.nan if answer.details["was_impossible"] else answer.est)
    assert 0 < np.isnan(theirs).mean() < 0.5
    np.testing.assert_allclose(exact(data, "cf:neighbourhood=per_item"), theirs, rtol=0, atol=1e-9)
