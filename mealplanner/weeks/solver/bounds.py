"""Every sum that a week must or should keep within bounds, as places in one vector."""

import datetime as dt
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mealplanner.diets.fitting import MEAL_SHARES
from mealplanner.diets.rules import Rule
from mealplanner.weeks.solver.household import Household
from mealplanner.weeks.solver.menu import Menu
from mealplanner.weeks.solver.problem import (
    COOKED_MEALS,
    Budget,
    DayTime,
    Demand,
    DifferentDinners,
    OpenDay,
    Problem,
    TimeLimit,
    known_total,
)
from mealplanner.weeks.solver.sides import counted_on, high_end

_SMALL_PART = 0.5  # of the week's meals. Planning less than this cannot be blamed for the whole week's work


class Line(NamedTuple):
    """What one person's portions add to one measure."""

    person: int  # 0 for the planner, then the guests
    measure: str  # a name in `ROW_INDEX`
    meal: str | None
    is_wish: bool = False  # keeps a guest's minimum, which may be missed, apart from their maximum


class Bound(NamedTuple):
    low: float = -math.inf
    high: float = math.inf
    scale: float = 1.0  # a miss of this much is a very large one
    is_hard: bool = True
    demand: Demand | None = None
    day: dt.date | None = None
    is_firm: bool = True  # its price rises for as long as it is missed


