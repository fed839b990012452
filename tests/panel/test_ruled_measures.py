"""What the planner shows of the measures that a person has rules for."""

import pytest
from support.kitchen import energy, make_recipe, rule, set_diet
from support.pages import words

from mealplanner.measures import COOKING_LOSSES
from mealplanner.plans import entries
from mealplanner.plans.days import load_day
from mealplanner.web.templatetags.ui import format_amount


@pytest.fixture
def page(owner, client_for):
    return lambda: words(client_for(owner).get("/", {"meal": "dinner"}).text)


def have_for_lunch(owner, *lines, **nutrition):
    lunch = make_recipe("Lunch", lines or ["100 g rice"], course="lunch", nutrition=nutrition)
    entries.add_recipe(owner, owner.today(), "lunch", lunch, 1)


@pytest.mark.parametrize(
    ("amount", "measure", "shown"),
    [
        (0.384, "vitamin_b12_ug", "0.38 µg"),
        (17.64, "iron_mg", "17.6 mg"),
        (3400.4, "potassium_mg", "3,400 mg"),
        (412.3, "folate_ug", "412 µg"),
    ],
)
def test_small_amounts_keep_their_decimals(owner, amount, measure, shown):
    assert words(format_amount(amount, measure, owner)) == shown


def test_a_card_shows_the_portions_amounts_for_the_rules_of_that_meal(owner, page):
    make_recipe("Dal", nutrition={"energy_kcal": 300, "iron_mg": 3.2, "carbohydrate_g": 20, "fat_g": 7})
    for_meals = rule("carbohydrate_g", max=60, meal="dinner"), rule("fat_g", max=20, meal="lunch")
    set_diet(owner, energy(590, 610, "meal", "dinner"), rule("iron_mg", 18), *for_meals)
    assert "Dal 2 servings 600 kcal Iron 6.4 mg Carbohydrate 40 g" in page()
    assert "Fat 14 g" not in page()
    assert COOKING_LOSSES in page()


@pytest.mark.parametrize(
    ("bounds", "verdict"),
    [({"min": 50}, "Target reached"), ({"min": 200}, "mg to go"), ({"max": 200}, "May be over")],
)
def test_a_meter_says_at_least_where_brands_differ(owner, page, bounds, verdict):
    set_diet(owner, rule("calcium_mg", **bounds))
    have_for_lunch(owner, "250 g soy milk")
    assert f"{verdict} at least 6" in page()  # unfortified; some brands have five times that


def test_a_meal_out_leaves_suggestions_and_shows_no_zero(owner, page):
    make_recipe("Dal", nutrition={"energy_kcal": 500, "sodium_mg": 300})
    set_diet(owner, energy(max=1800), rule("sodium_mg", max=1500))
    entries.add_calories(owner, owner.today(), "lunch", 700)
    assert "Sodium Total unknown Aim: up to 1,500" in page()
    assert "no figure for sodium" in page()
    assert "Sodium 300 mg" in page()
    assert COOKING_LOSSES not in page()


def test_reference_meters_are_optional_and_never_judge_the_day(owner, page):
    set_diet(owner, energy(400, 600))
    have_for_lunch(owner, energy_kcal=500, iron_mg=9, sodium_mg=3000)
    assert "Reference intakes" not in page()
    set_diet(owner, energy(400, 600), reference_group="female:31-50")
    for expected in ("Iron 9 mg to go 9 of 18+", "700 mg over", "National Academies", "Within your diet"):
        assert expected in page()
    assert load_day(owner, owner.today()).compliant is True
