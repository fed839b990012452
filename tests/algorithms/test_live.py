import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from support.made_up_dishes import NOW, catalogue, crowd_of, person, titles
from support.reference import DAY, profile_of, random_dataset

from recommender.algorithms.data import Interactions
from recommender.algorithms.live import LiveModel, describe, items_to_rate, similar_items
from recommender.algorithms.registry import available

every_algorithm = pytest.mark.parametrize("spec", list(available()))

ITEMS = catalogue()
ALL = np.ones(len(ITEMS), bool)
FISH_FAN = person(ITEMS, {"salmon bake": 5, "cod stew": 5, "beef pie": 1, "beef stew": 1})


def alone(spec):
    return LiveModel.train(spec, crowd_of(ITEMS, []))


@every_algorithm
def test_a_list_is_allowed_full_and_puts_last_items_last(spec):
    rng = np.random.default_rng(0)
    for seed in range(12):
        dataset = random_dataset(seed, users=seed * 3, items=seed * 7, density=0.15)
        model, size = LiveModel.train(spec, dataset), len(dataset.items)
        for user in range(5):
            corrections = {0: 1.0, 1: -1.0} if user % 2 else {}
            profile = replace(profile_of(dataset, user, 15_200.0 * DAY), taste=corrections)
            allowed, last, k = rng.random(size) < rng.random(), rng.random(size) < 0.3, rng.integers(0, 40)
            picks = model.rank(profile, allowed, k, last=last, nudge=lambda items: np.sin(items), seed=user)
            chosen = [pick.item for pick in picks]
            assert len(set(chosen)) == len(chosen) == min(k, allowed.sum())
            assert allowed[chosen].all()
            assert sorted(last[chosen]) == list(last[chosen])
            assert (~last[chosen]).sum() == min(k, (allowed & ~last).sum())
            assert all(describe(pick.reason, dataset.items) for pick in picks)
            assert all(set(pick.reason.items) <= set(profile.items) for pick in picks)
            liking = model.liking(profile)
            assert ((liking >= 0) & (liking <= 1)).sum() == size


@every_algorithm
def test_a_saved_model_gives_the_same_list(spec):
    dataset, file = random_dataset(1, items=40), io.BytesIO()
    model, profile = LiveModel.train(spec, dataset, seed=5), profile_of(dataset, 2, 15_200.0 * DAY)
    model.observe(Interactions(np.array([77]), np.array([3]), np.array([5.0]), np.array([15_199.0 * DAY])))
    np.savez(file, **model.state())
    file.seek(0)
    loaded = LiveModel.restore(spec, np.load(file, allow_pickle=False), dataset.items)
    assert loaded.rank(profile, np.ones(40, bool), 10) == model.rank(profile, np.ones(40, bool), 10)


@every_algorithm
def test_corrections_move_the_list(spec):
    feature = ITEMS.feature_names.index
    corrected = replace(FISH_FAN, taste={feature("fish"): -1.0, feature("lentils"): 1.0})
    picks = alone(spec).rank(corrected, ALL, 10)
    assert not any(ITEMS.features[pick.item, feature("fish")] for pick in picks)
    assert sum("lentil" in title for title in titles(ITEMS, picks)) >= 3


@every_algorithm
def test_a_new_recipe_can_be_suggested_at_once(spec):
    model, grown = alone(spec), catalogue(extra={"eel pie": ["eel", "fish"]})
    model.set_items(grown)
    only = np.arange(len(grown)) == len(ITEMS)
    assert titles(grown, model.rank(FISH_FAN, only, 3)) == ["eel pie"]


@every_algorithm
def test_reasons_name_neither_salt_nor_a_crowd_that_is_not_there(spec):
    for profile in (FISH_FAN, person(ITEMS, {})):
        lines = [describe(pick.reason, ITEMS).lower() for pick in alone(spec).rank(profile, ALL, len(ITEMS))]
        assert not [
            line for line in lines for word in ("salt", "water", "popular", "people", "cooks") if word in line
        ]


@pytest.mark.parametrize("spec", sorted(set(available()) - {"random"}))
def test_a_lone_newcomer_gets_a_varied_list(spec):
    for seed in range(5):
        dishes = [
            title.split() for title in titles(ITEMS, alone(spec).rank(person(ITEMS, {}), ALL, 6, seed=seed))
        ]
        assert min(len({main for main, _ in dishes}), len({style for _, style in dishes})) >= 4