class Bounds:
    """First each day's lines, then the week's, then the week's again for its pace, then the counts."""

    def __init__(self, problem: Problem, household: Household, menu: Menu) -> None:
        self.problem, self.household = problem, household
        days = problem.days
        on_lines = list(self._of_lines())
        self.lines = list(dict.fromkeys(line for _, line, _ in on_lines))  # person by person
        self.has_weekly_lines = any(period >= len(days) for period, _, _ in on_lines)
        self.week, self.pace = len(days), len(days) + 1
        self.grid_size = (len(days) + 2) * len(self.lines)
        self._all = [Bound()] * self.grid_size
        for period, line, bound in on_lines:
            at = period * len(self.lines) + self.lines.index(line)
            earlier = self._all[at]
            self._all[at] = bound._replace(
                low=max(bound.low, earlier.low), high=min(bound.high, earlier.high)
            )
        self._add_counts(menu)

        self.size = len(self._all)
        self.low, self.high, self.scale = np.array([bound[:3] for bound in self._all], dtype=float).T
        self.is_hard = np.array([bound.is_hard for bound in self._all])
        self.is_firm = np.array([bound.is_firm for bound in self._all])

    def __getitem__(self, at: int) -> Bound:
        return self._all[at]

    def _add(self, bound: Bound) -> int:
        self._all.append(bound)
        return len(self._all) - 1

    def _of_lines(self) -> Iterator[tuple[int, Line, Bound]]:
        problem, week = self.problem, len(self.problem.days)
        for index, day in enumerate(problem.days):
            today = [serving for serving in problem.planned if serving.day == day.date]
            for rule in day.rules:
                yield (
                    index,
                    Line(0, counted_on(rule), rule.meal),
                    _left_of(rule, known_total(today, rule), day.date),
                )
        now = sum(MEAL_SHARES[slot.meal] for day in problem.days for slot in day.slots)
        later = sum(MEAL_SHARES[meal] for meal in problem.left_open)
        for rule in problem.weekly_rules:
            line, left = (
                Line(0, counted_on(rule), None),
                _left_of(rule, known_total(problem.in_week, rule), None),
            )
            yield week, line, left._replace(low=-math.inf) if later else left
            if later and now:
                share = now / (now + later)
                yield (
                    week + 1,
                    line,
                    Bound(left.low * share, left.high * share, left.scale, False, is_firm=False),
                )
        periods: dict[dt.date | None, int] = {day.date: index for index, day in enumerate(problem.days)}
        for person, guest in enumerate(self.household.guests, 1):
            for date, bands in guest.bands.items():
                for measure, meal, low, high in bands:
                    period, scale = periods.get(date, week), max(high if high < math.inf else low, 1)
                    if high < math.inf:
                        yield (
                            period,
                            Line(person, high_end(measure), meal),
                            Bound(high=max(high, 0), scale=scale),
                        )
                    if low > 0:
                        yield (
                            period,
                            Line(person, measure, meal, True),
                            Bound(low, scale=scale, is_hard=False),
                        )

    def _add_counts(self, menu: Menu) -> None:
        problem, style, budget = self.problem, self.household.style, self.household.budget
        slots = [slot for day in problem.days for slot in day.slots if not slot.is_trial]
        self.too_slow = [
            self._add(Bound(high=0, scale=5, demand=_time_for_a_dish(day), day=day.date))
            for day in problem.days
        ]
        self.day_minutes = [self._add(self._day_time(day.date, day.day_minutes)) for day in problem.days]
        self.dinners_again = self._add(
            Bound(high=0 if problem.wants_different_dinners else math.inf, scale=5, demand=DifferentDinners())
        )
        chances = sum(meal in COOKED_MEALS for meal in problem.left_open)
        on_trial = [slot for day in problem.days for slot in day.slots if slot.is_trial]
        most = sum(slot.meal in COOKED_MEALS for slot in slots) if on_trial else math.inf
        self.frequencies = []
        for frequency in problem.frequencies:
            count = problem.count(frequency)
            low = min((frequency.min or 0) - count - chances, most)
            high = math.inf if frequency.max is None else frequency.max - count
            self.frequencies.append(self._add(Bound(low, high, 5, demand=frequency)))
        self.cost = self._add(
            Bound() if budget is None else Bound(-1, budget, budget or 1, True, Budget(budget))
        )

        planned = {(serving.day, serving.meal) for serving in problem.in_week}
        share = min((len(slots) + len(planned)) / 28 + 0.15, 1)
        is_firm = len(slots) >= _SMALL_PART * (len(slots) + len(planned))
        # Where most times are guesses, their sum is not worth a duller week.
        is_timed = 2 * np.isnan(menu.stated_minutes).sum() <= (menu.is_new & menu.is_recipe).sum()
        self.recipes, self.minutes, self.things = (
            self._add(Bound(high=limit * share, scale=min(limit, 1e6), is_hard=False, is_firm=firm))
            for limit, firm in (
                (style.recipes, is_firm),
                (style.minutes, is_firm and is_timed),
                (style.things, is_firm),
            )
        )
        nights = sum(slot.meal == "dinner" for slot in slots) + sum(meal == "dinner" for _, meal in planned)
        fresh = nights - sum(day.wants_leftovers for day in problem.days)
        least = min(math.ceil((style.dinners or 0) * nights / 7), fresh)
        self.dinners = self._add(Bound(least, scale=5, is_hard=False, is_firm=is_firm))

    def _day_time(self, date: dt.date, limit: int | None) -> Bound:
        if limit is None:
            return Bound()
        minutes = self.problem.dishes.minutes
        pots = (
            pot for pot in self.household.pots if pot.day == date and pot.dish >= 0 and not pot.is_housemates
        )
        left = max(limit - np.nansum([minutes[pot.dish] for pot in pots]), 0)
        return Bound(high=left, scale=100, demand=DayTime(limit), day=date)


def _time_for_a_dish(day: OpenDay) -> Demand:
    return (
        TimeLimit(day.max_minutes or 0)
        if day.max_minutes == day.dish_minutes
        else DayTime(day.day_minutes or 0)
    )


def _left_of(rule: Rule, already: float, day: dt.date | None) -> Bound:
    scale = max(rule.max or rule.min or 0, 1)
    return Bound(
        rule.min - already if rule.min else -math.inf,
        math.inf if rule.max is None else rule.max - already,
        scale if day else max(scale / 7, 2),
        demand=rule,
        day=day,
    )
