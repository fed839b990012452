from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support.made_up_dishes import MAINS, NOW, STYLES, catalogue, crowd_of, items_of, person
from support.reference import DAY, profile_of, random_dataset

from recommender.algorithms.blend.learning import FIXED, _examples
from recommender.algorithms.blend.signals import ROW
from recommender.algorithms.data import Dataset, Interactions
from recommender.algorithms.history import joined
from recommender.algorithms.live import LiveModel, describe
from recommender.algorithms.registry import create
from recommender.algorithms.styles import Method, Region, styles_of
from recommender.algorithms.timeline import Timeline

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
    assert all(learned.weights[name] == shipped.weights[name] for name in FIXED)
    assert min(learned.weights.values()) >= 0


def test_a_tiny_install_keeps_the_shipped_weights():
    assert fitted(DATA.interactions).weights == fitted(DATA.interactions, "blend:examples=0").weights


def test_a_model_saved_with_other_signals_still_loads():
    state = fitted(DATA.interactions).state() | {"signals": np.array(["gone"]), "weights": np.ones(1)}
    assert list(create("blend").restore(state, DATA.items).weights) == list(ROW)
    assert create("blend:without=trend").restore(state, DATA.items).weights["week"] == 0


def test_without_features_or_dates_it_still_follows_the_crowd():
    rows = Interactions(np.arange(9), np.array([2] * 6 + [1] * 3), np.full(9, 5.0))
    dataset = Dataset(np.arange(10), random_dataset(0, items=4, features=0).items, rows)
    assert_array_equal(np.argsort(-create("blend").fit(dataset).score(profile_of(dataset, 9)))[:2], [2, 1])


def test_stars_follow_the_persons_ratings():
    profile = person(ITEMS, {"salmon bake": 5, "salmon stew": 5, "beef pie": 1, "beef soup": 1})
    stars = dict(zip(ITEMS.titles, create("blend").fit(crowd_of(ITEMS, [])).predict(profile), strict=True))
    assert stars["salmon salad"] > 3.3 > stars["tofu salad"] > 2.7 > stars["beef salad"]


def alone(items):
    return create("blend").fit(crowd_of(items, []))


def signal(model, profile, name):
    return model.weigh(profile)[0].values[ROW[name]]


@pytest.mark.parametrize(("key", "name"), [("minutes", "effort"), ("energy_kcal", "nutrition")])
def test_a_measure_near_the_persons_own_counts_for_a_dish_and_an_unknown_one_not_at_all(key, name):
    items = items_of({f"dish {number}": ["rice"] for number in range(9)})
    items = replace(items, measures={key: np.array([10, 12, 15, 11, np.nan, 400, 500, 600, 450])})
    liked = {f"dish {number}": 5 for number in range(3)}
    near, unknown, far = signal(alone(items), person(items, liked), name)[3:6]
    assert near > 0.1 > unknown == pytest.approx(0, abs=1e-6)
    assert far < -0.1
    assert_allclose(signal(alone(items), person(items, {"dish 4": 5}), name), 0, atol=1e-6)


def test_a_style_comes_from_tags_then_the_title_then_the_ingredients():
    dishes = {"Slow-cooker Thai roast": ["feta"], "Thai soup": [], "Bowl": ["crumbled feta"], "Toast": []}
    items = replace(items_of(dishes), tags=[(), ("easy", "mexican", "oven"), (), ()])
    regions, methods = styles_of(items).tolist()
    assert regions == [Region.EAST_ASIAN, Region.LATIN, Region.MEDITERRANEAN, Region.NONE]
    assert methods == [Method.SLOW_COOKED, Method.OVEN_COOKED, Method.NONE, Method.NONE]


def test_a_liked_cuisine_lifts_a_dish_and_is_named():
    items = items_of({f"dish {number}": [f"food {number}"] for number in range(60)})
    items = replace(items, tags=[("korean" if number % 2 else "thai",) for number in range(8)] + [()] * 52)
    profile = person(items, {f"dish {number}": 5 for number in (0, 2, 4, 6)})
    picks = LiveModel.train("blend+plain", crowd_of(items, [])).rank(profile, np.arange(60) % 2 == 1, 6)
    assert {pick.item for pick in picks[:4]} == {1, 3, 5, 7}
    reasons = [describe(pick.reason, items) for pick in picks]
    assert [reason == "You often choose East Asian dishes" for reason in reasons] == [True] * 4 + [False] * 2


