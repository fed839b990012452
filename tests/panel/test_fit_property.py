"""Random diets, plans and catalogues, judged by plain loops that share no code with the panel."""

import datetime as dt
import random

import pytest
from support.kitchen import make_recipe, set_diet

from mealplanner.plans import entries
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import update_recipes
from recommender import feedback
from recommender.algorithms import registry
from recommender.live_algorithm import set_live_spec
from recommender.training import retrain

DAY = dt.date(2031, 3, 12)
MEALS = ["breakfast", "lunch", "dinner", "snack"]
SUITS = {"breakfast": {"breakfast"}, "lunch": {"lunch", "dinner"}, "dinner": {"dinner"}, "snack": {"snack"}}
SIZES = {"energy_kcal": 600, "sodium_mg": 800, "sugar_g": 20, "fibre_g": 10}
# Without amounts, the lines leave unknown whatever is not published.
ALLERGENS = {"rice": set(), "peanuts": {"peanut"}, "milk": {"milk"}, "salmon": {"fish"}, "zxqv": None}


def random_catalogue(chance, owner, stranger):
    recipes = []
    for number in range(chance.randint(5, 45)):
        lines = ["rice", *chance.choices(list(ALLERGENS), weights=[4, 2, 2, 2, 1], k=2)]
        nutrition = {
            measure: chance.choice([0, size / 2, size, round(chance.uniform(0, 2 * size), 2)])
            for measure, size in SIZES.items()
            if chance.random() > 0.08
        }
        author = chance.choice([None] * 6 + [owner, stranger])
        recipe = make_recipe(
            f"Dish {number}", lines, course=chance.choice(MEALS), nutrition=nutrition, owner=author
        )
        recipes.append(recipe)
    return recipes


def random_rules(chance):
    rules = []
    for _ in range(chance.randint(0, 4)):
        measure, per = chance.choice(list(SIZES)), chance.choice(["meal", "day", "day", "week"])
        top = SIZES[measure] * chance.choice([0, 0.5, 1, 1.5, 2, 3]) * {"meal": 1, "day": 2, "week": 4}[per]
        bounds = chance.choice([{"max": top}, {"max": top}, {"min": top / 2, "max": top}, {"min": top}])
        rules.append(
            {"measure": measure, "per": per, **bounds}
            | ({"meal": chance.choice(MEALS)} if per == "meal" else {})
        )
    return rules


def fits(recipe, portion, meal, rules, planned):
    for rule in rules:
        if "max" not in rule or rule.get("meal", meal) != meal:
            continue
        total = 0
        for day, planned_meal, other, servings in planned:
            in_period = (
                day.isocalendar()[:2] == DAY.isocalendar()[:2] if rule["per"] == "week" else day == DAY
            )
            if in_period and rule.get("meal", planned_meal) == planned_meal:
                total += (other.published_nutrition.get(rule["measure"]) or 0) * servings
        amount = recipe.published_nutrition.get(rule["measure"])
        if amount is None or (amount > 0 and total + amount * portion > rule["max"] + 1e-7):
            return False
    return True


def is_safe(recipe, exclude):
    found = [ALLERGENS[line] for line in recipe.lines]
    return not exclude or (None not in found and not set().union(*found) & set(exclude))


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.many_cases
def test_suggestions_always_fit_and_are_never_short(seed, owner, stranger, api_for):
    chance = random.Random(seed)
    recipes = random_catalogue(chance, owner, stranger)
    rules, exclude = (
        random_rules(chance),
        chance.sample(["peanut", "milk", "fish"], chance.choice([0, 0, 1, 2])),
    )
    set_diet(owner, *rules, exclude=exclude, max_ingredients=chance.choice([None, 2]))
    offered = [recipe for recipe in recipes if recipe.owner != stranger]
    for recipe in recipes:
        if chance.random() < 0.5:
            feedback.rate(stranger.pk, recipe.pk, chance.randint(1, 5))
    set_live_spec(sorted(registry.available())[seed % len(registry.available())])
    if seed % 7:
        assert not retrain()[0].error

    planned = []
    for recipe in chance.sample(offered, min(len(offered), chance.randint(0, 6))):
        day = DAY + dt.timedelta(days=chance.choice([0, 0, 0, -1, -3, 4, 5]))
        planned.append((day, chance.choice(MEALS), recipe, chance.choice([0.5, 1, 2])))
        entries.add_recipe(owner, *planned[-1])
    for recipe in list(offered):
        fate = chance.choice(["dismissed", "disliked", "archived", "liked", *[None] * 12])
        if fate == "dismissed":
            feedback.record(owner.pk, recipe.pk, "dismiss")
        elif fate == "archived":
            update_recipes(Recipe.objects.filter(pk=recipe.pk), archived=True)
        elif fate:
            feedback.rate(owner.pk, recipe.pk, 5 if fate == "liked" else 2)
        if fate not in (None, "liked"):
            offered.remove(recipe)

    for meal in MEALS:
        k = chance.choice([1, 3, 10])
        panel = api_for(owner).get(f"/api/v1/days/{DAY}/suggestions/", {"meal": meal, "k": k}).json()
        eligible = {r.pk: r for r in offered if r.categories[0] in SUITS[meal] and is_safe(r, exclude)}
        fitting = [recipe for recipe in eligible.values() if fits(recipe, 0.5, meal, rules, planned)]
        assert (
            len({item["recipe"]["id"] for item in panel["items"]})
            == len(panel["items"])
            == min(k, len(fitting))
        )
        for item in panel["items"]:
            assert item["servings"] in (0.5, 1, 1.5, 2)
            assert fits(eligible[item["recipe"]["id"]], item["servings"], meal, rules, planned)
            assert item["reason"]
        assert all(item["recipe"]["id"] in eligible for item in panel["least_over"])
        assert bool(panel["explanation"]) == (not fitting)
        assert bool(panel["blocked_by"]) == (bool(eligible) and not fitting)
