import pytest
from support.kitchen import energy, make_recipe, set_diet
from support.weeks import AUTOPLAN, DATES, dish, plan_of, put, stock, titles

from mealplanner.plans import entries
from mealplanner.plans.models import Entry
from mealplanner.weeks import changes
from mealplanner.weeks.models import Habits
from mealplanner.weeks.planning import autoplan
from recommender import feedback
from recommender.models import Event, Feedback


def plan(api, status=200, **body):
    response = api.post(AUTOPLAN, body)
    assert response.status_code == status, response.json()
    return response.json()


def all_compliant(answer):
    return [day["compliant"] for day in answer["days"]] == [True] * 7


def named(answer):
    return {conflict.get("measure", conflict["type"]) for conflict in answer["conflicts"]}


def test_an_empty_body_fills_the_week_and_asking_again_adds_nothing(kitchen, owner, api):
    answer = api.generic("POST", AUTOPLAN).json()
    assert all_compliant(answer)
    assert len(answer["added"]) == len(plan_of(owner)) == 28
    assert plan(api)["added"] == []


def test_what_is_planned_stays_and_is_not_dinner_again(kitchen, owner, api):
    feedback.rate(owner.pk, kitchen["dinner 0"].pk, 5)
    put(owner, 4, "dinner", kitchen["dinner 0"], 1.5)
    assert all_compliant(plan(api, effort="varied"))
    assert plan_of(owner, title="dinner 0") == [(DATES[4], "dinner", "dinner 0", 1.5)]
    assert len(set(titles(owner, meal="dinner"))) == 7


def test_the_best_liked_come_first_and_the_unwelcome_never(kitchen, owner, stranger, api):
    for n in range(10):
        feedback.rate(owner.pk, kitchen[f"dinner {n}"].pk, 5 if n >= 3 else 3)
    feedback.rate(owner.pk, kitchen["lunch 0"].pk, 1)
    feedback.record(owner.pk, kitchen["breakfast 0"].pk, "dismiss")
    dish("Mushroom toast", "breakfast", 370, ["100 g mushrooms"])
    make_recipe("Secret", course="breakfast", nutrition={"energy_kcal": 370}, owner=stranger)
    set_diet(owner, energy(1400, 1600), dislikes=["mushrooms"])
    plan(api, effort="varied", meals=["dinner"])
    plan(api, effort="varied")
    assert sorted(titles(owner, meal="dinner")) == [f"dinner {n}" for n in range(3, 10)]
    assert not {"lunch 0", "breakfast 0", "Mushroom toast", "Secret"} & set(titles(owner))


def test_conflicting_rules_are_named_and_nothing_changes(owner, api):
    for n in range(7):
        for course in ("breakfast", "lunch", "dinner"):
            dish(f"{course} {n}", course, 500, protein_g=30, sodium_mg=100)
    protein, salt = {"measure": "protein_g", "min": 170}, {"measure": "sodium_mg", "max": 2000}
    set_diet(owner, energy(max=1200), salt, protein)
    answer = plan(api, 422)
    assert named(answer) == {"energy_kcal", "protein_g"}
    assert answer["proven"]
    assert all(day["entries"] and day["entries"][0]["id"] is None for day in answer["nearest"]["days"])
    assert not Entry.objects.exists()


def test_one_impossible_day_leaves_the_other_days_empty_too(kitchen, owner, api):
    put(owner, 5, "dinner", kitchen["dinner 0"], 4)
    answer = plan(api, 422)
    assert (answer["date"], named(answer)) == (str(DATES[5]), {"energy_kcal"})
    assert len(plan_of(owner)) == 1
    days = plan(api, accept_nearest=True)["days"]
    assert [day["compliant"] for day in days] == [True] * 5 + [False, True]


def test_too_few_dinners_is_a_conflict(owner, api):
    stock(dinners=6)
    assert named(plan(api, 422, effort="varied")) == {"different_dinners"}
    assert all_compliant(plan(api))


def test_with_no_recipes_the_missing_meal_is_named(owner, api):
    assert "There is no recipe for" in plan(api, 422)["detail"]


def test_even_the_nearest_plan_holds_nothing_excluded_or_unknown(kitchen, owner, api):
    dish("Peanut feast", "dinner", 3000, ["500 g peanuts"])
    dish("Mystery feast", "dinner", 3000, ["500 g xyzzy"])
    set_diet(owner, energy(min=9000), exclude=["peanut", "milk"])
    days = plan(api, accept_nearest=True)["days"]
    held = [entry["allergens"] for day in days for entry in day["entries"]]
    assert len(held) >= 21
    assert all(allergens is not None and not {"peanut", "milk"} & set(allergens) for allergens in held)


