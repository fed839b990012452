"""The places that the search fills, and what each option at each portion is worth there by itself."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mealplanner.diets.fitting import MEAL_SHARES, PORTIONS, Floats, Mask
from mealplanner.weeks.solver.bounds import Bounds
from mealplanner.weeks.solver.choices import PORTION_COSTS, energy_aims, size_costs
from mealplanner.weeks.solver.household import Household, Style
from mealplanner.weeks.solver.menu import NOTHING, Menu
from mealplanner.weeks.solver.problem import COOKED_MEALS, NO_DISH, OpenDay, Problem, Slot
from mealplanner.weeks.solver.rows import MOST_EXTRAS
from mealplanner.weeks.solver.sides import ROW_INDEX, counted_on, high_end

NEVER = -1e6  # the worth of what may not be there; finite, so that sums of it can be compared

_BARE_COST = 0.35  # of a dish that is no meal without a side, which a side more than makes up for
_DINNER_WEIGHT = 1.4  # favourites belong in the evening
_LIGHT_DINNER_COST = 0.15  # of a lunch dish in the evening
_SIDE_COST = 0.03
_FOOD_COST = 0.22
_SECOND_EXTRA_COST = 0.08
_NO_PORTION_COST = 3.0  # for a housemate whose diet has no room for the dish
_NO_SNACK_COST = 5.0  # more than a wish can ask, so only a demand takes the snack away
_EMPTY_MEAL_COST = 1000.0
_ENERGY = ROW_INDEX["energy_kcal"]


@dataclass(frozen=True, eq=False)
class Place:
    """A meal's main dish, or one of its extras."""

    day: int  # a place in the problem's days
    date: int  # as an ordinal
    slot: Slot
    main: int  # the place of the meal's main dish
    is_main: bool
    in_week: bool
    allowed: Mask
    worth: list[Floats]  # for each person: portions × options

    @property
    def meal(self) -> str:
        return self.slot.meal


def portions_of(household: Household) -> list[tuple[float, ...]]:
    """What each person can be given."""
    return [PORTIONS, *((0.0, *guest.portions) for guest in household.guests)]


def lay_places(problem: Problem, household: Household, menu: Menu, bounds: Bounds) -> list[Place]:
    """In the order in which they are eaten."""
    places: list[Place] = []
    week, style = problem.days[0].date.isocalendar()[:2], household.style
    for index, day in sorted(enumerate(problem.days), key=lambda each: each[1].date):
        today = [serving for serving in problem.planned if serving.day == day.date]
        aims, weight = energy_aims(day, today)
        possible = _with_known_amounts(menu, bounds) & _in_date(menu, day)
        possible &= ~(
            np.isin(menu.dish, [each.dish for each in today if each.dish != NO_DISH]) & menu.is_recipe
        )
        for slot in day.slots:
            main = len(places)
            for number in range(1 + MOST_EXTRAS):
                allowed = possible & _offered(problem, menu, day, slot, is_main=not number)
                if number and not allowed.any():
                    break
                own = None if number else _main_worth(problem, style, menu, slot, aims[slot.meal], weight)
                worth = [_extra_worth(problem, menu, slot, number) if own is None else own]
                worth[0][:, ~allowed] = NEVER
                worth[0][:, NOTHING] = (
                    0 if number else -(_NO_SNACK_COST if slot.optional else _EMPTY_MEAL_COST)
                )
                worth += _guests_worth(household, menu, day, slot, is_main=not number)
                in_week = day.date.isocalendar()[:2] == week
                places.append(
                    Place(index, day.date.toordinal(), slot, main, not number, in_week, allowed, worth)
                )
    return places


def _with_known_amounts(menu: Menu, bounds: Bounds) -> Mask:
    """An unknown amount never fits under a maximum."""
    grid = bounds.high[: bounds.grid_size].reshape(bounds.pace + 1, len(bounds.lines))
    limited = [line for line, highs in zip(bounds.lines, grid.T, strict=True) if highs.min() < math.inf]
    rows = [ROW_INDEX[line.measure] for line in limited if not line.meal and not line.person]
    return np.asarray(~np.isnan(menu.amounts[rows]).any(axis=0) & menu.is_something)


