"""The names of everything that a diet can limit or exclude."""

from collections.abc import Iterable
from dataclasses import dataclass

KJ_PER_KCAL = 4.184


@dataclass(frozen=True)
class Measure:
    key: str
    label: str
    unit: str


FOOD_GROUPS = ("protein", "bread", "cereal", "dairy", "fruit", "vegetable", "fat", "indulgence")

_NUTRIENTS = (
    Measure("energy_kcal", "Energy", "kcal"),
    Measure("protein_g", "Protein", "g"),
    Measure("fat_g", "Fat", "g"),
    Measure("saturated_fat_g", "Saturated fat", "g"),
    Measure("carbohydrate_g", "Carbohydrate", "g"),
    Measure("sugar_g", "Sugar", "g"),
    Measure("fibre_g", "Fibre", "g"),
    Measure("sodium_mg", "Sodium", "mg"),
)
_GROUP_UNITS = (
    Measure("protein_units", "Protein foods", "units"),
    Measure("bread_units", "Bread and grains", "units"),
    Measure("cereal_units", "Cereal", "units"),
    Measure("dairy_units", "Dairy", "units"),
    Measure("fruit_units", "Fruit", "units"),
    Measure("vegetable_units", "Vegetables", "units"),
    Measure("fat_units", "Fats and oils", "units"),
    Measure("indulgence_units", "Indulgences", "units"),
)

MEASURE_BY_KEY = {measure.key: measure for measure in _NUTRIENTS + _GROUP_UNITS}
NUTRIENTS = tuple(measure.key for measure in _NUTRIENTS)
MEASURES = tuple(MEASURE_BY_KEY)
MEASURE_INDEX = {key: index for index, key in enumerate(MEASURES)}

# The order gives each its bit in stored masks, so only ever append.
ALLERGEN_LABELS = {
    "gluten": "Gluten",
    "milk": "Milk",
    "egg": "Egg",
    "fish": "Fish",
    "crustacean": "Crustaceans",
    "mollusc": "Molluscs",
    "peanut": "Peanuts",
    "tree_nut": "Tree nuts",
    "soy": "Soy",
    "sesame": "Sesame",
    "celery": "Celery",
    "mustard": "Mustard",
    "lupin": "Lupin",
    "sulphite": "Sulphites",
    "meat": "Meat",
    "pork": "Pork",
    "alcohol": "Alcohol",
    "honey": "Honey",
}
ALLERGENS = tuple(ALLERGEN_LABELS)
VEGETARIAN = frozenset({"meat", "fish", "crustacean", "mollusc"})
VEGAN = VEGETARIAN | {"milk", "egg", "honey"}


def allergen_mask(allergens: Iterable[str]) -> int:
    return sum(1 << ALLERGENS.index(allergen) for allergen in set(allergens))


def allergens_in(mask: int) -> list[str]:
    return [allergen for bit, allergen in enumerate(ALLERGENS) if mask >> bit & 1]
