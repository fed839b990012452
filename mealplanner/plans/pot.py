"""A pot is one cooking, and every portion that is eaten from it.

It is cooked at its earliest remaining portion, so any of them can be moved, skipped, removed and brought
back without a change to the others. Until then its size follows its portions; afterwards see `settling`.
"""

import datetime as dt
import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypedDict

from mealplanner.households.models import Eater
from mealplanner.plans.eaters import Table
from mealplanner.plans.models import Entry
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.methods import Method

FROZEN_DAYS = 90
LISTED_DAYS = 365  # what is past its time stays listed, since it is still in the freezer
UNKNOWN_KEEPS_DAYS = 2  # of a single food, or a dish whose recipe is gone
_CRUMB = 1e-6  # servings that are only an error of rounding

Sitting = tuple[dt.date, int]


class AsCooked(TypedDict):
    """A cooked pot, as it stood before the last change to it."""

    day: str  # of the cooking; on any other day it is another cooking
    servings: float
    cook: int
    people: dict[str, float]  # by id, each person's servings, which go with them if they leave the household
    eaters: dict[str, float]  # what eaters took at the sittings that are over
    frozen: float  # what had gone into the freezer for planned meals
    unfrozen: float  # what was kept for meals within its time, and so never went there
    was_fresh: bool  # more could still be frozen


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
    table: Table = field(default_factory=Table)
    kitchen: Collection[int] = ()

    @cached_property
    def portions(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.counts]

    @cached_property
    def sittings(self) -> dict[Sitting, list[Entry]]:
        """The portions of each meal, in order of eating."""
        grouped = defaultdict(list)
        for entry in self.portions:
            grouped[sitting(entry.day, entry.meal)].append(entry)
        return dict(grouped)

    @property
    def first(self) -> Entry:
        """The meal at which it is cooked."""
        return (self.portions or self.entries)[0]

    @cached_property
    def today(self) -> dt.date:
        return self.first.user.today()

    def is_over(self, at: Sitting) -> bool:
        return at[0] < self.today or any(entry.status == Entry.Status.EATEN for entry in self.sittings[at])

    @cached_property
    def is_cooked(self) -> bool:
        return any(map(self.is_over, self.sittings)) or self._was_cooked_before_someone_left

    @property
    def _was_cooked_before_someone_left(self) -> bool:
        """Theirs may have been the only portion that was marked as eaten."""
        people = self._note["people"] if self._note and self.portions and self.kitchen else ()
        return any(int(person) not in self.kitchen for person in people)

    @cached_property
    def _note(self) -> AsCooked | None:
        notes = (entry.as_cooked for entry in self.entries if entry.as_cooked)
        return next((note for note in notes if note["day"] == self.first.day.isoformat()), None)

    @cached_property
    def as_cooked(self) -> AsCooked | None:
        return self._note if self._note and self.is_cooked else None

    def eaters_at(self, at: Sitting) -> list[Eater]:
        """Those without an account who eat from it at this meal."""
        fed = (eater for entry in self.sittings.get(at, ()) for eater in self.table.fed_by(entry))
        return list(dict.fromkeys(fed))

    def eaters_servings(self, at: Sitting) -> float:
        if self.as_cooked and sitting_key(at) in self.as_cooked["eaters"] and self.is_over(at):
            return self.as_cooked["eaters"][sitting_key(at)]
        return sum(eater.portion for eater in self.eaters_at(at))

    @cached_property
    def servings_by_sitting(self) -> dict[Sitting, float]:
        """For everyone."""
        return {
            at: sum(entry.servings for entry in portions) + self.eaters_servings(at)
            for at, portions in self.sittings.items()
        }

    @property
    def eaten_servings(self) -> float:
        return sum(self.servings_by_sitting.values())

    @cached_property
    def cooked_servings(self) -> float:
        """None if nobody eats it. Fewer than are eaten only if more was planned after the cooking."""
        if not self.portions:
            return 0
        if self.as_cooked:
            if self.as_cooked["cook"] not in self.kitchen:
                return self.eaten_servings
            return max(self.as_cooked["servings"] - sum(self.taken_along.values()), self._surely_eaten())
        return self.planned_servings

    @property
    def planned_servings(self) -> float:
        """Enough for every portion, in whole batches, or as many as were asked for."""
        wanted = max(self.eaten_servings, *(entry.cooked_servings or 0 for entry in self.entries))
        if batch := self.batch_servings:
            return max(math.ceil(wanted / batch - _CRUMB), 1) * batch
        return wanted

    @property
    def own_amount(self) -> float:
        """What the person said to cook; 0 if they did not."""
        return 0 if self.batch_servings else max(entry.cooked_servings or 0 for entry in self.entries)

    @property
    def taken_along(self) -> dict[str, float]:
        """The servings of those who have left the household since the cooking."""
        people = self.as_cooked["people"] if self.as_cooked else {}
        return {person: servings for person, servings in people.items() if int(person) not in self.kitchen}

    def _surely_eaten(self) -> float:
        """A diary that says more was eaten than was cooked is right."""
        return sum(
            entry.servings
            for entry in self.portions
            if entry.status == Entry.Status.EATEN or (entry.day < self.today and not self.is_leftover(entry))
        )

    @property
    def batch_servings(self) -> float | None:
        return max(entry.batch_servings or 0 for entry in self.entries) or None

    @property
    def gone_servings(self) -> float:
        return max(entry.gone_servings for entry in self.entries) if self.is_cooked else 0

    @property
    def spare_servings(self) -> float:
        return _above_nothing(self.cooked_servings - self.gone_servings - self.eaten_servings)

    @property
    def short_servings(self) -> float:
        """How many more are planned than there are."""
        return _above_nothing(self.eaten_servings + self.gone_servings - self.cooked_servings)

    def runs_out_at(self, entry: Entry) -> bool:
        """Whether too little is left by this meal."""
        at = sitting(entry.day, entry.meal)
        later = sum(servings for other, servings in self.servings_by_sitting.items() if other > at)
        return entry.status == Entry.Status.PLANNED and self.short_servings > later + _CRUMB

    @property
    def keeps_days(self) -> int | None:
        return self.first.recipe.keeps_days if self.first.recipe else None

    @property
    def freezes(self) -> bool:
        """Without a recipe, it is the person who knows."""
        if self.first.recipe:
            return self.first.recipe.freezes
        return any(entry.freezes_spare for entry in self.entries)

    @property
    def freezes_spare(self) -> bool:
        return any(entry.freezes_spare for entry in self.entries) and self.freezes

    @property
    def fresh_until(self) -> dt.date:
        """The last day on which it can be eaten without having been frozen."""
        days = self.keeps_days
        return self.first.day + dt.timedelta(days=UNKNOWN_KEEPS_DAYS if days is None else days)

    @property
    def frozen_until(self) -> dt.date | None:
        """None if it does not freeze, or was left too long to be frozen."""
        may_freeze = self.freezes and (self.today <= self.fresh_until or self._room_in_freezer > 0)
        return self.first.day + dt.timedelta(days=FROZEN_DAYS) if may_freeze else None

    def is_past_fresh(self, entry: Entry) -> bool:
        return self.is_leftover(entry) and (entry.day > self.fresh_until or self.keeps_days == 0)

    def is_thawed(self, entry: Entry) -> bool:
        return sitting(entry.day, entry.meal) in self._thawed

    @property
    def thawed_servings(self) -> float:
        """What planned meals take from the freezer."""
        return sum(self._thawed.values())

    @property
    def frozen_for_meals(self) -> float:
        """What went into the freezer for planned meals, including meals that have been dropped since."""
        if self.as_cooked is None:
            return self.thawed_servings
        before = self.as_cooked["frozen"]
        return max(before, self.thawed_servings) if self.as_cooked["was_fresh"] else before

    @property
    def frozen_spare(self) -> float:
        """Servings in the freezer that no meal takes."""
        frozen = self._room_in_freezer if self.freezes_spare else self.frozen_for_meals
        return min(self.spare_servings, _above_nothing(frozen - self.thawed_servings)) if self.freezes else 0

    @property
    def unfrozen_servings(self) -> float:
        """For the meals within its time. Once that is over, dropping one of them fills no freezer."""
        if self.as_cooked and not self.as_cooked["was_fresh"]:
            return self.as_cooked["unfrozen"]
        return self.eaten_servings - sum(self._past_fresh.values())

    @property
    def servings_to_freeze(self) -> float:
        return self.thawed_servings + self.frozen_spare

    @property
    def _room_in_freezer(self) -> float:
        """What was not frozen while it was fresh cannot come out of the freezer later."""
        if self.as_cooked is None or self.as_cooked["was_fresh"]:
            return math.inf if self.freezes_spare else sum(self._past_fresh.values())
        if not self.freezes_spare:
            return self.as_cooked["frozen"]
        # Both figures include the servings of whoever has left since.
        return max(self.as_cooked["servings"], self.cooked_servings) - self.unfrozen_servings

    @cached_property
    def _past_fresh(self) -> dict[Sitting, float]:
        late = (at for at, portions in self.sittings.items() if self.is_past_fresh(portions[0]))
        return {at: self.servings_by_sitting[at] for at in late}

    @cached_property
    def _thawed(self) -> dict[Sitting, float]:
        if not self._past_fresh or (last := self.frozen_until) is None:
            return {}
        thawed, left = {}, self._room_in_freezer
        for at, servings in self._past_fresh.items():
            if at[0] <= last and left > _CRUMB:
                thawed[at], left = servings, left - servings
        return thawed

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


def sitting_key(at: Sitting) -> str:
    return f"{at[0]} {MEALS[at[1]]}"


def _above_nothing(servings: float) -> float:
    return round(servings, 6) if servings > _CRUMB else 0
