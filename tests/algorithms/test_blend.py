from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support.made_up_dishes import NOW, catalogue, crowd_of, person
from support.reference import DAY, profile_of, random_dataset

from recommender.algorithms.blend.signals import ROW
from recommender.algorithms.data import Dataset, Interactions
from recommender.algorithms.history import joined
from recommender.algorithms.registry import create

ITEMS = catalogue()
DATA = random_dataset(0, users=60, items=40, density=0.3)
MIDWAY = 15_150.0 * DAY


def fitted(rows, spec="blend"):
    return create(spec).fit(replace(DATA, interactions=rows))


def score_of(model, profile, title):
    return model.score(profile)[ITEMS.titles.index(title)]


def test_events_from_now_on_change_nothing():
    rows, profile = DATA.interactions, profile_of(DATA, 4, MIDWAY)
    assert_allclose(
        fitted(rows).score(profile), fitted(rows.take(rows.times < MIDWAY)).score(profile), atol=1e-5
    )


@pytest.mark.parametrize("in_order", [True, False])
def test_observing_events_equals_training_on_them(in_order):
    rows, profile = DATA.interactions, profile_of(DATA, 4, 15_200.0 * DAY)
    rows = replace(rows, times=rows.times + np.arange(len(rows)))
    later = (rows.times > MIDWAY) | (rows.users > 50)
    model, rest = fitted(rows.take(~later)), rows.take(later)
    for part in np.array_split(np.argsort(rest.times if in_order else -rest.times), 7):
        model.observe(rest.take(part))
    assert_allclose(model.score(profile), fitted(rows).score(profile), atol=1e-4)


@pytest.mark.parametrize("dated", [True, False])
def test_the_persons_stored_ratings_do_not_reach_their_scores(dated):
    rows = DATA.interactions if dated else replace(DATA.interactions, times=None)
    profile = profile_of(DATA, 4, 15_110.0 * DAY)
    unseen = int(np.setdiff1d(np.arange(40), profile.items)[0])
    held_out = Interactions(np.array([4]), np.array([unseen]), np.array([5.0]), np.array([15_109.0 * DAY]))
    with_it, without = (
        fitted(one, "blend:without=trails").score(profile) for one in (joined(rows, held_out), rows)
    )
    assert_allclose(with_it, without, atol=1e-4)


def test_what_is_cooked_now_beats_what_was_cooked_once():
    old, new = crowd_of(ITEMS, [{"tofu pie": 5}] * 30, days_ago=1500), crowd_of(ITEMS, [{"egg pie": 5}] * 10)
    model = create("blend").fit(old)
    assert ITEMS.titles[model.score(person(ITEMS, {})).argmax()] == "tofu pie"
    model.observe(new.interactions)
    assert ITEMS.titles[model.score(person(ITEMS, {})).argmax()] == "egg pie"


def test_what_similar_people_cooked_beats_what_others_did():
    people = [{"cod soup": 5, "egg pie": 5}] * 20 + [{"beef tacos": 5, "tofu pie": 5}] * 20
    model = create("blend").fit(crowd_of(ITEMS, people))
    for liked, better, worse in (("cod soup", "egg pie", "tofu pie"), ("beef tacos", "tofu pie", "egg pie")):
        profile = person(ITEMS, {liked: 5})
        assert score_of(model, profile, better) > score_of(model, profile, worse) + 0.2


def test_a_dish_rises_in_its_season():
    winter = crowd_of(ITEMS, [{"bean soup": 5}] * 40, days_ago=4 * 365)
    summer = crowd_of(ITEMS, [{"bean salad": 5}] * 40, days_ago=3.5 * 365)
    model = create("blend").fit(
        replace(winter, interactions=joined(winter.interactions, summer.interactions))
    )
    for days, better, worse in ((0, "egg soup", "egg salad"), (182, "egg salad", "egg soup")):
        profile = replace(person(ITEMS, {}), now=NOW + days * DAY)
        assert score_of(model, profile, better) > score_of(model, profile, worse)


@pytest.mark.parametrize("dated", [True, False])
def test_weights_are_learned_from_the_data(dated):
    """Here people choose at random, so their ingredients foretell nothing."""
    dataset = random_dataset(0, users=60, items=260, features=40, density=0.04)
    rows = dataset.interactions if dated else replace(dataset.interactions, times=None)
    learned, shipped = (
        create(spec).fit(replace(dataset, interactions=rows)) for spec in ("blend", "blend:examples=0")
    )
    assert learned.weights["ingredients"] < 0.8 * shipped.weights["ingredients"]
    assert learned.weights["convictions"] == shipped.weights["convictions"]
    assert min(learned.weights.values()) >= 0


def test_a_tiny_install_keeps_the_shipped_weights():
    assert fitted(DATA.interactions).weights == fitted(DATA.interactions, "blend:examples=0").weights


def test_a_model_saved_with_other_signals_still_loads():
    state = fitted(DATA.interactions).state() | {"signals": np.array(["gone"]), "weights": np.ones(1)}
    assert list(create("blend").restore(state, DATA.items).weights) == list(ROW)


def test_without_features_or_dates_it_still_follows_the_crowd():
    rows = Interactions(np.arange(9), np.array([2] * 6 + [1] * 3), np.full(9, 5.0))
    dataset = Dataset(np.arange(10), random_dataset(0, items=4, features=0).items, rows)
    assert_array_equal(np.argsort(-create("blend").fit(dataset).score(profile_of(dataset, 9)))[:2], [2, 1])


def test_stars_follow_the_persons_ratings():
    profile = person(ITEMS, {"salmon bake": 5, "salmon stew": 5, "beef pie": 1, "beef soup": 1})
    stars = dict(zip(ITEMS.titles, create("blend").fit(crowd_of(ITEMS, [])).predict(profile), strict=True))
    assert stars["salmon salad"] > 3.3 > stars["tofu salad"] > 2.7 > stars["beef salad"]
