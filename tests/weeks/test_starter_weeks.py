"""Whole weeks on the starter recipes, checked from the API's answer alone."""

import datetime as dt
import random
import re
from collections import Counter
from contextlib import contextmanager

import pytest
from django.db import transaction
from support.households import MONDAY
from support.kitchen import energy, rule, set_diet
from support.weeks import auto_plan, cookings, entries_of

from mealplanner.diets.fitting import PORTIONS
from mealplanner.diets.presets import PRESETS, preset_rules
from mealplanner.measures import VEGAN, VEGETARIAN
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.starter import load_starter

EATERS = [(), VEGETARIAN, VEGAN, {"gluten"}, {"peanut", "tree_nut"}]
DIETS = [
    *((preset, None, ()) for preset in PRESETS),
    *(("energy", kcal, exclude) for kcal in (1400, 1800, 2400) for exclude in EATERS),
    *(("lower_carb", None, exclude) for exclude in (VEGETARIAN, VEGAN)),
]
LIMITS = {"usual": (14, 300, 45, 4), "light": (10, 200, 35, 3)}  # recipes, minutes, things; dinners at least
HOUSEHOLDS = 6


@pytest.fixture
def recipes(db):
    load_starter()
    return Recipe.objects.in_bulk()


@contextmanager
def thrown_away():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def is_whole(number):
    return number == pytest.approx(round(number))


def faults_of(entries, exclude, eaters, recipes):
    by_id, eaten = {entry["id"]: entry for entry in entries}, Counter()
    for entry in entries:
        title, seated = entry["title"], [eater for eater in eaters if entry["meal"] in eater.meals]
        banned = {*exclude, *(allergen for eater in seated for allergen in eater.exclude)}
        if entry["servings"] not in PORTIONS or banned & {*entry["allergens"], *entry["brand_allergens"]}:
            yield f"{title} has a strange portion or something excluded"
        if not entry["recipe"]:
            continue
        recipe, cooking = recipes[entry["recipe"]["id"]], by_id[entry["cooked_with"] or entry["id"]]
        eaten[cooking["id"]] += entry["servings"] + sum(eater.portion for eater in seated)
        if entry["meal"] not in recipe.meals:
            yield f"{title} is no {entry['meal']}"
        age = (dt.date.fromisoformat(entry["date"]) - dt.date.fromisoformat(cooking["date"])).days
        if age > recipe.keeps_days and not (recipe.freezes and entry["from_freezer"]):
            yield f"{title} is eaten after {age} days"
    for pk, servings in eaten.items():
        recipe, made = recipes[by_id[pk]["recipe"]["id"]], by_id[pk]["pot_servings"]
        share = made / recipe.servings
        eggs = [int(found[1]) for line in recipe.lines if (found := re.match(r"(\d+) (\w+ )?eggs?\b", line))]
        if made < servings - 1e-6 or (recipe.minutes > 15 and not is_whole(2 * share)):
            yield f"{recipe.title} is made for {made}, and {servings} are eaten"
        if not all(is_whole(count * share) for count in eggs):
            yield f"{recipe.title} takes part of an egg"


@pytest.mark.many_cases
def test_every_preset_and_way_of_eating_gets_seven_good_days_for_little_work(owner, api, recipes, capfd):
    for number, (preset, kcal, exclude) in enumerate(DIETS):
        effort = list(LIMITS)[number % 2]
        with thrown_away():
            set_diet(owner, *preset_rules(preset, kcal), exclude=exclude)
            week = auto_plan(api, effort=effort)
            bought = api.get("/api/v1/shopping-list/", {"from": MONDAY, "to": week["days"][-1]["date"]})
        case, dishes = (preset, kcal, exclude, effort), [each for each in entries_of(week) if each["recipe"]]
        assert list(faults_of(entries_of(week), exclude, (), recipes)) == [], case
        assert len({(each["date"], each["meal"]) for each in dishes}) == 28, case
        dinners = {each["recipe"]["id"] for each in dishes if each["meal"] == "dinner"}
        most_recipes, most_minutes, most_things, least_dinners = LIMITS[effort]
        assert len({each["title"] for each in dishes}) <= most_recipes, case
        assert sum(each["recipe"]["minutes"] for each in cookings(week)) <= most_minutes, case
        assert 0 < len(bought.json()["items"]) <= most_things, case
        assert sum(recipes[pk].course != "side" for pk in dinners) >= least_dinners, case
    assert capfd.readouterr().out == ""


@pytest.mark.many_cases
def test_any_households_fortnight_complies_keeps_and_can_be_cooked(owner, api, recipes):
    for seed in range(HOUSEHOLDS):
        chance = random.Random(seed)
        exclude, effort = chance.choice(EATERS[:2] + EATERS[3:]), ("light", "usual", "varied")[seed % 3]
        with thrown_away():
            set_diet(owner, *preset_rules("energy", chance.randrange(1400, 2500, 100)), exclude=exclude)
            eaters = [
                owner.eaters.create(
                    name=f"Eater {number}",
                    portion=chance.choice([0.25, 0.5, 0.75, 1, 1.5]),
                    meals=chance.sample(MEALS, chance.randint(1, 4)),
                    exclude=chance.sample(["egg", "milk", "fish", "sesame", "peanut"], chance.randint(0, 2)),
                )
                for number in range(chance.randint(0, 3))
            ]
            auto_plan(api, effort=effort, cook_days=chance.choice([[], [], [0, 3, 6]]))
            swapped = MONDAY + dt.timedelta(days=chance.randrange(7))
            auto_plan(api, effort=effort, swap=True, days=[swapped], meals=["dinner"])
            second = auto_plan(api, MONDAY + dt.timedelta(days=7), effort=effort)
            first = api.get(f"/api/v1/weeks/{MONDAY}/").json()
        assert list(faults_of(entries_of(first) + entries_of(second), exclude, eaters, recipes)) == [], seed


@pytest.mark.many_cases
def test_a_dietitians_sheet_gets_seven_good_days(owner, api, recipes):
    by_meal = [rule("carbohydrate_g", max=60, meal=meal) for meal in MEALS]
    minerals = rule("sodium_mg", max=1500), rule("potassium_mg", 3400), rule("calcium_mg", 1000)
    sheets = [
        ([energy(1750, 1850), *by_meal, *minerals], ()),
        ([energy(2750, 2850), rule("protein_g", 140), rule("iron_mg", 18)], VEGAN),
        ([energy(1900, 2100), rule("vitamin_b12_ug", 2.4), rule("iron_mg", 18, 45)], VEGAN),
        ([energy(1900, 2100), rule("potassium_mg", max=2500), rule("phosphorus_mg", max=1000)], ()),
    ]
    for rules, exclude in sheets:
        with thrown_away():
            set_diet(owner, *rules, exclude=exclude)
            week = auto_plan(api, effort="usual")
        assert (list(faults_of(entries_of(week), exclude, (), recipes)), week["notes"]) == ([], []), rules