def _in_date(menu: Menu, day: OpenDay) -> Mask:
    pots = (option.pot for option in menu.options)
    return np.array([pot is None or pot.day < day.date <= pot.usable_until for pot in pots])


def _offered(problem: Problem, menu: Menu, day: OpenDay, slot: Slot, *, is_main: bool) -> Mask:
    offered = (slot.mains if is_main else slot.extras)[menu.dish] & (menu.is_trial == slot.is_trial)
    offered &= ~(menu.is_new & menu.was_dinner)
    if not is_main and slot.meal == "snack":
        offered &= menu.is_food | slot.is_trial
    for rule in day.rules:
        if rule.meal == slot.meal and rule.max is not None:
            offered &= ~np.isnan(menu.amounts[ROW_INDEX[counted_on(rule)]])
    if not (day.wants_leftovers and slot.meal == "dinner"):
        pots = (option.pot for option in menu.options)
        offered &= np.array([not (pot and pot.is_own_amount and pot.spare < 0.5) for pot in pots])
    return np.asarray(offered)


def _liking(problem: Problem, menu: Menu, slot: Slot) -> Floats:
    return (problem.dishes.liking if slot.liking is None else slot.liking).take(menu.dish)


def _main_worth(problem: Problem, style: Style, menu: Menu, slot: Slot, aim: float, weight: float) -> Floats:
    portions = np.array(PORTIONS)[:, None]
    # A dish that wants a side leaves room for one.
    energy = menu.amounts[_ENERGY] * portions / (1 - 0.25 * menu.wants_side)
    costs = size_costs(energy / aim, weight * (0.4 if slot.meal == "snack" else 1))
    costs += _BARE_COST * menu.wants_side * (slot.meal in COOKED_MEALS)
    is_dinner = slot.meal == "dinner"
    costs += _LIGHT_DINNER_COST * ~problem.dishes.is_dinner[menu.dish] * is_dinner
    liking = _liking(problem, menu, slot) * style.liking_weight * (_DINNER_WEIGHT if is_dinner else 1)
    return np.asarray(liking - costs - np.array([*PORTION_COSTS.values()])[:, None])


def _extra_worth(problem: Problem, menu: Menu, slot: Slot, number: int) -> Floats:
    """An extra always costs, so it is there only when a rule or the main dish wants it."""
    as_side = np.minimum(_liking(problem, menu, slot) - 0.8, 0) / 2 - _SIDE_COST
    sides = as_side - np.array([*PORTION_COSTS.values()])[:, None]
    foods = np.array([{1.0: 0, 2.0: -0.12}.get(portion, NEVER) for portion in PORTIONS])[:, None] - _FOOD_COST
    return np.asarray(np.where(menu.is_food, foods, sides) - _SECOND_EXTRA_COST * (number - 1))


def _guests_worth(
    household: Household, menu: Menu, day: OpenDay, slot: Slot, *, is_main: bool
) -> Iterator[Floats]:
    for guest in household.guests:
        worth = np.full((1 + len(guest.portions), len(menu)), NEVER)
        aim = None if slot.is_trial else guest.seats.get((day.date, slot.meal))
        if aim is not None:
            portions = np.array(guest.portions)[:, None]
            costs = np.interp(portions, PORTIONS, [*PORTION_COSTS.values()])
            worth[1:] = -costs - (size_costs(menu.amounts[_ENERGY] * portions / aim, 1) if is_main else 0)
            bands = (*guest.bands.get(day.date, ()), *guest.bands.get(None, ()))
            limited = [
                high_end(band.measure)
                for band in bands
                if band.high < math.inf and band.meal in (None, slot.meal)
            ]
            worth[1:, np.isnan(menu.amounts[[ROW_INDEX[name] for name in limited]]).any(axis=0)] = NEVER
        wanted = (
            _NO_PORTION_COST * MEAL_SHARES[slot.meal] / MEAL_SHARES["dinner"]
            if is_main
            else 0.1 * ~menu.is_food
        )
        worth[0] = 0 if aim is None else -wanted
        worth[0, NOTHING], worth[1:, NOTHING] = 0, NEVER
        yield worth
