"""The smallest change that brings a day back under its limits: the fewest dishes, then the gentlest steps."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mealplanner.diets.fitting import Floats
from mealplanner.diets.rules import Rule
from mealplanner.weeks.solver.choices import Choices
from mealplanner.weeks.solver.problem import NO_DISH, Problem, Serving, known_total
from mealplanner.weeks.solver.programme import Effort, Programme, Row, solve
from mealplanner.weeks.solver.rows import rule_row
from mealplanner.weeks.solver.sides import ROW_INDEX, counted_on

# Any one change costs less than any two, unless it takes away a dish that is relied on.
_RESIZE_COST = 1.0  # and up to 0.4 more, by how much of the dish goes or comes
_DROP_COST = 1.45
_REPLACE_COST = 1.5  # and up to 0.3 more for a poor choice
_EMPTY_MEAL_COST = 1.95
_RELIED_ON_COST = 1.2  # more, so that two other changes come first
_SHORTFALL_PRICE = 10.0
_MOST_STEPS = 20


@dataclass(frozen=True, eq=False)
class Alteration:
    """A new portion of `serving`: nought takes it out, perhaps for a `replacement`."""

    serving: Serving
    portion: float
    replacement: Serving | None = None
    place: int = 0  # of `serving`, among the movable ones


@dataclass(frozen=True)
class Leeway:
    """How far a serving's pot, and the others who eat from it, let it change."""

    most: float = math.inf  # servings
    is_relied_on: bool = False  # by other meals or people
    may_go: bool = True  # with nothing in its place


def smallest_mend(
    problem: Problem, movable: Sequence[Serving], seconds: float, leeways: Sequence[Leeway] = ()
) -> list[Alteration] | None:
    """`problem` has one day, with a slot for each meal that may get another dish, and all else as planned.

    None where what cannot be moved is over a daily limit by itself.
    """
    deadline = time.monotonic() + seconds
    options = _Options(problem, movable, leeways or [Leeway()] * len(movable))
    day, fixed = problem.days[0], options.choices.today
    filled = {serving.meal for serving in (*fixed, *movable)}
    is_full = filled >= {"breakfast", "lunch", "dinner"}
    limits, floors, weekly, no_worse = [], [], [], []
    for rule in (*day.rules, *problem.weekly_rules):
        already = known_total(problem.in_week if rule.per == "week" else fixed, rule)
        row, now = rule_row(rule, options.amounts(rule), already), known_total(movable, rule)
        if rule.per == "week":
            weekly.append(replace(row, low=-math.inf))
            no_worse.append(replace(row, low=-math.inf, high=max(row.high, now)))
        else:
            limits.append(replace(row, low=-math.inf))
        # Meals that are still empty can make up for a minimum.
        if rule.min and (is_full or rule.meal in filled):
            floors.append(replace(row, low=min(row.low, now), high=math.inf))
    yielding = [replace(row, price=_SHORTFALL_PRICE / row.scale) for row in floors]
    for rows in ([*weekly, *floors], [*weekly, *yielding], [*no_worse, *floors], [*no_worse, *yielding]):
        answer = solve(options.programme([*limits, *rows]), Effort(widths=(40, 400, 4000)), deadline)
        if answer.chosen is not None:
            changes = (options.alteration(int(index)) for index in answer.chosen[0])
            return [change for change in changes if change.portion != change.serving.portion]
    return None


class _Options:
    """What each movable serving could become: first every new portion, then every replacement."""

    def __init__(self, problem: Problem, movable: Sequence[Serving], leeways: Sequence[Leeway]) -> None:
        self.choices, self._movable = Choices.of(problem, problem.days[0]), movable
        self._resized = [
            Alteration(serving, portion, place=place)
            for place, (serving, leeway) in enumerate(zip(movable, leeways, strict=True))
            for portion in _portions(serving, leeway)
        ]
        self._is_relied_on = np.array([leeway.is_relied_on for leeway in leeways], dtype=bool)
        around = Choices.of(problem.with_planned(movable), problem.days[0])
        fresh = around.is_main & (around.times_in(each.dish for each in around.problem.in_week) == 0)
        if (limit := around.day.max_minutes) is not None:
            fresh &= problem.dishes.minutes[around.dish] <= limit
        others = [np.flatnonzero(fresh & around.at(each.meal) & each.is_main) for each in movable]
        self._others = np.concatenate([np.empty(0, dtype=np.int64), *others])
        owners = [change.place for change in self._resized]
        self._owners = np.append(owners, np.repeat(range(len(movable)), list(map(len, others)))).astype(int)

    def amounts(self, rule: Rule) -> Floats:
        row = ROW_INDEX[counted_on(rule)]
        resized = [each.serving.amounts[row] * each.portion / each.serving.portion for each in self._resized]
        amounts = np.append(np.nan_to_num(resized), self.choices.amounts(counted_on(rule))[self._others])
        counted = np.array([rule.meal in (None, serving.meal) for serving in self._movable], dtype=bool)
        return np.where(counted[self._owners], amounts, 0)

    def programme(self, rows: list[Row]) -> Programme:
        poorness = np.clip(1 - self.choices.values()[self._others], 0, 3) / 10
        costs = np.append([_cost(change) for change in self._resized], _REPLACE_COST + poorness)
        goes = np.append([not change.portion for change in self._resized], np.ones(len(self._others)))
        costs += _RELIED_ON_COST * goes * self._is_relied_on[self._owners]
        dishes = np.append(NO_DISH - np.arange(len(self._resized)), self.choices.dish[self._others])
        one_each = [Row(self._owners == owner, 1, 1) for owner in range(len(self._movable))]
        is_other = np.arange(len(costs)) >= len(self._resized)
        return Programme(-costs, 2 * self._owners + is_other, dishes, [*one_each, *rows])

    def alteration(self, index: int) -> Alteration:
        if index < len(self._resized):
            return self._resized[index]
        (other,) = self.choices.servings(self._others[[index - len(self._resized)]])
        place = int(self._owners[index])
        return Alteration(self._movable[place], 0, other, place)


def _portions(serving: Serving, leeway: Leeway) -> list[float]:
    """Halves, as the planner's buttons step; nothing grows past two servings."""
    halves = np.arange(min(max(serving.portion, 2) * 2, _MOST_STEPS) + 1) / 2
    sizes = halves[(halves <= min(max(serving.portion, 2), leeway.most)) & ((halves > 0) | leeway.may_go)]
    return list(dict.fromkeys([serving.portion, *sizes.tolist()]))


def _cost(change: Alteration) -> float:
    serving = change.serving
    if change.portion == serving.portion:
        return 0.0
    if change.portion:
        return _RESIZE_COST + 0.4 * min(abs(change.portion / serving.portion - 1), 1)
    return _EMPTY_MEAL_COST if serving.is_main and serving.meal != "snack" else _DROP_COST
