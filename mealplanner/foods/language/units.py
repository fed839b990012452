"""Kitchen units and their spellings. Cups and spoons are American."""

from mealplanner.foods.food import ML_PER_CUP
from mealplanner.foods.language.wordlists import by_spelling, name_set, rules

GRAMS = {"mg": 0.001, "g": 1.0, "kg": 1000.0, "oz": 28.35, "lb": 453.6}
MILLILITRES = {
    "ml": 1.0,
    "cl": 10.0,
    "dl": 100.0,
    "l": 1000.0,
    "tsp": ML_PER_CUP / 48,
    "dessertspoon": 10.0,
    "tbsp": ML_PER_CUP / 16,
    "fl oz": ML_PER_CUP / 8,
    "cup": ML_PER_CUP,
    "pint": ML_PER_CUP * 2,
    "quart": ML_PER_CUP * 4,
    "gallon": ML_PER_CUP * 16,
}
INFORMAL_MILLILITRES = {
    "drop": 0.05,
    "pinch": 0.31,
    "dash": 0.6,
    "sprinkle": 2.0,
    "squeeze": 7.0,
    "drizzle": 8.0,
    "splash": 15.0,
    "dollop": 30.0,
    "shot": 44.0,
    "ladle": 120.0,
    "glass": 200.0,
    "mug": 280.0,
    "bowl": 350.0,
}
INCHES = {"inch": 1.0, "cm": 0.394, "mm": 0.0394}
CONTAINERS = ("can", "jar", "package")
# The weights of these depend on the food.
PIECES: tuple[str, ...] = tuple(rules("units")["pieces"].split())
# The container that each spelling names, where `CONTAINERS` has only the three that weigh alike.
CONTAINER_BY_SPELLING = by_spelling(rules("units")["containers"])


def _spellings() -> dict[str, str]:
    units = {}
    for unit in (*GRAMS, *MILLILITRES, *INFORMAL_MILLILITRES, *INCHES, *CONTAINERS, *PIECES):
        for spelling in (unit, *name_set(rules("units")["spellings"].get(unit, ""))):
            units[spelling] = unit
            if len(spelling) > 1:
                units.setdefault(
                    spelling + ("es" if spelling.endswith(("ch", "sh", "x", "ss")) else "s"), unit
                )
    del units["sprinkles"]
    return units


UNIT_BY_SPELLING = _spellings()


def is_exact(unit: str | None) -> bool:
    return unit in GRAMS or unit in MILLILITRES