def test_ingredients_match_by_their_words():
    lines = ["2 smoked haddock fillets", "haddock, skinned", "1 lamb shank", "lamb (diced)"]
    items = items_of({str(number): [line] for number, line in enumerate(lines)})
    scores = alone(items).score(person(items, {"0": 5}))
    assert scores[1] > scores[3] + 0.05


def test_what_the_crowd_likes_carries_over_to_unrated_dishes():
    liked = {f"{main} curry": 5 for main in list(MAINS)[:6]}
    model, newcomer = LiveModel.train("blend+plain", crowd_of(ITEMS, [liked] * 60)), person(ITEMS, {})
    unrated = np.array([title not in liked for title in ITEMS.titles])
    best = [ITEMS.titles[item] for item in np.argsort(-model.algorithm.score(newcomer))[:10]]
    assert set(best[:6]) == set(liked)
    assert all(title.endswith("curry") for title in best[6:])
    assert model.rank(newcomer, unrated, 1)[0].reason.kind == "carried"


def test_a_large_catalogue_follows_an_edit_and_an_addition():
    copies = {f"{m} {s} {n}": [*MAINS[m], *STYLES[s]] for m in MAINS for s in STYLES for n in range(13)}
    model = alone(items_of(copies))
    items = items_of(copies | {"cod soup 3": copies["egg curry 0"], "egg curry 13": copies["egg curry 0"]})
    edited, twin = items.titles.index("cod soup 3"), items.titles.index("egg curry 5")
    items.titles[edited] = "egg curry 14"
    model.set_items(items)
    scores = model.score(person(items, {"egg curry 0": 5, "tofu curry 0": 5}))
    assert_allclose(scores[[edited, -1]], scores[twin], atol=1e-5)


def test_weights_are_learned_from_established_dishes_where_there_are_enough():
    rows = random_dataset(0, users=150, items=500, density=0.1).interactions
    examples = list(_examples(rows, 200, np.random.default_rng(0)))
    assert len(examples) == 200
    for profile, target, _ in examples:
        assert np.count_nonzero((rows.items == target) & (rows.values >= 3) & (rows.times <= profile.now)) > 5


def test_two_extensions_of_one_timeline_stay_apart():
    def event(item, day):
        return Interactions(np.array([0]), np.array([item]), np.array([5.0]), np.array([day * DAY]))

    stem = Timeline(event(0, 1), (7,)).extended(event(1, 3))
    branches = [stem.extended(event(2, 2)), stem.extended(event(3, 4)), stem.extended(event(4, 4))]
    assert [one.events.items.tolist() for one in (stem, *branches)] == [
        [0, 1],
        [0, 2, 1],
        [0, 1, 3],
        [0, 1, 4],
    ]
    stem = branches[1]
    first, second = stem.extended(event(5, 5)), stem.extended(event(6, 5))
    assert (first.events.items[-1], second.events.items[-1]) == (5, 6)


def test_popularity_still_tells_dishes_apart_on_a_site_that_has_gone_quiet():
    items = catalogue()
    people = [{"beef pie": 5} | ({"cod stew": 5} if number < 4 else {}) for number in range(12)]

    def lead(days_ago):
        reading, _ = create("blend").fit(crowd_of(items, people, days_ago)).weigh(person(items, {}))
        year = reading.values[ROW["year"]]
        return year[items.titles.index("beef pie")] - year[items.titles.index("cod stew")]

    assert lead(5000) > lead(30) / 2 > 0


def test_a_long_timeline_answers_for_any_moment_in_any_order():
    chance = np.random.default_rng(0)
    items, times = chance.integers(0, 9, 9000), np.sort(chance.uniform(0, 400 * DAY, 9000))
    events = Interactions(np.zeros(9000, np.int64), items, np.full(9000, 5.0), times)
    timeline = Timeline(events.take(slice(8990)), (30,)).extended(events.take(slice(8990, None)))
    for now in np.array([401, 20, 150, 390, 95, 300]) * DAY:
        expected = np.bincount(items, np.exp((times - now) / (30 * DAY)) * (times < now))
        assert_allclose(timeline.by_everyone(now, 9, now)[0], expected)
