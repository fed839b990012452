"""A pot that has been cooked keeps its size, whatever is planned afterwards.

Nothing happens at the hour of cooking, so the size is noted just before each change that could alter it.
"""

import datetime as dt
from collections.abc import Collection
from itertools import chain

from django.db.models import Q, QuerySet
from django.utils import timezone

from mealplanner.households.sharing import kitchen_of
from mealplanner.plans.models import Entry
from mealplanner.plans.pot import LISTED_DAYS
from mealplanner.plans.pots import FROZEN_DAYS, AsCooked, Pot, load_pots, pots_with, rows_of_pot, sitting_key
from mealplanner.web.compiled import compiled


def settle(entry: Entry, *, adding: bool = False) -> None:
    """Before this entry is changed, or added to its pot."""
    if entry.off_plan or not _may_be_cooked(entry):
        return
    kitchen = kitchen_of(entry.user_id)
    pot = load_pots(kitchen, [entry.pot_id]).get(entry.pot_id)
    if pot and pot.portions and not (adding and _is_being_written_up(pot)):
        entry.as_cooked = _settle(pot, kitchen)


def settle_kitchen(user_id: int) -> None:
    """Before a change to who eats here."""
    kitchen, today = kitchen_of(user_id), timezone.now().date()
    days = (today - dt.timedelta(days=FROZEN_DAYS + 1), today + dt.timedelta(days=1))
    for pot in pots_with(kitchen, Q(day__range=days) | Q(day__gt=today, status=Entry.Status.EATEN)):
        _settle(pot, kitchen)


def bequeath_pots(user_id: int) -> None:
    """Before an account is deleted: what is left of its cookings stays with those who ate at them."""
    kitchen = kitchen_of(user_id)
    lately = timezone.now().date() - dt.timedelta(days=LISTED_DAYS)
    for pot in pots_with(kitchen, Q(as_cooked__isnull=False, day__gte=lately)):
        staying = [entry for entry in pot.portions if entry.user_id != user_id]
        if not pot.as_cooked or not staying:
            continue
        coming = (portions for at, portions in pot.sittings.items() if not pot.is_over(at))
        uneaten = sum(entry.servings for entry in chain(*coming) if entry.user_id == user_id)
        note, person = pot.as_cooked.copy(), str(user_id)
        note["people"] = note["people"] | {person: max(note["people"].get(person, 0) - uneaten, 0)}
        if note["cook"] == user_id:
            note["cook"] = staying[0].user_id
        rows_of_pot(kitchen, pot.id).update(as_cooked=note)


def correct_size(kitchen: Collection[int], pot_id: int, servings: float | None) -> float | None:
    """The person's word on how much was cooked; None for as much as is planned. Gives the figure before."""
    pot = load_pots(kitchen, [pot_id]).get(pot_id)
    if pot is None or pot.as_cooked is None:
        return None
    elsewhere = sum(pot.taken_along.values())
    corrected = pot.as_cooked | {"servings": (servings or pot.planned_servings) + elsewhere}
    rows_of_pot(kitchen, pot_id).update(as_cooked=corrected)
    return pot.as_cooked["servings"] - elsewhere


def _may_be_cooked(entry: Entry) -> bool:
    """In any time zone. It spares most changes the reading of their pot."""
    return bool(entry.pot_id and _signs_of_cooking(entry.pot_id, timezone.now().date()))


@compiled
def _signs_of_cooking(pot_id: int, today: dt.date) -> QuerySet[Entry, int]:
    signs = Q(day__lte=today) | Q(status=Entry.Status.EATEN) | Q(as_cooked__isnull=False)
    return Entry.objects.filter(Q(pk=pot_id) | Q(cooked_with=pot_id), signs).values_list("pk", flat=True)[:1]


def _is_being_written_up(pot: Pot) -> bool:
    """Planned after its day, as when a past week is filled in, and nothing says yet how much was cooked."""
    is_backdated = timezone.localdate(pot.first.created_at, pot.first.user.zone) > pot.first.day
    has_word = any(entry.cooked_servings or entry.status == Entry.Status.EATEN for entry in pot.entries)
    return is_backdated and not has_word and pot.as_cooked is None


def _settle(pot: Pot, kitchen: Collection[int]) -> AsCooked | None:
    note = _note(pot) if pot.is_cooked else None
    day = pot.first.day.isoformat()
    if note is None and all(not entry.as_cooked or entry.as_cooked["day"] != day for entry in pot.entries):
        # The note of another day stays: undoing a skip or a move brings that cooking back.
        return next(filter(None, (entry.as_cooked for entry in pot.entries)), None)
    if any(entry.as_cooked != note for entry in pot.entries):
        rows_of_pot(kitchen, pot.id).update(as_cooked=note)
    return note


def _note(pot: Pot) -> AsCooked:
    people = pot.taken_along
    for entry in pot.portions:
        people[str(entry.user_id)] = people.get(str(entry.user_id), 0) + entry.servings
    for at, portions in pot.sittings.items():
        if pot.is_over(at) and len({entry.user_id for entry in portions}) == 1:
            people[str(portions[0].user_id)] += pot.eaters_servings(at)  # that meal would leave with them
    return {
        "day": pot.first.day.isoformat(),
        "servings": pot.as_cooked["servings"] if pot.as_cooked else pot.cooked_servings,
        "cook": pot.as_cooked["cook"] if pot.as_cooked else pot.first.user_id,
        "people": people,
        "eaters": {sitting_key(at): pot.eaters_servings(at) for at in pot.sittings if pot.is_over(at)},
        "frozen": pot.frozen_for_meals,
        "unfrozen": pot.unfrozen_servings,
        "was_fresh": pot.today <= pot.fresh_until,
    }
