"""The names of everything that a diet can limit or exclude."""

from collections.abc import Iterable
from dataclasses import dataclass

KJ_PER_KCAL = 4.184
VITAMIN_D_IU_PER_UG = 40
COOKING_LOSSES = "Vitamins and minerals are of the ingredients as listed: cooking losses are not counted."


@dataclass(frozen=True)
class Measure:
    key: str
    label: str
    unit: str
    usda: str = ""  # its number in USDA's Standard Reference
    fdc: tuple[str, ...] = ()  # its ids in FoodData Central, the best first
    most_per_100g: float = 100  # more is a slip, even in a salt, a supplement or a fortified food
    daily_value: float | None = None  # on US labels since 2020
    names: tuple[str, ...] = ()  # what else labels and files call it

    @property
    def noun(self) -> str:
        return uncapitalised(self.label)


def uncapitalised(label: str) -> str:
    """For the inside of a sentence, where a vitamin keeps its letter."""
    return label[:1].lower() + label[1:]


FOOD_GROUPS = ("protein", "bread", "cereal", "dairy", "fruit", "vegetable", "fat", "indulgence")

_MAIN_NUTRIENTS = (
    Measure("energy_kcal", "Energy", "kcal", "208", ("1008", "2048", "2047"), 950),
    Measure("protein_g", "Protein", "g", "203", ("1003",), 100, 50),
    Measure("fat_g", "Fat", "g", "204", ("1004", "1085"), 100, 78),
    Measure("saturated_fat_g", "Saturated fat", "g", "606", ("1258",), 100, 20),
    Measure("carbohydrate_g", "Carbohydrate", "g", "205", ("1005", "1050"), 100, 275),
    Measure("sugar_g", "Sugar", "g", "269", ("2000", "1063"), 100),
    Measure("fibre_g", "Fibre", "g", "291", ("1079", "2033"), 100, 28),
    Measure("sodium_mg", "Sodium", "mg", "307", ("1093",), 50_000, 2300),
)
# A new nutrient needs a row here, a run of scripts/build_food_table.py, and a higher `READER_VERSION`.
_MICRONUTRIENTS = (
    Measure("potassium_mg", "Potassium", "mg", "306", ("1092",), 55_000, 4700),
    Measure("calcium_mg", "Calcium", "mg", "301", ("1087",), 40_000, 1300),
    Measure("iron_mg", "Iron", "mg", "303", ("1089",), 1000, 18),
    Measure("magnesium_mg", "Magnesium", "mg", "304", ("1090",), 20_000, 420),
    Measure("phosphorus_mg", "Phosphorus", "mg", "305", ("1091",), 25_000, 1250),
    Measure("zinc_mg", "Zinc", "mg", "309", ("1095",), 1000, 11),
    Measure("vitamin_a_ug", "Vitamin A", "µg", "320", ("1106",), 50_000, 900, ("vitamin a rae",)),
    Measure("vitamin_c_mg", "Vitamin C", "mg", "401", ("1162",), 100_000, 90, ("ascorbic acid",)),
    Measure("vitamin_d_ug", "Vitamin D", "µg", "328", ("1114",), 2500, 20, ("vitamin d3",)),
    Measure("vitamin_k_ug", "Vitamin K", "µg", "430", ("1185",), 10_000, 120, ("vitamin k1",)),
    Measure("vitamin_b12_ug", "Vitamin B12", "µg", "418", ("1178",), 2000, 2.4, ("b12", "cobalamin")),
    Measure("folate_ug", "Folate", "µg", "435", ("1190",), 20_000, 400, ("folate dfe", "vitamin b9")),
    Measure("cholesterol_mg", "Cholesterol", "mg", "601", ("1253",), 3500, 300),
)
_NET_CARBOHYDRATE = Measure("net_carbohydrate_g", "Net carbohydrate", "g")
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

MEASURE_BY_KEY = {
    measure.key: measure for measure in (*_MAIN_NUTRIENTS, *_GROUP_UNITS, *_MICRONUTRIENTS, _NET_CARBOHYDRATE)
}
MAIN_NUTRIENTS = tuple(measure.key for measure in _MAIN_NUTRIENTS)
MICRONUTRIENTS = tuple(measure.key for measure in _MICRONUTRIENTS)
STATED_NUTRIENTS = (*MAIN_NUTRIENTS, *MICRONUTRIENTS)  # what a label, a file or a form gives
NUTRIENTS = (*STATED_NUTRIENTS, _NET_CARBOHYDRATE.key)
MEASURES = tuple(MEASURE_BY_KEY)

# The rows of an array of amounts: what counts towards a minimum, and what counts under a maximum. Only a
# micronutrient's figure can have a range, so only it needs two.
MEASURE_INDEX = {key: index for index, key in enumerate(MEASURES)}
MOST_INDEX = MEASURE_INDEX | {key: index for index, key in enumerate(MICRONUTRIENTS, len(MEASURES))}
ROW_COUNT = len(MEASURES) + len(MICRONUTRIENTS)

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
