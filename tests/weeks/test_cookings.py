"""Auto-plan's week as cookings: the wishes that it keeps, and what it says of those that it cannot."""

import datetime as dt

import pytest
from support.households import MONDAY, day
from support.kitchen import energy, make_recipe, set_diet
from support.weeks import auto_plan, cookbook, cookings, entries_of

from mealplanner.weeks.models import Habits
from mealplanner.weeks.totals import week_totals

NEXT_MONDAY = MONDAY + dt.timedelta(days=7)


@pytest.fixture(autouse=True)
def book(owner):
    set_diet(owner, energy(1400, 1700))
    return cookbook()


def wish(user, **habits):
    Habits.objects.update_or_create(user=user, defaults=habits)


def weekday(entry):
    return dt.date.fromisoformat(entry["date"]).weekday()


def test_dinner_is_cooked_in_a_batch_and_is_the_next_days_lunch(owner, api):
    week = auto_plan(api)
    dinners = {entry["id"]: entry for entry in cookings(week, "dinner")}
    lunches = [entry for entry in entries_of(week, "lunch") if entry["cooked_with"] in dinners]
    assert any(weekday(lunch) == weekday(dinners[lunch["cooked_with"]]) + 1 for lunch in lunches)
    assert all(
        entry["pot_servings"] % 2 == 0 for entry in dinners.values() if entry["recipe"]["minutes"] > 15
    )
    assert week["notes"] == []


def test_the_next_week_differs_and_eats_from_the_freezer(api):
    first, second = auto_plan(api), auto_plan(api, NEXT_MONDAY)
    thawed = [entry for entry in entries_of(second) if entry["from_freezer"]]
    assert {entry["cooked_with"] for entry in thawed} & {entry["id"] for entry in cookings(first)}
    assert {entry["title"] for entry in cookings(second, "dinner")} - {e["title"] for e in entries_of(first)}


def test_only_cooking_days_have_a_dish_of_over_ten_minutes(api):
    week = auto_plan(api, cook_days=[2, 6])
    assert {weekday(entry) for entry in cookings(week) if entry["recipe"]["minutes"] > 10} <= {2, 6}
    assert any(entry["recipe"]["minutes"] > 10 for entry in cookings(week))


def test_a_days_minutes_count_all_that_it_cooks(owner, api):
    wish(owner, day_minutes={"0": 27, "3": 12})
    week = auto_plan(api)
    for on, most in ((0, 27), (3, 12)):
        assert sum(entry["recipe"]["minutes"] for entry in cookings(week) if weekday(entry) == on) <= most


def test_a_day_with_too_little_time_is_named(owner, api):
    wish(owner, day_minutes={"0": 3})
    refusal = auto_plan(api, status=422)
    assert refusal["date"] == MONDAY.isoformat()
    assert any("3 minutes" in conflict["description"] for conflict in refusal["conflicts"])


def test_breakfast_can_be_the_same_and_a_meal_left_alone(owner, api):
    wish(owner, same_breakfasts=True, unplanned_meals=["lunch"])
    week = auto_plan(api, compliant=False)
    assert len({entry["title"] for entry in entries_of(week, "breakfast") if entry["recipe"]}) == 1
    assert entries_of(week, "lunch") == []


def test_only_own_recipes_are_planned_for_someone_who_asks(owner, api):
    for name in ("Gran’s goulash", "Our paella"):
        make_recipe(name, owner=owner, minutes=10, nutrition={"energy_kcal": 520})
    wish(owner, own_recipes_only=True)
    week = auto_plan(api, meals=["dinner"], compliant=False)
    assert {entry["title"] for entry in cookings(week)} == {"Gran’s goulash", "Our paella"}


def test_leftover_nights_are_kept_and_the_one_that_cannot_be_is_named(owner, api):
    wish(owner, leftover_days=[0, 2, 3, 5, 6])
    week = auto_plan(api)
    assert [weekday(entry) for entry in cookings(week, "dinner")] in ([0], [0, 1], [0, 4], [0, 1, 4])
    assert week["notes"][0].startswith("Dinner on Monday is cooked afresh")


def test_what_is_near_its_date_is_cooked_before_it(api):
    for key, on in (("leek", 1), ("eggplant", 3)):
        assert api.put(f"/api/v1/kitchen/{key}/", {"grams": 400, "use_by": day(on)}).status_code == 200
    cooked = {entry["title"]: weekday(entry) for entry in reversed(cookings(auto_plan(api)))}
    assert cooked["Leek hotpot"] <= 1
    assert cooked["Aubergine curry"] <= 3


def test_a_budget_is_kept_or_named_as_the_conflict(owner, api):
    auto_plan(api)
    budget = 0.85 * week_totals(owner, MONDAY).cost.amount
    auto_plan(api, another=True, budget=budget)
    assert 0 < week_totals(owner, MONDAY).cost.amount <= budget
    refusal = auto_plan(api, NEXT_MONDAY, status=422, budget=1)
    assert [conflict["type"] for conflict in refusal["conflicts"]] == ["budget"]
