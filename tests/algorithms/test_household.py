"""The default algorithm, for people with no crowd around them."""

import tomllib
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from support.made_up_dishes import MAINS, STYLES, catalogue, crowd_of, items_of, person, titles

import mealplanner.recipes
from mealplanner.foods.whole_recipe.analysis import analyse
from recommender.algorithms.live import LiveModel, describe
from recommender.algorithms.registry import DEFAULT

ITEMS = catalogue()


def suggest(profile, items=ITEMS, others=(), seed=0):
    model = LiveModel.train(DEFAULT, crowd_of(items, others))
    return model.rank(profile, np.ones(len(items), bool), 10, seed=seed)


@pytest.fixture(scope="module")
def starter():
    files = sorted((Path(mealplanner.recipes.__file__).parent / "starter" / "data").glob("*.toml"))
    recipes = [recipe for file in files for recipe in tomllib.loads(file.read_text("utf-8"))["recipe"]]
    items = items_of({one["title"]: analyse(one["ingredients"], one["servings"]).features for one in recipes})
    return items, np.array(["dinner" in (one["course"], *one.get("also", ())) for one in recipes])


@pytest.mark.parametrize(("liked", "disliked"), [("fish", "beef"), ("beef", "fish"), ("poultry", "pork")])
def test_three_fives_and_three_ones_steer_the_next_ten_dinners(starter, liked, disliked):
    items, dinners = starter
    good, bad = (
        items.features[:, [items.feature_names.index(name)]].toarray()[:, 0] > 0 for name in (liked, disliked)
    )
    model, rng = LiveModel.train(DEFAULT, crowd_of(items, [])), np.random.default_rng(0)
    for seed in range(100):
        fives, ones = (
            rng.choice(np.flatnonzero(kind & dinners), 3, False) for kind in (good & ~bad, bad & ~good)
        )
        ratings = {items.titles[row]: 5 for row in fives} | {items.titles[row]: 1 for row in ones}
        picks = model.rank(
            person(items, ratings), dinners, 10, seed=seed, nudge=lambda rows: rng.uniform(-1, 1, len(rows))
        )
        chosen = np.setdiff1d([pick.item for pick in picks], fives)
        assert 5 <= good[chosen].sum() <= 7, ratings
        assert not bad[chosen].any(), ratings


def test_a_busy_crowd_overrules_neither_a_like_nor_a_dislike():
    ratings = {"cod pie": 5, "cod soup": 5, "salmon bake": 5, "beef pie": 1, "beef stew": 1, "beef tacos": 1}
    others = [{"cod pie": 5, "beef soup": 5, "beef bake": 5}] * 200
    others += [{f"{main} {style}": 5} for main in ("pork", "tofu", "egg") for style in STYLES] * 2
    mains = Counter(
        title.split()[0] for title in titles(ITEMS, suggest(person(ITEMS, ratings), others=others))
    )
    assert mains["beef"] == 0
    assert mains["cod"] + mains["salmon"] >= 5


def test_one_housemate_does_not_take_over_the_list():
    profile = person(ITEMS, {"cod pie": 4, "cod soup": 4.5, "salmon bake": 4})
    picks = suggest(profile, others=[{f"pork {style}": 5 for style in STYLES}])
    assert sum("pork" in title for title in titles(ITEMS, picks)) <= 2
    assert not {pick.reason.kind for pick in picks} & {"popular", "trending", "neighbours", "together"}


def test_dismissals_teach_it_too():
    profile = person(ITEMS, {f"pork {style}": 2 for style in ("pie", "soup", "salad")})
    assert not any("pork" in title for title in titles(ITEMS, suggest(profile)))


@pytest.mark.parametrize(("days", "back"), [(1, False), (6, False), (21, True)])
def test_a_favourite_returns_after_a_rest(days, back):
    picks = suggest(person(ITEMS, {"cod pie": 5, "egg soup": 3}, days_ago=days))
    reasons = dict(zip(titles(ITEMS, picks), (pick.reason.kind for pick in picks), strict=True))
    assert reasons.get("cod pie") == ("favourite" if back else None)
    assert "egg soup" not in reasons


def test_a_curry_lover_does_not_get_five_curries():
    more = {
        f"{main} curry {number}": [*MAINS[main], *STYLES["curry"]] for main in MAINS for number in range(60)
    }
    items = catalogue(extra=more)
    profile = person(items, {f"{main} curry": 5 for main in MAINS})
    for seed in range(10):
        assert 2 <= sum("curry" in title for title in titles(items, suggest(profile, items, seed=seed))) <= 4


def test_a_recipe_added_since_training_gets_a_place():
    crowd = crowd_of(ITEMS, [dict.fromkeys(ITEMS.titles, 5)] * 30)
    model, grown = LiveModel.train(DEFAULT, crowd), catalogue(extra={"plum tart": ["plum"]})
    model.set_items(grown)
    picks = model.rank(
        person(ITEMS, {"cod pie": 5, "egg soup": 5, "pork tacos": 5}), np.ones(len(grown), bool), 10
    )
    assert [pick.reason.kind for pick in picks if pick.item == len(ITEMS)] == ["new"]


def test_untried_recipes_take_turns():
    profile = person(ITEMS, {"cod pie": 5})
    shown = Counter(
        pick.item for seed in range(40) for pick in suggest(profile, seed=seed) if pick.reason.kind == "new"
    )
    assert len(shown) >= 12


def test_a_reason_names_ingredients_of_the_dish_that_the_person_liked():
    profile = person(ITEMS, {"salmon curry": 5, "salmon soup": 5, "egg curry": 4, "beef pie": 1})
    liked = {"salmon", "fish", "egg", *STYLES["curry"], "celery"}
    picks = [pick for pick in suggest(profile) if pick.reason.kind == "ingredients"]
    assert len(picks) >= 3
    for pick in picks:
        assert all(ITEMS.features[pick.item, feature] for feature in pick.reason.features)
        assert {ITEMS.feature_names[feature] for feature in pick.reason.features} <= liked
    assert any(describe(pick.reason, ITEMS).startswith("You like dishes with salmon") for pick in picks)


def test_a_reason_names_the_crowd_where_the_crowd_lifted_the_dish():
    picks = suggest(person(ITEMS, {"cod soup": 5}), others=[{"tofu tacos": 5}] * 100)
    assert (titles(ITEMS, picks)[0], describe(picks[0].reason, ITEMS)) == ("tofu tacos", "Popular lately")