def test_an_unknown_amount_never_fits_a_maximum(kitchen, owner, api):
    vague = dish("Vague stew", "dinner", 520, ["1 kg xyzzy"])
    feedback.rate(owner.pk, vague.pk, 5)
    set_diet(owner, {"measure": "sodium_mg", "per": "week", "max": 99_000})
    plan(api)
    assert "Vague stew" not in titles(owner)


def test_a_shared_meal_respects_the_housemates_exclusions(kitchen, owner, housemate, api):
    for course, kcal in (("dinner", 520), ("breakfast", 370)):
        feedback.rate(owner.pk, dish(f"Peanut {course}", course, kcal, ["50 g peanuts"]).pk, 5)
    set_diet(housemate, exclude=["peanut"])
    plan(api)
    assert "Peanut breakfast" in titles(owner)
    assert "Peanut dinner" not in titles(owner, meal="dinner")


def test_a_side_or_a_plain_food_only_ever_joins_a_dish(kitchen, owner, api):
    feedback.rate(owner.pk, dish("Slaw", "side", 500).pk, 5)
    set_diet(owner, energy(1400, 1700), {"measure": "fruit_units", "min": 1})
    answer = plan(api)
    assert all_compliant(answer)
    for day in answer["days"]:
        assert any(entry["food"] for entry in day["entries"])
        mains = {entry["meal"] for entry in day["entries"] if entry["title"] in kitchen}
        assert mains >= {"breakfast", "lunch", "dinner"}


def test_a_helping_that_is_stored_as_a_hair_under_a_minimum_is_not_trusted(owner, api):
    for course in ("breakfast", "lunch", "dinner"):
        dish(f"Plain {course}", course, 500, ["200 g chicken breast"])
    set_diet(owner, {"measure": "bread_units", "min": 1})
    assert plan(api, days=[DATES[0]])["days"][0]["compliant"]


def test_weekly_rules_hold(kitchen, owner, api):
    set_diet(owner, energy(1000, 2500), energy(12_000, 12_200, per="week"))
    assert 12_000 <= sum(day["totals"]["energy_kcal"] for day in plan(api)["days"]) <= 12_200


def test_a_weekday_keeps_to_its_cooking_time(kitchen, owner, api):
    for course, kcal in (("breakfast", 370), ("lunch", 480), ("dinner", 600)):
        dish(f"Quick {course}", course, kcal, minutes=15)
    Habits.objects.create(user=owner, max_minutes={"3": 15})
    plan(api, days=[DATES[3]])
    assert titles(owner, day=DATES[3]) == ["Quick breakfast", "Quick dinner", "Quick lunch"]


def test_recipes_past_the_persons_own_limits_are_avoided(kitchen, owner, api):
    feedback.rate(owner.pk, dish("Slow roast", "dinner", 520, minutes=240).pk, 5)
    set_diet(owner, energy(1400, 1600), max_minutes=60)
    plan(api)
    assert "Slow roast" not in titles(owner)


@pytest.mark.parametrize(("stars", "bounds"), [(3, {"min": 4, "max": None}), (5, {"min": None, "max": 2})])
def test_a_frequency_outweighs_liking(stars, bounds, kitchen, owner, api):
    for recipe in kitchen.values():
        feedback.rate(owner.pk, recipe.pk, 8 - stars)
    for n in range(4):
        feedback.rate(owner.pk, dish(f"Cod {n}", "dinner", 520, ["200 g cod"]).pk, stars)
    Habits.objects.create(user=owner, frequencies=[{"kind": "fish", **bounds}])
    plan(api)
    assert len(titles(owner, title__startswith="Cod")) == (bounds["min"] or bounds["max"])


def test_a_frequency_that_no_recipe_can_meet_is_named(kitchen, owner, api):
    Habits.objects.create(user=owner, frequencies=[{"kind": "fish", "min": 2, "max": None}])
    assert [each["description"] for each in plan(api, 422)["conflicts"]] == ["Fish: at least 2 meals a week"]


def test_a_leftover_night_eats_from_yesterdays_pot(kitchen, owner, api):
    Habits.objects.create(user=owner, leftover_days=[1, 4])
    cooked = put(owner, 3, "dinner", kitchen["dinner 0"])
    plan(api)
    monday, tuesday, _, _, friday, *_ = Entry.objects.filter(meal="dinner").order_by("day")
    assert (tuesday.cooked_with, tuesday.recipe, friday.cooked_with) == (monday, monday.recipe, cooked)


