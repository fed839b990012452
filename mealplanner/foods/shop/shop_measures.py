"""The measure in which each food is bought, and amounts of it that one can buy. Plain Python."""

import math
import re
from dataclasses import dataclass

from mealplanner.foods.food import ML_PER_CUP, Food
from mealplanner.foods.language.plurals import plural

_GRAMS_PER_OUNCE = 28.3495
_HERB_BUNCH_GRAMS = 60
# Pieces and cans vary in size, so a little over a whole number is not worth another one.
_SLACK_EACH, _MOST_SLACK = 0.07, 0.3
_CONVERSION_ERROR = 0.001  # volumes come back from grams a hair too large
_NOISE = 1e-6
_WEIGHED_IN_PLURAL = re.compile(r"\b(?:mushroom|radish|thigh|drumstick)$")


@dataclass(frozen=True)
class Measure:
    unit: str  # "g", "ml", or what is counted: "can", "bunch", and "" for the food itself
    grams: float  # in one of them

    @property
    def is_counted(self) -> bool:
        return self.unit not in ("g", "ml")


def measure_of(food: Food) -> Measure:
    units = food.unit_grams
    if food.sold_by == "cans" and food.can_grams:
        return Measure("can", food.can_grams * (1 if food.liquid_is_food else food.drained_share))
    if food.sold_by == "ml":
        return Measure("ml", food.grams_per_ml or 1.0)
    if food.sold_by == "pieces" and food.piece_grams:
        if "head" in units and food.piece_grams in (units["head"], units.get("clove")):
            return Measure("head", units["head"])
        return Measure("stalk" if units.get("rib") == food.piece_grams else "", food.piece_grams)
    if food.aisle == "Bakery" and food.piece_grams:
        sliced = "loaf" in units and (food.piece_grams == units.get("slice") or food.name.endswith("bread"))
        return Measure("loaf", units["loaf"]) if sliced else Measure("", food.piece_grams)
    if units.get("bunch", math.inf) <= _HERB_BUNCH_GRAMS:
        return Measure("bunch", units["bunch"])
    return Measure("g", 1.0)


def to_buy(amount: float, measure: Measure) -> float:
    """Rounded up to whole things, or to a round weight or volume."""
    if amount <= 0:
        return 0
    if measure.is_counted:
        return max(math.ceil(amount - min(amount * _SLACK_EACH, _MOST_SLACK)), 1)
    step = 1 if amount < 10 else 5 if amount < 250 else 10 if amount < 1000 else 50
    return _up(amount - min(amount * _CONVERSION_ERROR, 1), step)


def describe(food: Food, amount: float, *, us: bool = False) -> str:
    """“3 onions”, “2 kg rice”, “2 cans chickpeas”; the name alone where no amount is known."""
    measure = measure_of(food)
    if amount <= 0:
        return plural(food.name) if measure.unit == "" else food.name
    if measure.unit == "":
        count = to_buy(amount, measure)
        return f"{count:,.0f} {food.name if count == 1 else plural(food.name)}"
    name = as_several(food).removeprefix("canned ") if measure.unit == "can" else as_several(food)
    return f"{quantity(amount, measure, us=us)} {name}"


def as_several(food: Food) -> str:
    """The name for more than one piece: “eggs” and “mushrooms”, but “rice”."""
    is_plural = measure_of(food).unit == "" or _WEIGHED_IN_PLURAL.search(food.name)
    return plural(food.name) if is_plural else food.name


def quantity(amount: float, measure: Measure, *, us: bool = False) -> str:
    bought = to_buy(amount, measure)
    if measure.is_counted:
        return f"{bought:,.0f} {measure.unit if bought == 1 else plural(measure.unit)}".rstrip()
    if us:
        return _us_weight(amount) if measure.unit == "g" else _us_volume(amount)
    if bought >= 1000:
        return f"{_figure(bought / 1000)} {'kg' if measure.unit == 'g' else 'L'}"
    return f"{_figure(bought)} {measure.unit}"


def size_note(food: Food, grams: float, *, us: bool = False) -> str:
    """What the count alone does not say: the size of the cans, or how much of a head or loaf is used."""
    unit = measure_of(food).unit
    if unit == "can" and food.can_grams:
        size = f"{food.can_grams / _GRAMS_PER_OUNCE:.0f} oz" if us else f"{round(food.can_grams, -1):.0f} g"
        return f"about {size} a can"
    part = {"head": "clove", "loaf": "slice"}.get(unit, "")
    if grams and part in food.unit_grams:
        return quantity(grams / food.unit_grams[part], Measure(part, 1))
    return ""


def _us_weight(grams: float) -> str:
    ounces = grams / _GRAMS_PER_OUNCE
    ounces = _up(ounces * 0.99, 0.25 if ounces < 2 else 1)
    return f"{_figure(ounces)} oz" if ounces < 16 else f"{_figure(_up(ounces / 16, 0.25))} lb"


def _us_volume(ml: float) -> str:
    cups = ml / ML_PER_CUP * 0.98
    if cups < 0.2:
        return f"{_figure(_up(cups * 16, 1))} tbsp"
    if cups <= 3.75:
        return f"{_figure(_up(cups, 0.25))} cup{'s' * (cups > 1)}"
    return f"{_figure(_up(cups / 4, 0.5))} qt"


def _up(amount: float, step: float) -> float:
    return max(math.ceil(amount / step - _NOISE), 1) * step


def _figure(value: float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".")
