"""Every dish and portion that could go into a day's open meals, and what each is worth.

Worth is on the scale of liking, from 0 to 1: a cost of 0.25 weighs as much as one star.
"""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mealplanner.diets.fitting import MEAL_SHARES, PORTIONS, Floats, Mask
from mealplanner.diets.presets import USUAL_KCAL
from mealplanner.recipes.courses import MEALS
from mealplanner.weeks.solver.problem import NO_DISH, NO_FAMILY, Indexes, OpenDay, Problem, Serving
from mealplanner.weeks.solver.sides import ROW_INDEX

PORTION_COSTS = dict(zip(PORTIONS, (0.3, 0.0, 0.06, 0.25), strict=True))
REPEAT_COST = 0.3  # for each earlier time in the week; twice that at lunch
NEXT_NIGHT_COST = 0.15  # of the same main ingredient on two nights running

_EXTRA_PORTIONS = (1.0, 2.0)
_SIZE_COST = 0.6  # of a main dish with twice its meal's share of the day's energy
_UNKNOWN_SIZE_COST = 0.2
_EXTRA_COST = 0.1
_FOOD_COST = 0.3
_DINNER_AT_LUNCH_COST = 0.15
_SHARING_GAIN = 0.015  # for each perishable that the week needs anyway
_MOST_SHARED = 4
_LEFTOVER_GAIN = 2.0
_ENERGY = ROW_INDEX["energy_kcal"]


