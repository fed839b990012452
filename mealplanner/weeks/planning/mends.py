"""The edits that bring a day back under its limits, and take nothing from the others at the table."""

import math
from dataclasses import replace

import numpy as np

from mealplanner.plans.days import Day
from mealplanner.plans.models import Entry
from mealplanner.plans.pots import Pot, pots_of, sitting
from mealplanner.weeks.changes import Edits
from mealplanner.weeks.items import Item
from mealplanner.weeks.models import Habits
from mealplanner.weeks.planning.available_dishes import AvailableDishes
from mealplanner.weeks.processes import solving
from mealplanner.weeks.solver.mending import Leeway, smallest_mend
from mealplanner.weeks.solver.potting import whole
from mealplanner.weeks.solver.problem import Dishes, Problem
from mealplanner.weeks.week import counted_entries, open_day, weekly_rules

_SECONDS = 10.0
_MOST_MOVABLE = 30
_SPARE_SERVING_COST = 0.3  # of a new dish's smallest batch, where it cannot be frozen


def mend_of(week: list[Day], day: Day) -> Edits:
    """Empty where none was found."""
    planned = [entry for entry in day.entries if entry.status == Entry.Status.PLANNED][:_MOST_MOVABLE]
    if not planned:
        return Edits()
    with solving.turn(day.user.pk):
        available, habits, pots = (
            AvailableDishes.load(week),
            Habits.of(day.user.pk),
            pots_of(day.user, planned),
        )
        meals = dict.fromkeys(entry.meal for entry in planned)
        slots = [available.slot(meal, own_only=habits.own_recipes_only) for meal in meals]
        fixed = available.servings(counted_entries(week, without=[entry.pk for entry in planned]))
        problem = Problem(
            _wary_of_batches(available), (open_day(day, slots, habits),), tuple(fixed), weekly_rules(day)
        )
        leeways = [_leeway(entry, pots[entry.pk]) for entry in planned]
        found = solving.run(smallest_mend, problem, available.servings(planned), _SECONDS, leeways) or ()
    changed = {planned[each.place]: each for each in found}
    gone = [entry.pk for entry, each in changed.items() if not each.portion]
    return Edits(
        [
            _in_place_of(available.item(each.replacement), pots[entry.pk])
            for entry, each in changed.items()
            if each.replacement
        ],
        gone,
        {entry.pk: each.portion for entry, each in changed.items() if each.portion},
        alone=gone,
    )


def _wary_of_batches(available: AvailableDishes) -> Dishes:
    catalogue = available.candidates.catalogue
    spare = np.maximum(catalogue.batch_servings - 1, 0) * np.where(catalogue.freezes, 0.2, 1)
    return replace(
        available.dishes, liking=available.dishes.liking - _SPARE_SERVING_COST * available.padded(spare, 0)
    )


def _leeway(entry: Entry, pot: Pot) -> Leeway:
    eaters = pot.eaters_at(sitting(entry.day, entry.meal))
    return Leeway(
        most=entry.servings + pot.spare_servings if pot.is_cooked else math.inf,
        is_relied_on=bool(eaters or len(pot.portions) > 1 or pot.own_amount),
        may_go=not (eaters and entry.recipe and entry.recipe.course != "side"),
    )


def _in_place_of(item: Item, pot: Pot) -> Item:
    """A pot that others still eat from keeps its amount. Otherwise the new dish takes it over."""
    if len(pot.portions) == 1 and (amount := pot.own_amount):
        return replace(item, cooked_servings=whole(amount, item.batch_servings or 0), batch_servings=None)
    return item
