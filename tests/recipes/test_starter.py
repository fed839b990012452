from collections import Counter

import pytest

from mealplanner.foods.measures import VEGAN
from mealplanner.foods.table import builtin_table
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.models import Collection, Recipe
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
