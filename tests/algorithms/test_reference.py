import numpy as np
import pytest
from support import reference
from support.reference import DAY, as_dicts, profile_of, random_dataset

from recommender.algorithms.data import Dataset, Interactions, Profile
from recommender.algorithms.registry import create

SPECS = [
    "cb",
    "cf",
    "cf:neighbours=3",
    "cf:neighbourhood=per_item",
    "cf:neighbourhood=per_item,neighbours=2",
    "hybrid_recipe",
    "hybrid_recipe:neighbours=2",
    "hybrid_ingr",
    "hybrid_ingr:neighbours=2",
    "mean",
    "user_mean",
    "popular",
]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("spec", SPECS)
def test_scores_equal_the_loops(spec, seed):
    dataset = random_dataset(seed, density=0.2 + 0.15 * seed)
    ratings, recipes = as_dicts(dataset)
    model = create(spec).fit(dataset)
    for user in range(12):
        expected = [reference.predict(spec, ratings, recipes, user, item) for item in recipes]
        np.testing.assert_allclose(model.score(profile_of(dataset, user)), np.array(expected, float), 0, 1e-9)


@pytest.mark.parametrize("day", [14_000, 15_001, 15_100, 15_199, 15_300])
@pytest.mark.parametrize("observed", ["none", "later", "out of order"])
def test_trending_equals_the_loops_at_any_moment(day, observed):
    dataset = random_dataset(0, users=700)
    rows = dataset.interactions
    held = {"none": rows.times < 0, "later": rows.times > 15_050 * DAY, "out of order": rows.users % 3 == 0}
    model = create("trending").fit(Dataset(dataset.user_ids, dataset.items, rows.take(~held[observed])))
    later = rows.take(held[observed])
    for part in np.array_split(np.argsort(later.times), 5):
        model.observe(later.take(part))
    expected = reference.trending(list(zip(rows.items, rows.times, strict=True)), 18, day * DAY)
    np.testing.assert_allclose(model.score(profile_of(dataset, 3, day * DAY)), expected, 0, 1e-9)


def test_someone_who_gives_every_recipe_the_same_rating_has_no_neighbours():
    dataset = random_dataset(0)
    assert np.isnan(create("cf").fit(dataset).score(profile_of(dataset, 1))).all()


def test_equally_similar_neighbours_are_taken_by_smaller_id():
    users, items = np.repeat([0, 1], 3), np.tile([0, 1, 2], 2)
    rows = Interactions(users, items, np.array([3.0, 4, 2, 1, 5, 5]))
    model = create("cf:neighbours=1").fit(Dataset(np.arange(2), random_dataset(0).items, rows))
    assert model.score(Profile(np.array([0, 1]), np.array([1.0, 5.0])))[2] == 2


def test_random_is_uniform_on_one_to_five_and_follows_its_seed():
    dataset = random_dataset(0, users=3, items=4000)
    first, second = (create("random", seed).fit(dataset).score(profile_of(dataset, 0)) for seed in (0, 1))
    assert np.histogram(first, bins=4, range=(1, 5))[0] == pytest.approx([1000] * 4, rel=0.1)
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.05
