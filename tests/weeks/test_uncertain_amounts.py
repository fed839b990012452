"""Auto-plan where an amount is known only as a range, or not at all."""

import pytest
from support.kitchen import energy, rule, set_diet
from support.pages import words
from support.weeks import DATES, MONDAY, auto_plan, dish, put, titles

from mealplanner.plans import entries
from mealplanner.plans.days import load_day

SOY = ["800 g soy milk"]  # about 200 mg of calcium, or 1,000 mg if it is fortified


def stock_with(**nutrition):
    """A day of these has 1,500 kcal."""
    for course, kcal in {"breakfast": 350, "lunch": 450, "dinner": 550, "snack": 150}.items():
        dish(course, course, kcal, **nutrition)


def plan_monday(api, status=200):
    return auto_plan(api, MONDAY, status, compliant=False, days=[MONDAY])


@pytest.mark.parametrize("bounds", [{"min": 440}, {"max": 460}, {"min": 440, "max": 460}])
def test_a_range_counts_at_its_safe_end(owner, api, bounds):
    set_diet(owner, rule("calcium_mg", **bounds, meal="dinner"), energy(500, 600, "meal", "dinner"))
    dish("Toast", "breakfast", 350)
    dish("Soup", "lunch", 450, calcium_mg=0)
    dish("Soy stew", "dinner", 550, SOY)
    refusal = auto_plan(api, MONDAY, 422, days=[MONDAY], meals=["dinner"])
    named = [each for each in refusal["conflicts"] if each["measure"] == "calcium_mg"]
    assert [{side: each[side] for side in bounds} for each in named] == [bounds]

    dish("Cheese pie", "dinner", 550, calcium_mg=450)
    auto_plan(api, MONDAY, compliant=False, days=[MONDAY], meals=["dinner"])
    assert titles(owner) == ["Cheese pie"]
    assert load_day(owner, MONDAY).compliant is True


def test_a_meal_out_is_left_its_share_of_each_rule_and_the_note_says_what_is_unknown(owner, api):
    stock_with(sodium_mg=250, iron_mg=4)
    dish("Salty lunch", "lunch", 450, sodium_mg=900, iron_mg=9)
    by_meal = rule("carbohydrate_g", 30, 60, "dinner")
    set_diet(owner, energy(1600, 1700), rule("sodium_mg", max=1500), rule("iron_mg", 18), by_meal)
    entries.add_calories(owner, MONDAY, "dinner", 700)
    answer = plan_monday(api)
    day = load_day(owner, MONDAY)
    assert 1600 <= day.totals["energy_kcal"] <= 1700
    assert day.totals.at_least("sodium_mg") <= 1500 * 950 / 1650
    assert day.totals.at_least("iron_mg") >= 18 * 950 / 1650
    assert day.compliant is None
    assert answer["notes"] == [
        "Something on Monday has no figure for sodium per day, iron per day and carbohydrate at dinner, "
        "so that day is not known to keep to your diet."
    ]


def test_a_minimum_that_the_meal_out_may_meet_refuses_nothing_but_a_broken_maximum_does(owner, api):
    stock_with(sodium_mg=250, iron_mg=0)
    entries.add_calories(owner, MONDAY, "dinner", 700)
    set_diet(owner, energy(1600, 1700), rule("sodium_mg", max=100))
    plan_monday(api, 422)
    set_diet(owner, energy(1600, 1700), rule("iron_mg", 40))
    plan_monday(api)
    assert {"breakfast", "lunch"} <= set(titles(owner))


def test_the_week_shows_each_days_and_meals_ruled_amounts(owner, client_for):
    set_diet(owner, rule("potassium_mg", 3400), rule("carbohydrate_g", max=60, meal="lunch"))
    lunch = dish("Dal", "lunch", 450, potassium_mg=900, carbohydrate_g=52)
    put(owner, 0, "lunch", lunch, 0.5)
    put(owner, 1, "lunch", lunch)
    entries.add_calories(owner, DATES[1], "dinner", 700)
    page = words(client_for(owner).get(f"/week/{MONDAY}/").text)
    for expected in (
        "Carbohydrate 26 g",
        "Potassium 450 mg",
        "Potassium at least 900 mg",
        "Meal out 700 kcal",
    ):
        assert expected in page
