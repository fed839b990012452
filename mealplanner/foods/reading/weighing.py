"""Picks the reading of a line that can be weighed, and allows for the liquid in a can."""

import re

from mealplanner.foods.language.units import GRAMS
from mealplanner.foods.reading.amounts import Quantity
from mealplanner.foods.reading.matching import Match
from mealplanner.foods.reading.weights import weigh
from mealplanner.foods.sources.everyday import UNDRAINED
from mealplanner.foods.table import Food, FoodTable

# A weight this close to that of a usual can is taken to be one, liquid and all.
_USUAL_CAN_GRAMS = ((395, 445), (530, 570), (790, 825))


def weighed(
    table: FoodTable, match: Match, quantity: Quantity, text: str
) -> tuple[Food | None, float | None]:
    for food in match.foods:
        grams = weigh(quantity, food, match.words, table.remembered_weights(match.name))
        if grams is not None:
            # "1 tsp each cumin and coriander"
            if match.others and re.match(r"\W*each\b", quantity.description, re.IGNORECASE):
                grams *= 1 + len(match.others)
            food, grams = _drained(table, food, grams, quantity, text.lower())
            return food, grams * (quantity.times.value if quantity.times else 1)
    return (match.foods[0] if match.foods else None), None


def _drained(table: FoodTable, food: Food, grams: float, quantity: Quantity, text: str) -> tuple[Food, float]:
    """A can's stated weight includes its liquid."""
    if food.drained_share == 1 or quantity.main is None:
        return food, grams
    says_canned = quantity.unit == "oz" or re.search(r"\b(?:cans?|tins?|canned|tinned)\b|, drained", text)
    can_sized = grams == food.can_grams or any(low <= grams <= high for low, high in _USUAL_CAN_GRAMS)
    by_weight = quantity.unit in GRAMS and says_canned and can_sized and "cooked" not in text
    if not (quantity.container in ("can", "jar") or by_weight):
        return food, grams
    stated = re.search(r"(\d+) ?g(?:rams)? (?:when |once )?drained|drained weight:? (\d+) ?g", text)
    if stated:
        return food, int(stated[1] or stated[2]) * (1 if quantity.unit in GRAMS else quantity.main.value)
    if "drained weight" in text:
        return food, grams
    if re.search(r"(?<!un)(?<!not )(?<!n't )drain|rinse", text):
        return food, grams * food.drained_share
    return table.get(food.key + UNDRAINED) or food, grams
