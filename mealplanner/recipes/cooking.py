"""What a stored recipe knows about being cooked: how it keeps, its batches and its groceries."""

from collections.abc import Mapping, Sequence

from mealplanner.foods.reading.lines import LineReading
from mealplanner.foods.table import FoodTable
from mealplanner.recipes.batches import batch_servings_of
from mealplanner.recipes.groceries import groceries_of
from mealplanner.recipes.keeping import Keeping, infer_keeping
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.outline import Outline

_OF_AN_UNKNOWN_PART = Keeping(0, False)


def compute_cooking(
    recipe: Recipe, readings: Sequence[LineReading], parts: Mapping[str, Recipe], table: FoodTable
) -> None:
    """`parts` are the computed recipes that it holds, by link key."""
    dish = Outline.of(recipe.title, readings, recipe.steps)
    of_parts = [Keeping(part.keeps_days, part.freezes) for part in parts.values()]
    inferred = infer_keeping(dish, of_parts + [_OF_AN_UNKNOWN_PART] * bool(recipe.link_problems))
    recipe.keeps_days = inferred.days if recipe.stated_keeps_days is None else recipe.stated_keeps_days
    may_freeze = inferred.freezes and recipe.keeps_days > 0
    recipe.freezes = may_freeze if recipe.stated_freezes is None else recipe.stated_freezes
    with_eggs = [
        line.batches * part.serves / part.batch_servings
        for line in readings
        if line.batches
        and (part := parts.get(line.links[0]))
        and part.batch_servings
        and "egg" in part.groceries
    ]
    recipe.batch_servings = batch_servings_of(dish, recipe.serves, recipe.minutes, with_eggs)
    recipe.groceries = groceries_of(recipe, readings, parts, table)
