"""The few hundred dishes among which a week's cookings are searched for."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mealplanner.diets.fitting import Floats, Mask
from mealplanner.weeks.solver.choices import Choices
from mealplanner.weeks.solver.household import Household
from mealplanner.weeks.solver.problem import COOKED_MEALS, Dishes, Indexes, OpenDay, Problem, Slot
from mealplanner.weeks.solver.rows import day_programme

_GUESSED_DINNER_MINUTES, _GUESSED_MINUTES = 30.0, 12.0
_BEST = 50  # of each meal's main dishes
_SPECIAL = 15  # of the easiest, the cheapest, and those within each time limit
_OF_A_KIND = 6  # for each frequency, and each food in the kitchen that is near its date
_EXTRAS = 20
_MOST_URGENT = 20


def shortlist(problem: Problem, household: Household) -> Indexes:
    slots = dict.fromkeys(slot for day in problem.days for slot in day.slots)
    suitability = _suitability(problem)
    chosen = [np.flatnonzero(problem.dishes.is_food)]
    for slot in slots:
        chosen += _of_slot(problem, household, slot, suitability[slot.meal])
    return np.unique(np.concatenate(chosen))


def likely_minutes(dishes: Dishes) -> Floats:
    """For weighing work only: a dish that states no time never fits under a limit that a person has set."""
    guess = np.where(dishes.is_dinner, _GUESSED_DINNER_MINUTES, _GUESSED_MINUTES)
    return np.where(np.isnan(dishes.minutes), guess, dishes.minutes)


def _of_slot(problem: Problem, household: Household, slot: Slot, suitability: Floats) -> Iterator[Indexes]:
    dishes, cookery, style = problem.dishes, household.cookery, household.style
    minutes, groceries = likely_minutes(dishes), cookery.groceries
    meals_from_a_pot = np.where(cookery.keeps > 0, np.where(cookery.freezes | (cookery.keeps > 1), 2.5, 2), 1)
    work = (style.minute_cost * minutes + style.thing_cost * np.diff(groceries.indptr)) / meals_from_a_pot
    # What cannot be frozen must be eaten up, so a large batch of it is of little use.
    too_much = np.maximum(cookery.batch - (1 + slot.others) * (1 + np.minimum(cookery.keeps, 3)), 0)
    worth = suitability - 2 * work - np.where(cookery.freezes, 0.02, 0.2) * too_much
    if slot.liking is not None:
        worth = worth + slot.liking - dishes.liking

    yield _best(worth, slot.mains, _BEST)
    yield _best(worth - 8 * work, slot.mains, _SPECIAL)
    for limit in {day.dish_minutes for day in problem.days if day.dish_minutes is not None}:
        yield _best(worth, slot.mains & (dishes.minutes <= limit), _SPECIAL)
    if slot.meal in COOKED_MEALS:
        for frequency in problem.frequencies:
            of_kind = dishes.of_kind(frequency.kind)
            yield _best(worth, slot.mains & (of_kind if frequency.min else ~of_kind), _OF_A_KIND)
        yield _best(worth, slot.extras & np.isin(np.arange(len(dishes)), cookery.sides), _EXTRAS)
    things = household.things
    if household.budget is not None:
        price = groceries @ np.nan_to_num(things.price, nan=np.nanmax(things.price, initial=0))
        yield _best(worth - 30 * price / max(household.budget, 1e-9), slot.mains, 2 * _SPECIAL)
    dated = np.flatnonzero((things.stock > 0) & np.isfinite(things.use_by))
    urgent = dated[np.argsort(things.use_by[dated], kind="stable")[:_MOST_URGENT]]
    for takes in (groceries[:, urgent] > 0).toarray().T:
        yield _best(worth, slot.mains & takes, _OF_A_KIND)
        yield _best(worth, slot.extras & takes, 1)


def _best(worth: Floats, allowed: Mask, count: int) -> Indexes:
    among = np.flatnonzero(allowed & (worth > -np.inf))
    return among if len(among) <= count else among[np.argpartition(-worth[among], count)[:count]]


def _suitability(problem: Problem) -> dict[str, Floats]:
    """By meal: liking, less what a dish costs under the prices that a day's relaxation puts on the rules."""
    by_meal: dict[str, Floats] = {}
    for day in sorted(problem.days, key=lambda day: -len(day.slots)):
        if any(slot.meal not in by_meal for slot in day.slots):
            by_meal = _on_day(problem, day) | by_meal
    return by_meal


def _on_day(problem: Problem, day: OpenDay) -> dict[str, Floats]:
    # Days differ in time and in what they follow, which the search itself looks after.
    plain = replace(problem, planned=tuple(each for each in problem.planned if each.day == day.date))
    choices = Choices.of(plain, replace(day, max_minutes=None, wants_leftovers=False))
    later = [
        *problem.left_open,
        *(slot.meal for each in problem.days if each is not day for slot in each.slots),
    ]
    programme = day_programme(choices, later)
    costs = programme.reduced_costs
    worth = programme.values if costs is None else -np.minimum(costs, 50)
    by_meal = {}
    for slot in day.slots:
        own = choices.at(slot.meal)
        by_meal[slot.meal] = np.full(len(problem.dishes), -np.inf)
        np.maximum.at(by_meal[slot.meal], choices.dish[own], worth[own])
    return by_meal
