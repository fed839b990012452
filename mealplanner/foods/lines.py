"""An ingredient line, read as a food, its weight and its allergens."""

import re
from dataclasses import dataclass

from mealplanner.foods.table import Food, FoodTable, builtin_table

MAX_LINE_LENGTH = 1000


@dataclass(frozen=True, slots=True)
class Correction:
    food_key: str | None = None
    grams: float | None = None


@dataclass(frozen=True, slots=True)
class LineReading:
    text: str
    name: str
    food: Food | None
    grams: float | None
    allergens: frozenset[str] | None
    quantified: bool
    matters: bool
    doubt: str = ""


def read_line(text: str, table: FoodTable | None = None, correction: Correction | None = None) -> LineReading:
    table = table or builtin_table()
    words = text.lower()[:MAX_LINE_LENGTH]
    foods = [food for food in table.foods.values() if food.name in words]
    food = max(foods, key=lambda food: len(food.name), default=None)
    amount = re.match(r"(\d{1,5}) ?(g|ml|tbsp|tsp|cup)?\b", words)
    grams = None
    if food and amount:
        each = {"g": 1, "ml": 1, "tbsp": 15, "tsp": 5, "cup": 200}.get(amount[2], food.piece_grams)
        grams = each and int(amount[1]) * float(each)
    if correction:
        food = table.get(correction.food_key or "") or food
        grams = grams if correction.grams is None else correction.grams
    name = food.name if food else words[amount.end() if amount else 0 :].strip()
    matters = bool(amount) or not (food and food.seasoning)
    return LineReading(text, name, food, grams, food.allergens if food else None, bool(amount), matters)


def scale_line(text: str, factor: float) -> str:
    return re.sub(r"^\d{1,5}", lambda number: f"{int(number[0]) * factor:g}", text)
