"""Whose dishes the eaters without an account eat. They have no entries: it is worked out for each meal."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from django.db.models import QuerySet, prefetch_related_objects
from django.utils import timezone

from mealplanner.households.models import Eater, Member
from mealplanner.households.sharing import kitchen_of
from mealplanner.plans.models import Entry
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.representation import summaries
from mealplanner.web.compiled import compiled

_Meal = tuple[int, dt.date, str]  # a person's id, the day and the meal


@dataclass(frozen=True)
class _Seat:
    eater: Eater
    since: dt.date
    cooks: Mapping[str, list[int]]  # by meal, who may feed them: first whoever added them


@dataclass(frozen=True)
class Table:
    seats: Sequence[_Seat] = ()
    dishes: Mapping[_Meal, list[Entry]] = field(default_factory=dict)  # only where several people cook

    @classmethod
    def load(cls, kitchen: Collection[int], days: Iterable[dt.date]) -> "Table":
        """One query where there are no eaters."""
        eaters = _eaters_of(kitchen)
        if not eaters:
            return cls()
        prefetch_related_objects(eaters, "user")
        members = list(Member.objects.present().filter(user__in=kitchen)) if len(kitchen) > 1 else []
        seats = [_seat(eater, members) for eater in eaters]
        has_choice = any(len(cooks) > 1 for seat in seats for cooks in seat.cooks.values())
        return cls(seats, _dishes(kitchen, set(days)) if has_choice else {})

    def beside(self, entry: Entry) -> list[Eater]:
        """Those at the table where this is served, whatever they eat."""
        return [seat.eater for seat in self._seats_at(entry)]

    def fed_by(self, entry: Entry) -> list[Eater]:
        """Each eats from one person's meal, and only the dishes that are known to be safe for them."""
        return [
            seat.eater
            for seat in self._seats_at(entry)
            if self._host(seat, entry.day, entry.meal) in (None, entry.user_id)
            and seat.eater.exclusions.allows(entry.findings)
        ]

    def waiting_for(self, user_id: int, day: dt.date, meal: str) -> list[Eater]:
        """Those who would eat a safe dish that this person planned here."""

        def is_fed_already(seat: _Seat) -> bool:
            before = seat.cooks[meal][: seat.cooks[meal].index(user_id)]
            return any(self._suits(seat, (cook, day, meal)) == (True, True) for cook in before)

        return [seat.eater for seat in self._seats(user_id, meal) if not is_fed_already(seat)]

    def _seats_at(self, entry: Entry) -> list[_Seat]:
        """A new eater changes no meal that was planned, and over, before they came."""
        seats = self._seats(entry.user_id, entry.meal) if _is_served(entry) else []
        return [seat for seat in seats if entry.day >= seat.since or entry.created_at >= seat.eater.added_at]

    def _seats(self, user_id: int, meal: str) -> list[_Seat]:
        return [seat for seat in self.seats if user_id in seat.cooks.get(meal, ())]

    def _host(self, seat: _Seat, day: dt.date, meal: str) -> int | None:
        cooks = [cook for cook in seat.cooks[meal] if (cook, day, meal) in self.dishes]
        return max(cooks, key=lambda cook: self._suits(seat, (cook, day, meal)), default=None)

    def _suits(self, seat: _Seat, meal: _Meal) -> tuple[bool, bool]:
        """Whether it has a cooked dish that they can eat, and whether they can eat all of it."""
        dishes = self.dishes.get(meal, [])
        safe = [dish for dish in dishes if seat.eater.exclusions.allows(dish.findings)]
        return any(not dish.food_key for dish in safe), len(safe) == len(dishes)


def eater_servings(user_id: int, first: dt.date, last: dt.date) -> dict[tuple[dt.date, str], float]:
    """By day and meal, the servings that eaters take of each safe dish that this person plans there."""
    days = [first + dt.timedelta(days=offset) for offset in range((last - first).days + 1)]
    table = Table.load(kitchen_of(user_id), days)
    return {
        (day, meal): sum(eater.portion for eater in table.waiting_for(user_id, day, meal))
        for day in days
        for meal in MEALS
    }


@compiled
def _eaters_of(kitchen: Collection[int]) -> QuerySet[Eater]:
    return Eater.objects.present().filter(user__in=kitchen)


def _is_served(entry: Entry) -> bool:
    return entry.counts and not entry.off_plan


def _seat(eater: Eater, members: Sequence[Member]) -> _Seat:
    cooks = {meal: [eater.user_id] for meal in eater.meals}
    for member in members:
        if member.user_id != eater.user_id:
            for meal in eater.eats_with(member.user_id, member.meals):
                cooks[meal].append(member.user_id)
    return _Seat(eater, timezone.localdate(eater.added_at, eater.user.zone), cooks)


def _dishes(kitchen: Collection[int], days: Collection[dt.date]) -> dict[_Meal, list[Entry]]:
    found = list(filter(_is_served, Entry.objects.filter(user__in=kitchen, day__in=days, removed_at=None)))
    recipes = summaries({entry.recipe_id for entry in found if entry.recipe_id})
    dishes = defaultdict(list)
    for entry in found:
        entry.recipe = recipes.get(entry.recipe_id or 0)
        dishes[entry.user_id, entry.day, entry.meal].append(entry)
    return dict(dishes)