@dataclass(frozen=True, eq=False)
class Choices:
    problem: Problem
    day: OpenDay
    dish: Indexes
    meal: Indexes  # a place in MEALS
    portion: Floats
    is_main: Mask

    @classmethod
    def of(cls, problem: Problem, day: OpenDay) -> "Choices":
        blocks = [
            (np.flatnonzero(allowed), MEALS.index(slot.meal), portion, is_main)
            for slot in day.slots
            for allowed, portions, is_main in (
                (slot.mains, PORTIONS, True),
                (slot.extras, _EXTRA_PORTIONS, False),
            )
            for portion in portions
        ] or [(np.empty(0, dtype=np.int64), 0, 1.0, True)]
        dishes, *others = zip(*blocks, strict=True)
        meal, portion, is_main = (np.repeat(each, list(map(len, dishes))) for each in others)
        return cls(problem, day, np.concatenate(dishes), meal, portion, is_main)

    def at(self, *meals: str) -> Mask:
        return np.asarray(np.array([meal in meals for meal in MEALS])[self.meal])

    def amounts(self, measure: str) -> Floats:
        return np.asarray(self.problem.dishes.amounts[ROW_INDEX[measure]][self.dish] * self.portion)

    def index_of(self, serving: Serving) -> int:
        same = (
            (self.dish == serving.dish)
            & (self.portion == serving.portion)
            & (self.is_main == serving.is_main)
        )
        return int(np.flatnonzero(same & self.at(serving.meal))[0])

    def servings(self, chosen: Indexes) -> list[Serving]:
        return [
            Serving(
                self.day.date,
                MEALS[self.meal[index]],
                int(self.dish[index]),
                float(self.portion[index]),
                self.problem.dishes.amounts[:, self.dish[index]] * self.portion[index],
                bool(self.is_main[index]),
                bool(self.is_leftover[index]),
            )
            for index in sorted(chosen, key=lambda index: (self.meal[index], not self.is_main[index]))
        ]

    @cached_property
    def today(self) -> list[Serving]:
        return [serving for serving in self.problem.planned if serving.day == self.day.date]

    @cached_property
    def family(self) -> Indexes:
        """Only of what sets the character of a meal."""
        counts = self.is_main & ~self.is_leftover & ~self.at("snack")
        return np.where(counts, self.problem.dishes.family[self.dish], NO_FAMILY)

    @cached_property
    def is_leftover(self) -> Mask:
        cooked = self._dinners(-1) if self.day.wants_leftovers else []
        dishes = [serving.dish for serving in cooked if not serving.is_leftover]
        return np.asarray((self.times_in(dishes) > 0) & self.is_main & self.at("dinner"))

    @cached_property
    def only_once(self) -> Mask:
        """What the week may not hold twice."""
        is_dinner = self.problem.dishes.is_dinner[self.dish] | self.at("dinner")
        return np.asarray(is_dinner & self.is_main & ~self.is_leftover)

    def times_in(self, dishes: Iterable[int]) -> Indexes:
        known = np.array([dish for dish in dishes if dish != NO_DISH], dtype=np.int64)
        return np.bincount(known, minlength=len(self.problem.dishes))[self.dish]

    def values(self, thrifty: bool = False) -> Floats:
        """A thrifty day leaves dinner dishes for the other days' dinners."""
        dishes, week = self.problem.dishes, [serving.dish for serving in self.problem.in_week]
        liking, is_food = dishes.liking[self.dish], dishes.is_food[self.dish]
        as_main = liking - self._size_costs() + self._sharing(week)
        as_main -= (dishes.is_dinner[self.dish] & self.at("lunch")) * (
            5 if thrifty else _DINNER_AT_LUNCH_COST
        )
        neighbours = [dishes.family[serving.dish] for serving in (*self._dinners(-1), *self._dinners(1))]
        for family in neighbours:
            as_main -= NEXT_NIGHT_COST * (self.at("dinner") & (self.family == family) & (family != NO_FAMILY))
        # An extra always costs, so it is there only when a rule needs it.
        as_extra = np.minimum(liking - 1, 0) / 2 - np.where(is_food, _FOOD_COST, _EXTRA_COST)
        repeats = REPEAT_COST * np.where(is_food, 0.2, 1 + self.at("lunch")) * self.times_in(week)
        values = np.where(self.is_main, as_main, as_extra)
        values += np.where(self.is_leftover, _LEFTOVER_GAIN, -repeats)
        return np.asarray(values - np.interp(self.portion, PORTIONS, list(PORTION_COSTS.values())))

    def _dinners(self, days_away: int) -> list[Serving]:
        place = (self.day.date + dt.timedelta(days=days_away), "dinner")
        return [
            serving
            for serving in self.problem.planned
            if (serving.day, serving.meal) == place and serving.is_main and serving.dish != NO_DISH
        ]

    def _size_costs(self) -> Floats:
        aims, weight = energy_aims(self.day, self.today)
        sizes = self.amounts("energy_kcal") / np.array([aims[meal] for meal in MEALS])[self.meal]
        return size_costs(sizes, weight * np.where(self.at("snack"), 0.4, 1))

    def _sharing(self, week: list[int]) -> Floats:
        perishables = self.problem.dishes.perishables
        bought = np.zeros(perishables.shape[1])
        bought[perishables[[dish for dish in week if dish != NO_DISH]].indices] = 1
        return np.asarray(_SHARING_GAIN * np.minimum(perishables @ bought, _MOST_SHARED)[self.dish])


def energy_aims(day: OpenDay, today: Iterable[Serving]) -> tuple[dict[str, float], float]:
    """Each meal's share of the energy that the day has left, and how much keeping to that matters."""
    daily = [rule for rule in day.rules if rule.measure == "energy_kcal" and not rule.meal]
    bounds = [bound for rule in daily for bound in (rule.min, rule.max) if bound is not None]
    target = max(float(np.mean(bounds)), 1.0) if bounds else USUAL_KCAL
    left = target - np.nansum([serving.amounts[_ENERGY] for serving in today])
    open_share = sum(MEAL_SHARES[slot.meal] for slot in day.slots) or 1
    whole = float(np.clip(left / open_share, target / 2, target * 1.5)) if bounds else target
    return {meal: share * whole for meal, share in MEAL_SHARES.items()}, 1 if bounds else 0.5


def size_costs(sizes: Floats, weight: Floats | float) -> Floats:
    """`sizes` are energies, in parts of what is aimed at."""
    off = np.minimum((sizes - 1) ** 2, 4)
    return np.asarray(np.nan_to_num(_SIZE_COST * weight * off, nan=_UNKNOWN_SIZE_COST))
