"""The amounts in which a food is eaten: a glass, a slice, a handful. Plain Python."""

import re
from dataclasses import dataclass, field
from functools import cache

from mealplanner.foods.food import Food, Portion
from mealplanner.foods.language.units import MILLILITRES
from mealplanner.foods.sources.everyday import key_for, variants
from mealplanner.foods.sources.usda import DATA

UK_PINT_ML = 568
_ONE_AT_A_TIME_GRAMS = (25, 300)
_EATEN_UNITS = ("serving", "glass", "pot", "bar", "slice", "scoop", "handful")
_USDA_UNCOOKED = re.compile(r"\b(?:raw|dry|uncooked|unprepared)\b")
_OUNCE = re.compile(r"(?:fl )?oz\b")
_US_ML = {"pint": MILLILITRES["pint"], "half pint": MILLILITRES["cup"], "can": 355}
_COOKED_FAMILIES = (
    *("beef", "pork", "lamb", "poultry", "game", "fish", "shellfish"),
    *("rice", "pasta", "grains", "pulses"),
)


@dataclass
class _Listed:
    portions: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)


def helpings_of(food: Food, *, us: bool = False) -> list[Portion]:
    """The usual one first. There may be none."""
    if not _is_everyday(food):
        # USDA often lists an ounce first.
        return sorted(food.portions, key=lambda portion: bool(_OUNCE.match(portion.label)))
    listed = _listed()
    parent = variants().get(food.key, "")
    for selector in (food.key, parent, f"base:{food.base}"):
        if selector in listed and listed[selector].portions:
            return _portions(listed[selector].portions, food, us)
    low, high = _ONE_AT_A_TIME_GRAMS
    own = [Portion(unit, food.unit_grams[unit]) for unit in _EATEN_UNITS if unit in food.unit_grams]
    if food.piece_grams and food.base == "ready meal" and food.piece_grams > high:
        return [Portion("portion", food.piece_grams)]
    if food.piece_grams and low <= food.piece_grams <= high and food.sold_by != "ml":
        if food.unit_grams.get("slice") == food.piece_grams:
            return own
        sizes = [
            Portion(size, food.unit_grams[size]) for size in ("small", "large") if size in food.unit_grams
        ]
        return [Portion("piece", food.piece_grams), *sizes, *own]
    kinds = (f"aisle:{food.aisle}", f"family:{food.family}")
    kind = next((listed[each] for each in kinds if each in listed), _Listed())
    usual = _portions(kind.portions, food, us)
    if food.family == "bread" or food.aisle in ("Bakery", "Snacks and sweets"):
        piece = [Portion("piece", food.piece_grams)] if food.piece_grams and food.piece_grams < low else []
        return [*own, *piece, *usual]
    return [*usual, *own]


@cache
def common_foods() -> dict[str, list[str]]:
    """The keys of the everyday foods that are eaten most, each with the names that it has on a plate."""
    return {key: each.names for key, each in _listed().items() if ":" not in key}


def is_poured(food: Food) -> bool:
    is_liquid = food.sold_by == "ml" or (food.aisle, food.sold_by) == ("Drinks", "nothing")
    return is_liquid and bool(food.grams_per_ml) and food.aisle != "Frozen"


def is_uncooked(food: Food) -> bool:
    """Its weight and figures are from before cooking, which changes both a great deal."""
    return food.family in _COOKED_FAMILIES and _is_everyday(food) and bool(_USDA_UNCOOKED.search(food.source))


def _is_everyday(food: Food) -> bool:
    return not food.key.startswith(("ready-", "personal-", "usda-", "fdc-", "own-"))


def _portions(written: list[str], food: Food, us: bool) -> list[Portion]:
    portions = []
    for each in written:
        label, _, amount = each.replace("_", " ").partition("=")
        if not amount:
            grams = food.piece_grams if label == "piece" else food.unit_grams.get(label)
        elif amount.endswith("ml"):
            millilitres = (us and _US_ML.get(label)) or float(amount.removesuffix("ml"))
            grams = millilitres * (food.grams_per_ml or 0)
        else:
            grams = float(amount)
        if grams:
            portions.append(Portion(label, round(grams, 2)))
    return portions


@cache
def _listed() -> dict[str, _Listed]:
    """By a food's key, or by a selector such as "aisle:Drinks". A later line adds to an earlier one."""
    found: dict[str, _Listed] = {}
    for line in (DATA / "helpings.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            foods, portions, names = (*line.split("|"), "", "")[:3]
            for name in map(str.strip, foods.split(";")):
                listed = found.setdefault(name if ":" in name else key_for(name), _Listed())
                listed.portions = portions.split() or listed.portions
                listed.names += filter(None, map(str.strip, names.split(";")))
    return found
