"""The food that a person's own words name. Plain Python."""

from mealplanner.foods.food import Food
from mealplanner.foods.language.wordlists import grammar
from mealplanner.foods.reading.lines import LineReading
from mealplanner.foods.reading.parsing import parse_line
from mealplanner.foods.table import FoodTable

_HOUSEHOLD = grammar("household")


def named_food(reading: LineReading, table: FoodTable) -> Food | None:
    """Only if every word is understood: “apple shampoo” is not fruit, nor is “kitchen roll” bread."""
    food = reading.food
    if food is None or (reading.allergens is None and food.allergens is not None):
        return None
    name = parse_line(reading.text, table.vocabulary).name
    before = name.words[name.head.start - 1] if name and name.head and name.head.start else ""
    is_young = before == "baby" and food.family in _HOUSEHOLD["young"]
    return None if before in _HOUSEHOLD["uses"] and not is_young else food
