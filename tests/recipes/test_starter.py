from collections import Counter

import numpy as np
import pytest

from mealplanner.foods.table import builtin_table
from mealplanner.measures import MEASURES, VEGAN
from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.models import Collection, Recipe
from mealplanner.recipes.pairing import goes_with, wants_side
from mealplanner.recipes.starter import load_starter, load_starter_if_empty, starter_drafts
from mealplanner.recipes.store import apply_draft


@pytest.fixture(scope="module")
def recipes():
    return [apply_draft(Recipe(), draft, builtin_table()) for draft in starter_drafts()]


def test_there_are_three_hundred_distinct_dishes(recipes):
    assert len(recipes) >= 300
    for key in (
        lambda r: r.external_id,
        lambda r: r.title.lower(),
        lambda r: tuple(r.steps),
        lambda r: frozenset(r.lines),
    ):
        assert len({key(recipe) for recipe in recipes}) == len(recipes)
    assert len({recipe.cuisine for recipe in recipes}) >= 20


def test_every_line_resolves(recipes):
    unresolved = [
        line
        for recipe in recipes
        for line, reading in zip(recipe.lines, recipe.readings, strict=True)
        if None in (reading["food"], reading["grams"], reading["allergens"])
    ]
    assert unresolved == []
    assert [recipe.title for recipe in recipes if None in recipe.nutrition.values()] == []


def test_servings_are_of_a_plausible_size(recipes):
    bands = {"breakfast": (180, 700), "lunch": (220, 800), "dinner": (280, 900), "snack": (40, 380)}
    bands["side"] = (25, 300)
    odd = [
        r.title for r in recipes if not bands[r.course][0] <= r.nutrition["energy_kcal"] <= bands[r.course][1]
    ]
    assert odd == []
    assert [recipe.title for recipe in recipes if recipe.to_review] == []


@pytest.mark.parametrize("exclude", [VEGAN, {"gluten"}, VEGAN | {"gluten"}, {"peanut", "tree_nut"}])
def test_a_week_can_be_planned_without_repeats(exclude, recipes):
    courses = Counter(recipe.course for recipe in recipes if not exclude & set(recipe.allergens))
    assert min(courses[meal] for meal in MEALS) >= 7


def test_it_loads_once_and_says_who_wrote_it(db):
    assert load_starter_if_empty() == Recipe.objects.count() > 0
    assert (load_starter_if_empty(), load_starter()) == (0, 0)
    assert "Model-written and untested in a kitchen" in Collection.objects.get().note


def test_no_title_or_step_names_an_allergen_that_the_lines_lack(recipes):
    assert [(recipe.title, recipe.mentions) for recipe in recipes if recipe.mentions] == []


def test_what_spoils_soonest_is_kept_the_shortest(recipes):
    def longest(food):
        return max(recipe.keeps_days for recipe in recipes if food in recipe.features)

    assert (longest("rice"), longest("shellfish"), longest("fish")) == (1, 1, 2)
    assert max(recipe.keeps_days for recipe in recipes if recipe.course in ("lunch", "dinner", "side")) <= 4
    soft_eggs = [
        r for r in recipes if any(w in r.title.lower() for w in ("scrambled", "omelette", "poached egg"))
    ]
    assert {recipe.keeps_days for recipe in soft_eggs} == {0}
    assert [recipe.title for recipe in recipes if recipe.freezes and not recipe.keeps_days] == []


def is_lower_in_carbohydrate(recipe):
    amounts = recipe.nutrition
    kcal = amounts["energy_kcal"]
    return 4 * amounts["carbohydrate_g"] <= 0.26 * kcal and 4 * amounts["protein_g"] >= 0.18 * kcal


@pytest.mark.parametrize("lower_carbohydrate", [False, True])
@pytest.mark.parametrize("meal", MEALS)
def test_the_strictest_eater_has_quick_batches_for_every_meal(meal, lower_carbohydrate, recipes):
    exclude = VEGAN | {"gluten", "peanut", "tree_nut"}
    batches = [
        r
        for r in recipes
        if meal in r.meals and r.course != "side" and not exclude & set(r.allergens)
        if r.servings >= 4 and r.keeps_days >= 3 and r.minutes <= 25
        if is_lower_in_carbohydrate(r) == lower_carbohydrate
    ]
    assert len(batches) >= 2


@pytest.mark.parametrize("exclude", [VEGAN, {"gluten"}, {"egg"}])
def test_there_are_dinners_for_a_day_without_cooking(exclude, recipes):
    quick = [
        r for r in recipes if r.course == "dinner" and r.minutes <= 10 and not exclude & set(r.allergens)
    ]
    assert len(quick) >= 4
    assert any(map(is_lower_in_carbohydrate, quick))


def test_every_dinner_that_wants_a_side_has_some_and_every_side_has_dinners(db):
    load_starter()
    catalogue = current_catalogue()
    dinners, sides = (np.flatnonzero(catalogue.of_course(course)) for course in ("dinner", "side"))
    fit = goes_with(catalogue, dinners, sides)
    assert len(sides) >= 30
    assert (fit[wants_side(catalogue, dinners) >= 0.4] >= 0.7).sum(axis=1).min() >= 3
    assert (fit >= 0.5).sum(axis=0).min() >= 3


def test_every_recipe_has_a_figure_for_every_measure(recipes):
    assert [(r.title, m) for r in recipes for m in MEASURES if r.nutrition[m] is None] == []
