"""The amounts in which a recipe can be made. Plain Python."""

from collections.abc import Sequence

from mealplanner.foods.lines import LineReading
from mealplanner.recipes.dishes import stems
from mealplanner.recipes.words import fold, words_in

QUICK_MINUTES = 15
_BAKES = stems("cake muffin loaf pie lasagne lasagna moussaka gratin frittata bake tart quiche")


def batch_servings_of(
    title: str, readings: Sequence[LineReading], steps: Sequence[str], serves: float, minutes: int | None
) -> float:
    """It can be made in multiples of this many servings; 0 for any amount."""
    has_eggs = any(line.food and line.food.family == "eggs" for line in readings)
    if has_eggs or _BAKES & stems(" ".join(words_in(fold(title)))):
        return serves
    return 0.0 if minutes and minutes <= QUICK_MINUTES else serves / 2
