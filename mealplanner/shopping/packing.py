"""Whole packs of a food, in the measure in which the list counts it. Plain Python."""

import math
from dataclasses import dataclass

from mealplanner.foods.food import Food
from mealplanner.foods.shop.buying import Buying
from mealplanner.foods.shop.shop_measures import Measure, measure_of, to_buy

_SLACK = 0.03  # of one pack: 510 g of mince is not worth a second 500 g
_ABOUT_ONE = 0.15  # a shop's can is a little smaller or larger than the food table's
_USUAL_LOOSE_GRAMS = 250


def pack_of(food: Food, buying: Buying) -> float:
    """0 for what is weighed out. What is counted is bought whole, also where it is sold loose."""
    measure = measure_of(food)
    pack = (buying.pack_grams or 0) / measure.grams
    if measure.is_counted and (not pack or abs(pack - round(pack)) < _ABOUT_ONE * round(pack)):
        return max(round(pack), 1)
    return pack


def priced_share(food: Food, buying: Buying) -> float:
    """The shop's pack as a share of the list's, which is rounded to whole cans or pieces."""
    return buying.pack_grams / (pack_of(food, buying) * measure_of(food).grams) if buying.pack_grams else 1


def usual_amount(food: Food, buying: Buying) -> float:
    """What "some" is taken to be: one pack, or a usual helping of what is sold loose."""
    return pack_of(food, buying) or _USUAL_LOOSE_GRAMS / measure_of(food).grams


@dataclass(frozen=True)
class Packs:
    count: int  # 0 for what is weighed out
    amount: float


def whole_packs(amount: float, pack: float, measure: Measure) -> Packs:
    """At least one pack, also for no stated amount. A last pack that is a little short is made to do."""
    if not pack:
        return Packs(0, amount)
    wanted = min(amount, to_buy(amount, measure)) if measure.is_counted else amount
    count = max(math.ceil(wanted / pack - _SLACK), 1)
    return Packs(count, max(count * pack, amount))
