"""Weights and energies that no kitchen would produce, whatever led to them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from mealplanner.foods.food import Food
from mealplanner.foods.nutrition import Nutrition
from mealplanner.foods.reading.lines import UNBELIEVABLE, LineReading
from mealplanner.foods.whole_recipe.eaten import eaten_grams
from mealplanner.recipes.models import Recipe

# Of one serving
LARGE_MEAL_KCAL = 1000
_MOST_KCAL = 3000
_MOST_KCAL_BESIDE_PUBLISHED = 5000  # lines overstate what is drained or left in the pan
_LEAST_KCAL = 8
_MOST_GRAMS = 2500
_MOST_GRAMS_OF_A_LINE = 1500
_MOST_GRAMS_OF_A_SPICE = 50
_MOST_GRAMS_OF_WATER = 10_000
_MOST_PUBLISHED = {"protein_g": 500, "fat_g": 500, "carbohydrate_g": 1000, "sodium_mg": 50_000}

_SERVINGS_IN_A_LARGE_POT = 6  # what is allowed for where a recipe gives no servings
_NEAR = 1.25
_FAR_BELOW = 10
_FAR_ABOVE = 3  # kilojoules taken for kilocalories are over four times too many
_MEALS = ("breakfast", "lunch", "dinner")
_LINES_NAMED = 3

WEIGHT, ENERGY, PUBLISHED, WHOLE_DISH, PART = "weight", "energy", "published", "whole_dish", "part"


class Doubt(NamedTuple):
    kind: str
    text: str
    withholds: bool = True  # from suggestions and auto-plan


def open_doubts(
    recipe: Recipe, lines: Sequence[LineReading], parts: Iterable[Recipe]
) -> list[dict[str, Any]]:
    """Its nutrition and course must be computed. A confirmed doubt comes back when its figure changes."""
    weights = list(_of_weights(recipe, lines))[:_LINES_NAMED]
    found = [*weights, *_of_energy(recipe), *_of_parts(parts)]
    return [doubt._asdict() for doubt in found if doubt.text not in recipe.confirmed_doubts]


def _of_weights(recipe: Recipe, lines: Sequence[LineReading]) -> Iterator[Doubt]:
    items = [item for line in lines for item in (line, *line.further)]
    servings = recipe.servings or _SERVINGS_IN_A_LARGE_POT
    among = f" for {_servings(recipe.servings)}" if recipe.servings else ""
    total, is_explained = 0.0, False
    for item, eaten in zip(items, eaten_grams(items), strict=True):
        grams = item.grams or 0 if item.links else eaten
        total += 0 if item.food and item.food.sold_by == "nothing" else grams
        if item.doubt == UNBELIEVABLE:
            yield Doubt(WEIGHT, f"The amount in “{item.text[:80]}” is not believable.")
        elif grams > servings * _most_grams_of(item.food):
            is_explained = True
            yield Doubt(WEIGHT, f"“{item.text[:80]}” comes to {_weight(item.grams or grams)}{among}.")
    if total > servings * _MOST_GRAMS and not is_explained:
        yield Doubt(WEIGHT, f"The ingredients come to {_weight(total)}{among}.")


def _most_grams_of(food: Food | None) -> float:
    if food and food.sold_by == "nothing":
        return _MOST_GRAMS_OF_WATER
    is_spice = food and food.aisle == "Herbs and spices" and not food.perishable
    return _MOST_GRAMS_OF_A_SPICE if is_spice else _MOST_GRAMS_OF_A_LINE


def _of_energy(recipe: Recipe) -> Iterator[Doubt]:
    figures = recipe.published_nutrition
    published, computed = figures.get("energy_kcal"), computed_kcal(recipe)
    if any(figures.get(measure, 0) > most for measure, most in _MOST_PUBLISHED.items()):
        yield Doubt(
            PUBLISHED, "The published protein, fat, carbohydrate or sodium is too much for a serving."
        )
    if published is None:
        yield from _of_computed(recipe, computed)
        return
    said = f"The published {published:,.0f} kcal"
    by_lines = f"the ingredients give {computed:,.0f} kcal a serving."
    if recipe.servings and _is_of_the_whole(published, computed, recipe.servings, recipe.complete):
        text = f"{said} seems to be for all {_servings(recipe.servings)}: {by_lines}"
        # Too high a figure breaks no maximum, and one of a meal's size may yet be right.
        yield Doubt(WHOLE_DISH, text, withholds=published >= LARGE_MEAL_KCAL)
    elif published > _MOST_KCAL:
        yield Doubt(PUBLISHED, f"{said} is too much for a serving.")
    elif published < _LEAST_KCAL and recipe.servings and computed > _FAR_BELOW * max(published, _LEAST_KCAL):
        yield Doubt(PUBLISHED, f"{said} is too little: {by_lines}")
    elif recipe.complete and published > max(LARGE_MEAL_KCAL, _FAR_ABOVE * computed):
        yield Doubt(PUBLISHED, f"{said} seems too much: {by_lines}", withholds=False)
    elif computed > _MOST_KCAL_BESIDE_PUBLISHED and recipe.servings:
        yield Doubt(
            ENERGY,
            f"The ingredients give {computed:,.0f} kcal a serving, not the published {published:,.0f}.",
        )


def _of_computed(recipe: Recipe, kcal: float) -> Iterator[Doubt]:
    amount = f"{'' if recipe.complete else 'at least '}{kcal:,.0f} kcal"
    if kcal > _MOST_KCAL and recipe.servings:
        yield Doubt(ENERGY, f"One serving comes to {amount}.")
    elif kcal > _MOST_KCAL and recipe.course != "basic":
        yield Doubt(ENERGY, f"Without a number of servings, all of it counts as one: {amount}.")
    elif kcal < _LEAST_KCAL and recipe.complete and recipe.course in _MEALS:
        yield Doubt(ENERGY, f"One serving comes to only {amount}.")


def _of_parts(parts: Iterable[Recipe]) -> Iterator[Doubt]:
    """A sauce that is only too rich for one serving is right by the spoonful."""
    for part in parts:
        if part.servings and any(each["withholds"] and each["kind"] != ENERGY for each in part.doubts):
            yield Doubt(PART, f"The amounts of the linked recipe “{part.title}” are in doubt.")


def _is_of_the_whole(published: float, computed: float, servings: float, is_complete: bool) -> bool:
    """For two, a figure that is merely twice the lines' is too common to tell."""
    if servings < 2 or (published < LARGE_MEAL_KCAL and (servings < 3 or not is_complete)):
        return False
    return computed * servings / _NEAR <= published <= computed * servings * _NEAR


def computed_kcal(recipe: Recipe) -> float:
    """Of one serving, as far as the lines were read."""
    stored = recipe.computed_nutrition
    return stored.get("energy_kcal") or Nutrition.of(stored).at_least("energy_kcal")


def _servings(count: float) -> str:
    return f"{count:g} serving{'s' * (count != 1)}"


def _weight(grams: float) -> str:
    return f"{round(grams / 1000, 1):g} kg" if grams >= 1000 else f"{grams:.0f} g"
