"""A pot is one cooking, and every portion that is eaten from it.

Nothing about a pot is stored but the link between its entries. It is cooked at its earliest remaining
portion, so any of them can be moved, skipped, removed and brought back without a change to the others.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Q
from django.db.models.functions import Coalesce

from mealplanner.households.sharing import kitchen_of
from mealplanner.plans.methods import Method
from mealplanner.plans.models import Entry, EntryQuerySet
from mealplanner.recipes.courses import MEALS

Sitting = tuple[dt.date, int]


def sitting(day: dt.date, meal: str) -> Sitting:
    """Sorts meals in the order in which they are eaten."""
    return day, MEALS.index(meal)


def method_of(entry: Entry) -> Method | None:
    """None for a single food, and for a recipe that its owner has since made private."""
    if entry.kept_ingredients and not entry.readable_recipe:
        return Method.from_json(entry.kept_ingredients)
    return Method.of(recipe) if (recipe := entry.followed_recipe) else None


@dataclass(frozen=True)
class Pot:
    id: int
    entries: list[Entry]  # in order of eating, skipped ones included

    @cached_property
    def portions(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.counts]

    @property
    def first(self) -> Entry:
        """The meal at which it is cooked."""
        return (self.portions or self.entries)[0]

    @property
    def eaten_servings(self) -> float:
        return sum(entry.servings for entry in self.portions)

    @property
    def cooked_servings(self) -> float:
        """Never fewer than are eaten, and none if nobody eats it."""
        wanted = (entry.cooked_servings or 0 for entry in self.entries)
        return max(self.eaten_servings, *wanted) if self.portions else 0

    @property
    def spare_servings(self) -> float:
        return self.cooked_servings - self.eaten_servings

    @property
    def method(self) -> Method | None:
        readable_first = sorted(self.entries, key=lambda entry: entry.readable_recipe is None)
        return next(filter(None, map(method_of, readable_first)), None)

    def is_leftover(self, entry: Entry) -> bool:
        return sitting(entry.day, entry.meal) > sitting(self.first.day, self.first.meal)

    def eaten_with(self, entry: Entry) -> list[Entry]:
        """Other people's portions at the same meal."""
        return [
            other
            for other in self.portions
            if other.user_id != entry.user_id and (other.day, other.meal) == (entry.day, entry.meal)
        ]


def pot_of(entry: Entry) -> Pot:
    return load_pots(kitchen_of(entry.user_id), [entry.pot_id]).get(entry.pot_id, Pot(entry.pot_id, [entry]))


def pots_cooked(kitchen: Collection[int], first: dt.date, last: dt.date) -> list[Pot]:
    """What these people cook on these days, both ends included. Leftovers of earlier days are not."""
    eaten_from = _standing(kitchen).filter(day__range=(first, last))
    ids = eaten_from.annotate(pot=Coalesce("cooked_with_id", "pk", output_field=Entry._meta.pk)).values("pot")
    pots = load_pots(kitchen, ids).values()
    return [pot for pot in pots if pot.portions and first <= pot.first.day <= last]


def load_pots(kitchen: Collection[int], ids: Iterable[Any]) -> dict[int, Pot]:
    """Only these people's portions count, so a pot falls apart by itself when someone leaves a household."""
    found = _standing(kitchen).filter(Q(pk__in=ids) | Q(cooked_with__in=ids)).select_related("recipe", "user")
    grouped = defaultdict(list)
    for entry in sorted(found, key=lambda entry: (sitting(entry.day, entry.meal), entry.pk)):
        grouped[entry.pot_id].append(entry)
    return {pot_id: Pot(pot_id, entries) for pot_id, entries in grouped.items()}


def _standing(kitchen: Collection[int]) -> EntryQuerySet:
    return Entry.objects.filter(user_id__in=kitchen, removed_at=None, off_plan=False)