def test_cb_keeps_its_own_order_and_breaks_ties_by_evidence():
    model, profile = alone("cb"), person(ITEMS, {"salmon bake": 5, "salmon stew": 5})
    assert all("salmon" in title for title in titles(ITEMS, model.rank(profile, ALL, 5)))
    scores = model.algorithm.score(FISH_FAN).round(9)[[pick.item for pick in model.rank(FISH_FAN, ALL, 20)]]
    assert list(scores) == sorted(scores, reverse=True)


def test_a_list_is_filled_from_cb_and_then_popular():
    items = catalogue(extra={"toast": ["bread"], "tea": ["tea"]})
    others = [{"salmon bake": 5, "beef pie": 1, "tofu curry": 5}, {"tea": 5}, {"tea": 4}]
    allowed = np.isin(items.titles, ["tofu curry", "cod bake", "toast", "tea"])
    picks = LiveModel.train("cf", crowd_of(items, others)).rank(
        person(items, {"salmon bake": 5, "beef pie": 1}), allowed, 4
    )
    assert titles(items, picks) == ["tofu curry", "cod bake", "tea", "toast"]
    assert [pick.source for pick in picks] == ["cf", "cb", "popular", "popular"]
    assert [pick.reason.kind for pick in picks] == ["neighbours", "ingredients", "trending", "variety"]


def test_old_acclaim_is_not_called_recent():
    model = LiveModel.train("popular", crowd_of(ITEMS, [{"tofu pie": 5}] * 3, days_ago=900))
    assert model.rank(person(ITEMS, {}), ALL, 1)[0].reason.kind == "popular"


def test_a_nudge_moves_an_item_mildly():
    model = alone("cb")
    plain = [pick.item for pick in model.rank(FISH_FAN, ALL, 30)]
    nudged = model.rank(FISH_FAN, ALL, 10, nudge=lambda items: np.isin(items, [plain[11], plain[29]]) * 1.0)
    assert plain[11] in [pick.item for pick in nudged[1:]]
    assert plain[29] not in [pick.item for pick in nudged]


def test_one_person_counts_once_however_often_they_are_observed():
    model = alone("popular")
    for value in (4.0, 4.5, 5.0):
        model.observe(Interactions(np.array([7]), np.array([3]), np.array([value]), np.array([NOW - value])))
    assert model.popularity()[3] == model.algorithm.score(person(ITEMS, {}))[3] == 1


@every_algorithm
def test_updates_do_not_disturb_other_threads(spec):
    model, grown = alone(spec), catalogue(extra={"eel pie": ["eel", "fish"]})

    def work(step):
        model.observe(Interactions(np.array([step]), np.array([3]), np.array([5.0]), np.array([NOW - step])))
        if step == 10:
            model.set_items(grown)
        return len(model.rank(FISH_FAN, ALL, 10))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(24))) == {10}
    assert model.popularity()[3] == 24


def test_taste_lists_likes_first_and_shows_corrections():
    tofu = ITEMS.feature_names.index("tofu")
    taste = alone("cb").taste(replace(FISH_FAN, taste={tofu: 0.0}))
    names = [ITEMS.feature_names[feature] for feature, _ in taste]
    assert (names[0], names[-1], dict(taste)[tofu]) == ("fish", "beef", 0)
    assert "salt" not in names


def test_liking_follows_taste():
    liking = dict(zip(ITEMS.titles, alone("cf").liking(FISH_FAN), strict=True))
    assert liking["salmon bake"] > liking["cod salad"] > liking["tofu salad"] > liking["beef salad"]


def test_similar_items_share_the_main_ingredient_or_the_style():
    item = ITEMS.titles.index("salmon curry")
    allowed = np.array(["cod" not in title for title in ITEMS.titles])
    found = [ITEMS.titles[row] for row in similar_items(ITEMS, item, allowed, 5)]
    assert len(found) == 5
    assert all(("salmon" in title) != ("curry" in title) and "cod" not in title for title in found)


def test_items_to_rate_cover_the_catalogue():
    dishes = [ITEMS.titles[row].split() for row in items_to_rate(ITEMS, ALL, 8)]
    assert min(len({main for main, _ in dishes}), len({style for _, style in dishes})) >= 7
    assert len(items_to_rate(ITEMS, ~ALL, 8)) == 0