def test_the_rest_of_a_pack_that_is_bought_anyway_settles_a_tie(owner, api, monkeypatch):
    monkeypatch.setattr("mealplanner.weeks.planning.available_dishes._CHANCE", 0)
    monkeypatch.setattr(
        "mealplanner.weeks.planning.available_dishes.liking", lambda history: history.catalogue.ids * 0 + 0.5
    )
    for herb in ("dill", "basil", "mint"):
        dish(f"{herb} toast", "breakfast", 500, [f"20 g fresh {herb}"])
    put(owner, 3, "dinner", dish("Pesto", "dinner", 500, ["5 g fresh basil"]))
    plan(api, days=[DATES[0]], meals=["breakfast"])
    assert titles(owner, meal="breakfast") == ["basil toast"]


def test_one_meal_leaves_room_for_the_rest_of_its_day(kitchen, owner, api):
    feedback.rate(owner.pk, dish("Huge fry-up", "breakfast", 2600).pk, 5)
    plan(api, days=[DATES[2]], meals=["breakfast"])
    assert [meal for _, meal, _, _ in plan_of(owner)] == ["breakfast"]
    assert plan(api, days=[DATES[2]])["days"][2]["compliant"]


def test_try_another_differs_complies_and_keeps_what_was_touched(on_monday, kitchen, owner, api):
    plan(api)
    eaten = entries.set_status(Entry.objects.get(day=DATES[0], meal="dinner"), "eaten")
    first = plan_of(owner)
    assert all_compliant(plan(api, another=True))
    assert plan_of(owner) != first
    assert Entry.objects.of(owner.pk).get(day=DATES[0], meal="dinner") == eaten


def test_a_swap_changes_one_meal_and_keeps_the_day_compliant(kitchen, owner, api):
    plan(api)
    before = plan_of(owner)
    assert all_compliant(plan(api, days=[DATES[1]], meals=["lunch"], swap=True))
    ((day, meal, gone, _),) = set(before) - set(plan_of(owner))
    assert (day, meal) == (DATES[1], "lunch")
    assert gone not in titles(owner, day=day)


def test_a_weekly_rule_that_is_missed_already_does_not_block_a_swap(kitchen, owner, api):
    plan(api)
    Habits.objects.create(user=owner, frequencies=[{"kind": "fish", "min": 2, "max": None}])
    assert plan(api, days=[DATES[1]], meals=["lunch"], swap=True)["added"]


def test_what_auto_plan_picks_is_no_sign_of_liking_until_it_is_eaten(kitchen, owner, api):
    plan(api)
    assert not Feedback.objects.exists()
    assert not Event.objects.exists()
    eaten = entries.set_status(Entry.objects.first(), "eaten")
    assert list(Feedback.objects.values_list("item_id", "value")) == [(eaten.recipe_id, 4.5)]


def test_a_plan_that_fails_the_check_is_never_stored(kitchen, owner, api, monkeypatch):
    solve = autoplan.find_plan
    monkeypatch.setattr(autoplan, "find_plan", lambda *given: solve(*given)[2:])
    plan(api, 400)
    assert not Entry.objects.exists()


def test_a_meal_planned_while_the_solver_runs_is_not_filled_twice(kitchen, owner, api, monkeypatch):
    def interrupted(*given, solve=autoplan.find_plan):
        if not Entry.objects.exists():
            put(owner, 0, "lunch", kitchen["lunch 1"])
        return solve(*given)

    monkeypatch.setattr(autoplan, "find_plan", interrupted)
    assert all_compliant(plan(api))
    assert titles(owner, day=DATES[0], meal="lunch") == ["lunch 1"]


def test_a_failure_halfway_through_storing_stores_nothing(kitchen, owner, api, monkeypatch):
    monkeypatch.setattr(changes.entries, "MAX_ENTRIES_A_DAY", 3)
    plan(api, 400)
    assert not Entry.objects.exists()


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/api/v1/weeks/2031-03-11/autoplan/", {}, "Monday is 2031-03-10"),
        (AUTOPLAN, {"days": ["2031-03-17"]}, "not in the week"),
        (AUTOPLAN, {"meals": ["tea"]}, "tea"),
        (AUTOPLAN, {"swap": True}, "nothing to swap"),
        (AUTOPLAN, [1], "dictionary"),
    ],
)
def test_bad_requests_name_their_cause(path, body, cause, api):
    response = api.post(path, body)
    assert response.status_code == 400
    assert cause in response.content.decode()
