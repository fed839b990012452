"""What one serving of a recipe puts on the shopping list."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from mealplanner.foods.reading.lines import LineReading
from mealplanner.foods.shop.needs import MOST_BATCHES, needs_of_batch
from mealplanner.foods.table import FoodTable
from mealplanner.recipes.models import Recipe

# Stands for the weight of a thing that has none, which is still a thing to buy.
UNWEIGHED = 1e-6


def groceries_of(
    recipe: Recipe, readings: Sequence[LineReading], parts: Mapping[str, Recipe], table: FoodTable
) -> dict[str, float]:
    """Grams by the list's key. `parts` are the computed recipes that it holds, by link key."""
    grams: dict[str, float] = defaultdict(float)
    opened = set()
    for line in readings:
        part = parts.get(line.links[0]) if line.links and not line.ignored else None
        if part and part.lines and line.batches and line.batches <= MOST_BATCHES:
            opened.add(line.text)
            for key, each in part.groceries.items():
                grams[key] += each * part.serves * line.batches if each > UNWEIGHED else 0
    for need in needs_of_batch(readings, recipe.steps, 1, opened, table):
        if need.is_bought:
            grams[need.key] += need.counted_grams
    return {key: max(float(f"{total / recipe.serves:.6g}"), UNWEIGHED) for key, total in grams.items()}
