"""What the solver is asked, and what it answers."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mealplanner.diets.fitting import Floats, Mask
from mealplanner.diets.rules import MAX_BOUND, Rule
from mealplanner.foods.food import FAMILIES
from mealplanner.weeks.solver.household import Household
from mealplanner.weeks.solver.sides import ROW_INDEX, counted_on, with_one_row_each

Indexes = NDArray[np.int64]

NO_DISH = -1
NO_FAMILY = -1
COOKED_MEALS = ("lunch", "dinner")

# What a frequency rule can count: its label, and the main ingredients that it takes in.
KINDS = {
    "fish": ("Fish", ("fish",)),
    "seafood": ("Fish or shellfish", ("fish", "shellfish")),
    "poultry": ("Poultry", ("poultry",)),
    "red_meat": ("Red meat", ("beef", "pork", "lamb", "game")),
    "meat_free": ("Vegetarian", ()),
    "pulses": ("Beans and lentils", ("pulses",)),
    "tofu": ("Tofu", ("tofu",)),
    "eggs": ("Eggs", ("eggs",)),
    "pasta": ("Pasta", ("pasta",)),
}


@dataclass(frozen=True, eq=False)
class Dishes:
    """Recipes and single foods. Each array has one place per dish along its last axis."""

    amounts: Floats  # `ROW_INDEX` × dishes, per serving; NaN where unknown
    liking: Floats  # about 0 to 1
    minutes: Floats  # NaN where unknown
    family: Indexes  # of the main ingredient, as a place in FAMILIES
    is_dinner: Mask  # by its own course
    is_food: Mask
    is_meat_free: Mask
    perishables: sparse.csr_array  # dishes × ingredients

    def __len__(self) -> int:
        return len(self.liking)

    def of_kind(self, kind: str) -> Mask:
        if kind == "meat_free":
            return self.is_meat_free
        return np.isin(self.family, [FAMILIES.index(family) for family in KINDS[kind][1]])


@dataclass(frozen=True, eq=False)
class Serving:
    """Something in a meal, whether it was there already or the solver put it there."""

    day: dt.date
    meal: str
    dish: int  # NO_DISH for what is not among the dishes
    portion: float
    amounts: Floats  # of the whole portion
    is_main: bool = True
    is_leftover: bool = False
    guest: int | None = None  # the housemate whose portion it is
    cooking: "Cooking | None" = None


@dataclass(frozen=True, eq=False)
class Cooking:
    """The pot that servings come from. They share this object."""

    servings: float  # all that is made
    spare: float
    standing_id: int | None = None  # of a pot that is in the plan already


@dataclass(frozen=True, eq=False)
class Slot:
    """A meal to fill: with one of `mains`, and perhaps some of `extras` beside it."""

    meal: str
    mains: Mask
    extras: Mask
    optional: bool = False
    liking: Floats | None = None  # of the whole table, where that is not the planner's own
    others: float = 0.0  # servings for those who have no diet
    at_least: float = 0.0  # servings that the main dish's pot must have
    tie: str = ""  # slots with one tie get one main dish
    is_trial: bool = False  # filled only to show that the meal has room, and not cooked


@dataclass(frozen=True)
class OpenDay:
    date: dt.date
    rules: tuple[Rule, ...]  # per meal and per day
    slots: tuple[Slot, ...]
    max_minutes: int | None = None
    wants_leftovers: bool = False
    day_minutes: int | None = None  # of all its cookings together

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", tuple(with_one_row_each(self.rules)))

    @property
    def dish_minutes(self) -> int | None:
        """The most that one dish may take, by either limit."""
        return min(
            (limit for limit in (self.max_minutes, self.day_minutes) if limit is not None), default=None
        )


@dataclass(frozen=True)
class Frequency:
    """How many of a week's lunches and dinners are of a kind."""

    kind: str
    min: int | None = None
    max: int | None = None

    @property
    def label(self) -> str:
        return KINDS[self.kind][0]


@dataclass(frozen=True)
class TimeLimit:
    minutes: int


@dataclass(frozen=True)
class DifferentDinners:
    """No dinner twice in a week, unless as leftovers."""


@dataclass(frozen=True)
class FilledMeal:
    meal: str


@dataclass(frozen=True)
class DayTime:
    minutes: int


@dataclass(frozen=True)
class Budget:
    amount: float
    in_words: str = ""


Demand = Rule | Frequency | TimeLimit | DifferentDinners | FilledMeal | DayTime | Budget
Bounded = TypeVar("Bounded", Rule, Frequency)


@dataclass(frozen=True, eq=False)
class Problem:
    """Some days of one week."""

    dishes: Dishes
    days: tuple[OpenDay, ...]
    planned: tuple[Serving, ...] = ()  # of the whole week, and the day before it
    weekly_rules: tuple[Rule, ...] = ()
    frequencies: tuple[Frequency, ...] = ()
    left_open: tuple[str, ...] = ()  # the week's other empty meals, which can still meet weekly minimums
    household: Household | None = None  # without one, every dish is made afresh in any amount

    def __post_init__(self) -> None:
        object.__setattr__(self, "weekly_rules", tuple(with_one_row_each(self.weekly_rules)))

    @property
    def wants_different_dinners(self) -> bool:
        return self.household is None or self.household.style.dinners is None

    def with_planned(self, servings: Iterable[Serving]) -> "Problem":
        return replace(self, planned=(*self.planned, *servings))

    @property
    def in_week(self) -> list[Serving]:
        week = self.days[0].date.isocalendar()[:2]
        return [serving for serving in self.planned if serving.day.isocalendar()[:2] == week]

    def count(self, frequency: Frequency) -> int:
        of_kind = self.dishes.of_kind(frequency.kind)
        return len(
            {
                (serving.day, serving.meal)
                for serving in self.in_week
                if serving.meal in COOKED_MEALS
                and serving.is_main
                and serving.dish != NO_DISH
                and of_kind[serving.dish]
            }
        )

    def no_worse_than(self, replaced: Iterable[Serving]) -> "Problem":
        """With each weekly bound that the week missed before the change moved to where the week stood."""
        before = self.with_planned(replaced)
        rules = (_taking_in(rule, known_total(before.in_week, rule)) for rule in self.weekly_rules)
        frequencies = (_taking_in(frequency, before.count(frequency)) for frequency in self.frequencies)
        return replace(self, weekly_rules=tuple(rules), frequencies=tuple(frequencies))


@dataclass(frozen=True)
class Conflict:
    """Demands that cannot all hold, though without any one of them the rest can."""

    day: dt.date
    demands: tuple[Demand, ...]
    proven: bool  # False where the search ran out of time


def known_total(servings: Iterable[Serving], rule: Rule) -> float:
    row = ROW_INDEX[counted_on(rule)]
    return float(
        np.nansum([serving.amounts[row] for serving in servings if rule.meal in (None, serving.meal)])
    )


def _taking_in(bounded: Bounded, amount: float) -> Bounded:
    low, high = bounded.min, bounded.max
    wider: dict[str, Any] = {
        "min": None if low is None else min(low, amount),
        "max": None if high is None else min(max(high, amount), MAX_BOUND),
    }
    return replace(bounded, **wider)
