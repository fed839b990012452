"""What a week of cookings depends on besides the diet: keeping times, the shop, and who else eats."""

import datetime as dt
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mealplanner.diets.fitting import PORTIONS, Floats, Mask


@dataclass(frozen=True)
class Style:
    """How much work a week may be. Costs are on the scale of liking, where 0.25 is one star at one meal."""

    recipes: float  # at most, in a whole week
    minutes: float
    things: float
    dinners: int | None  # different ones, at least. None: no dinner twice
    recipe_cost: float
    minute_cost: float
    thing_cost: float
    again_costs: tuple[float, ...]  # of the second, third … time that a lunch or dinner is eaten
    small_again_costs: tuple[float, ...]  # the same for a breakfast, a snack or a side
    frozen_meals: int  # worth putting by for next week
    waste_cost: float = 2.8  # of a kilogram that is bought and goes off
    liking_weight: float = 1.0  # the fewer the dishes, the more each one matters


STYLES = {
    "light": Style(
        recipes=10,
        minutes=200,
        things=35,
        dinners=3,
        recipe_cost=0.12,
        minute_cost=0.004,
        thing_cost=0.03,
        again_costs=(0, 0.1, 0.55, 1.7),
        small_again_costs=(0, 0, 0.1, 0.3, 0.45),
        frozen_meals=2,
        liking_weight=1.3,
    ),
    "usual": Style(
        recipes=14,
        minutes=300,
        things=45,
        dinners=4,
        recipe_cost=0.02,
        minute_cost=0.003,
        thing_cost=0.025,
        again_costs=(0, 0.4, 1, 2),
        small_again_costs=(0, 0.05, 0.15, 0.5, 0.8),
        frozen_meals=2,
    ),
    "varied": Style(
        recipes=math.inf,
        minutes=math.inf,
        things=math.inf,
        dinners=None,
        recipe_cost=0,
        minute_cost=0.0005,
        thing_cost=0.005,
        again_costs=(0.3, 1, 2),
        small_again_costs=(0.3, 0.6, 0.9),
        frozen_meals=0,
        waste_cost=1,
    ),
}


@dataclass(frozen=True, eq=False)
class Cookery:
    """Each array has one place per dish along its first axis."""

    keeps: NDArray[np.int64]  # days after the day of cooking
    freezes: Mask
    batch: Floats  # it is made in multiples of this many servings; 0 for any amount
    groceries: sparse.csr_array  # dishes × things, in grams for a serving
    titles: NDArray[np.object_]
    wants_side: Floats  # 0 for a whole meal, to 1
    sides: NDArray[np.int64]  # the dishes that are the columns of `pairing`
    pairing: NDArray[np.float32]  # 0 for never together, to 1


@dataclass(frozen=True, eq=False)
class Things:
    """What is bought, staples aside. Each array has one place per thing."""

    pack: Floats  # grams; 0 for what is sold loose
    price: Floats  # of a gram; NaN where unknown
    keeps: Floats  # days from the shop
    spoils: Floats  # how much of what a week leaves of a pack goes off, from 0 to 1
    stock: Floats  # grams in the kitchen
    use_by: Floats  # of the stock, as the day's ordinal


@dataclass(frozen=True)
class StandingPot:
    """A cooking that is in the plan already, of this week or with something to spare from before it."""

    id: int
    dish: int
    day: dt.date
    servings: float
    spare: float
    fresh_until: dt.date
    usable_until: dt.date  # later than `fresh_until` if it can be frozen
    is_cooked: bool = False  # so what it takes has left the stock
    may_grow: bool = False
    is_own_amount: bool = False  # the person planned it, so it grows only for a leftover night
    is_housemates: bool = False  # it is shopped for, but is none of this person's work


class Band(NamedTuple):
    """What the new portions may add up to."""

    measure: str
    meal: str | None
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Guest:
    """A housemate with a diet of their own."""

    id: int
    seats: Mapping[tuple[dt.date, str], float]  # the meals that they join, and the energy that would suit
    bands: Mapping[dt.date | None, tuple[Band, ...]]  # by day; None for the week
    portions: tuple[float, ...] = PORTIONS


@dataclass(frozen=True, eq=False)
class Household:
    style: Style
    cookery: Cookery
    things: Things
    shop_day: dt.date  # the stock is that of this day, after what is cooked before it
    pots: tuple[StandingPot, ...] = ()
    guests: tuple[Guest, ...] = ()
    budget: float | None = None
    rest_days: frozenset[int] = frozenset()  # weekdays with no real cooking
    seed: int = 0
