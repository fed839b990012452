import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains
from support.kitchen import make_recipe, set_diet
from support.people import make_user

from mealplanner.diets.store import current_version
from mealplanner.onboarding.sampler import recipes_to_rate
from mealplanner.recipes.starter import load_starter

ANSWERS = {
    "preset": "energy",
    "units": "metric",
    "energy_unit": "kcal",
    "goal": "keep",
    "sex": "female",
    "activity": "light",
}


@pytest.fixture
def newcomer(db):
    return make_user("newcomer", onboarded_at=None)


@pytest.fixture
def post(newcomer, client_for):
    def post_(step, data):
        response = client_for(newcomer).post(reverse(f"onboarding:{step}"), data)
        newcomer.refresh_from_db()
        return response

    return post_


@pytest.mark.parametrize(
    ("answers", "kcal"),
    [
        ({}, 2000),
        ({"age": 40, "height_cm": 165, "weight_kg": 70}, 1880),
        ({"units": "us", "age": 40, "height_ft": 5, "height_in": 5, "weight_lb": 154, "height_cm": 1}, 1880),
        ({"energy_unit": "kJ", "energy": 6276}, 1500),
    ],
)
def test_the_target_is_worked_out_in_any_units(newcomer, post, answers, kcal):
    post("start", ANSWERS | answers)
    rule = current_version(newcomer).diet.rules[0]
    assert (rule.min, rule.max) == (kcal - 100, kcal + 100)
    assert newcomer.energy_unit == (ANSWERS | answers)["energy_unit"]


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"energy": 800}, "from 1,200"),
        ({"age": 12}, "adults"),
        ({"age": 40}, "Needed"),
        ({"preset": "x"}, "valid"),
    ],
)
def test_answers_that_give_no_safe_target_are_refused(newcomer, post, answers, cause):
    assertContains(post("start", ANSWERS | answers), cause)
    assert current_version(newcomer).pk is None


def test_the_notice_is_given_once(newcomer, client_for):
    steps = [reverse(f"onboarding:{step}") for step in ("start", "avoid", "cooking", "taste")]
    assert [client_for(newcomer).get(step).text.count("not medical advice") for step in steps] == [1, 0, 0, 0]


@pytest.mark.parametrize("zone", ["Mars/Olympus", "Europe", ""])
def test_an_unknown_time_zone_is_refused(newcomer, post, zone):
    assert post("cooking", {"time_zone": zone}).status_code == 200
    assert (newcomer.time_zone, newcomer.onboarded_at) == ("UTC", None)


def test_skipping_still_takes_the_time_zone(newcomer, post):
    post("finish", {"time_zone": "Australia/Sydney"})
    assert newcomer.time_zone == "Australia/Sydney"
    assert newcomer.onboarded_at


def test_a_dozen_varied_recipes_respect_exclusions_dislikes_and_privacy(newcomer, stranger):
    load_starter()
    make_recipe(owner=stranger)
    set_diet(newcomer, exclude=["milk"], dislikes=["garlic"])
    recipes = recipes_to_rate(newcomer)
    assert len(set(recipes)) == 12
    assert len({recipe.main_ingredient for recipe in recipes}) >= 8
    assert not any("milk" in each.allergens or "garlic" in each.features or each.owner for each in recipes)
