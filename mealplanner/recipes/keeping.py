"""How long a cooked dish keeps and whether it freezes, judged cautiously from its words. Plain Python."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mealplanner.foods.lines import LineReading
from mealplanner.recipes.dishes import stems
from mealplanner.recipes.words import fold, words_in

MAX_KEEPS_DAYS = 365
_DAYS_OF_FAMILY = {"rice": 1, "shellfish": 1, "fish": 2}
_AT_ONCE = stems("scrambled scramble omelette omelet poached fried sushi sashimi ceviche smoothie toast")
_STEWS = stems("soup stew chilli curry dal casserole ragu")


class Keeping(NamedTuple):
    days: int  # after the day of cooking; 0 is to be eaten at once
    freezes: bool


def infer_keeping(
    title: str, readings: Sequence[LineReading], steps: Sequence[str], parts: Iterable[Keeping] = ()
) -> Keeping:
    words = stems(" ".join(words_in(fold(title))))
    if words & _AT_ONCE:
        return Keeping(0, False)
    limits = [Keeping(3, True) if words & _STEWS else Keeping(2, False), *parts]
    families = {line.food.family for line in readings if line.food}
    limits += [Keeping(_DAYS_OF_FAMILY[family], False) for family in families & _DAYS_OF_FAMILY.keys()]
    return Keeping(min(each.days for each in limits), all(each.freezes for each in limits))
