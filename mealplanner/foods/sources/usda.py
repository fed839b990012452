"""USDA's foods: the built-in Standard Reference table, and what a USDA category says about a food."""

import csv
import gzip
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mealplanner.foods.food import ML_PER_CUP, Food, Portion
from mealplanner.foods.groups import with_group_units
from mealplanner.foods.nutrition import Nutrition, Range
from mealplanner.measures import MICRONUTRIENTS, STATED_NUTRIENTS

DATA = Path(__file__).parents[1] / "data"
KEY_PREFIX = "usda-"

_MEAT = "Meat and fish"
# Aisle, family and food group. Categories of mixed dishes are left out: their food-group units are unknown.
_CATEGORIES: dict[str, tuple[str, str, str | None]] = {
    "Dairy and Egg Products": ("Dairy and eggs", "dairy", "dairy"),
    "Spices and Herbs": ("Herbs and spices", "", None),
    "Fats and Oils": ("Oils and sauces", "", "fat"),
    "Poultry Products": (_MEAT, "poultry", "protein"),
    "Sausages and Luncheon Meats": (_MEAT, "", "protein"),
    "Breakfast Cereals": ("Pasta, rice and grains", "grains", "cereal"),
    "Fruits and Fruit Juices": ("Fruit and vegetables", "fruit", "fruit"),
    "Pork Products": (_MEAT, "pork", "protein"),
    "Vegetables and Vegetable Products": ("Fruit and vegetables", "vegetables", "vegetable"),
    "Nut and Seed Products": ("Nuts and dried fruit", "nuts", "fat"),
    "Beef Products": (_MEAT, "beef", "protein"),
    "Finfish and Shellfish Products": (_MEAT, "fish", "protein"),
    "Legumes and Legume Products": ("Cans and jars", "pulses", "protein"),
    "Lamb, Veal, and Game Products": (_MEAT, "", "protein"),
    "Sweets": ("Snacks and sweets", "", "indulgence"),
    "Snacks": ("Snacks and sweets", "", "indulgence"),
    "Cereal Grains and Pasta": ("Pasta, rice and grains", "grains", "bread"),
}
# Descriptions that overrule their category: the food group, and grams in a unit where that is not the usual.
_EXCEPTIONS: tuple[tuple[str, re.Pattern[str], str, float | None], ...] = tuple(
    (category, re.compile(pattern, re.IGNORECASE), group, grams)
    for category, pattern, group, grams in (
        ("Dairy", r"^egg", "protein", None),
        ("Dairy", r"^butter\b", "fat", None),
        ("Dairy", r"^(sour |ice |whipped )?cream|^dessert|^cheese, cream", "indulgence", None),
        ("Dairy", r"^cheese, (cottage|ricotta)", "dairy", 120),
        ("Dairy", r"^cheese", "dairy", 40),
        ("Dairy", r"^yogurt", "dairy", 200),
        ("Dairy", r"\b(dry|dried)\b", "dairy", 25),
        ("Fruits", r"^(avocado|olive)", "fat", None),
        ("Fruits", r"dried|dehydrated|^raisin|^date", "fruit", 30),
        ("Breakfast", r"\b(cooked|prepared)\b", "cereal", 240),
        ("Legumes", r"^peanut", "fat", None),
        ("Legumes", r"^(soymilk|silk)", "dairy", None),
        ("Legumes", r"mature seeds, raw|^lentils.*raw|flour", "protein", 60),
        ("Legumes", r"", "protein", 150),
        ("Baked", r"^(bread|rolls|bagels|tortillas|english muffins|crackers)", "bread", None),
        ("Baked", r"^(cake|cookies|pie|doughnuts|danish|muffins|croissants|sweet rolls)", "indulgence", None),
        ("Beverages", r"^alcoholic|carbonated", "indulgence", None),
    )
)
_CUPS = {"cup": 1.0, "tbsp": 1 / 16, "tablespoon": 1 / 16, "tsp": 1 / 48, "teaspoon": 1 / 48, "fl oz": 1 / 8}


class UsdaRow(NamedTuple):
    category: str
    description: str
    nutrients: Mapping[str, float | None]
    portions: tuple[Portion, ...]


@cache
def _cells() -> dict[str, list[str]]:
    with gzip.open(DATA / "usda_sr28.csv.gz", "rt", encoding="utf-8", newline="") as file:
        return {number: cells for number, *cells in csv.reader(file) if number.isdigit()}


def usda_row(number: str) -> UsdaRow | None:
    if number not in _cells():
        return None
    category, description, *amounts, portions = _cells()[number]
    cells = zip(STATED_NUTRIENTS, amounts, strict=True)
    nutrients = {key: float(text) if text else None for key, text in cells}
    pairs = (portion.rpartition("=") for portion in portions.split("|") if portion)
    return UsdaRow(category, description, nutrients, tuple(Portion(a, float(b)) for a, _, b in pairs))


@cache
def _richest() -> dict[str, dict[str, float]]:
    """By category, the most of each nutrient that 100 g of any of its foods holds."""
    rows: dict[str, list[list[str]]] = {}
    for category, _, *amounts, _ in _cells().values():
        rows.setdefault(category, []).append(amounts)
    return {
        category: {
            key: max(map(float, filter(None, set(column))), default=math.inf)
            for key, column in zip(STATED_NUTRIENTS, zip(*amounts, strict=True), strict=True)
        }
        for category, amounts in rows.items()
    }


def with_ceilings(per_100g: Nutrition, category: str) -> Nutrition:
    """A micronutrient with no figure is taken to be at most that of the richest food of the category."""
    richest = _richest().get(category, {})
    lacking = (key for key in MICRONUTRIENTS if per_100g[key] is None and key in richest)
    return replace(per_100g, ranges={**{key: Range(0, richest[key]) for key in lacking}, **per_100g.ranges})


def usda_descriptions() -> dict[str, str]:
    """The description of every built-in USDA food, by key."""
    return {KEY_PREFIX + number: cells[1] for number, cells in _cells().items()}


def cup_grams(portions: Iterable[Portion]) -> float | None:
    """The weight of a cup, from the largest volume that was weighed. Chopped is preferred to whole."""
    by_label = sorted(portions, key=lambda portion: not re.search("chopped|diced", portion.label))
    for unit, cups in _CUPS.items():
        for label, grams in by_label:
            if re.match(rf"{unit}s?\b", label) and not re.search("whipped|in shell|with hulls", label):
                return grams / cups
    return None


def usda_food(key: str, row: UsdaRow, source: str) -> Food:
    """USDA does not record allergens, so they stay unknown."""
    aisle, family, group = _CATEGORIES.get(row.category, ("Other", "", None))
    known, unit = row.category in _CATEGORIES, None
    for category, pattern, other_group, grams in _EXCEPTIONS:
        if row.category.startswith(category) and pattern.search(row.description):
            known, group, unit = True, other_group, grams
            break
    cup = cup_grams(row.portions)
    if group == "vegetable" and cup:
        unit = max(cup, 60)
    pieces = (grams for label, grams in row.portions if re.match("medium|fruit|piece|item|each", label))
    per_100g = with_group_units(row.nutrients, group, unit) if known else Nutrition.stated(row.nutrients)
    return Food(
        key=key,
        name=row.description,
        per_100g=with_ceilings(per_100g, row.category),
        group=group,
        aisle=aisle,
        family=family,
        piece_grams=next(pieces, None),
        portions=row.portions,
        base=row.description.partition(",")[0].lower(),
        grams_per_ml=cup and cup / ML_PER_CUP,
        source=source,
    )
