"""Reading pots from the database."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain
from typing import Any

from django.db.models import Exists, Q, QuerySet
from django.db.models.functions import Coalesce

from mealplanner.accounts.models import User
from mealplanner.households.models import Eater
from mealplanner.households.sharing import kitchen_of
from mealplanner.plans.eaters import Table
from mealplanner.plans.models import Entry, EntryQuerySet
from mealplanner.plans.pot import FROZEN_DAYS, AsCooked, Pot, Sitting, method_of, sitting, sitting_key
from mealplanner.recipes.methods import Method
from mealplanner.web.compiled import compiled

__all__ = [
    "FROZEN_DAYS",
    "AsCooked",
    "Method",
    "Pot",
    "Sitting",
    "load_pots",
    "method_of",
    "pot_of",
    "pots_cooked",
    "pots_of",
    "pots_with",
    "rows_of_pot",
    "sitting",
    "sitting_key",
]


def pot_of(entry: Entry) -> Pot:
    pots = load_pots(kitchen_of(entry.user_id), [entry.pot_id])
    return pots.get(entry.pot_id) or Pot(entry.pot_id, [entry], kitchen=[entry.user_id])


def pots_of(user: User, own: Iterable[Entry]) -> dict[int, Pot]:
    """By entry id, for entries that are loaded already. One that is its whole pot is not read again."""
    own = list(own)
    if not own:
        return {}
    kitchen = kitchen_of(user.pk)
    planned = [entry for entry in own if not entry.off_plan]
    linked = {entry.cooked_with_id for entry in planned if entry.cooked_with_id}
    linked.update(_eaten_from([entry.pk for entry in planned]))
    found = _entries_by_pot(kitchen, linked) if linked else {}
    for entry in own:
        entry.user = user
    table = Table.load(kitchen, (entry.day for entry in chain(planned, *found.values())))
    pots = {pot_id: Pot(pot_id, entries, table, kitchen) for pot_id, entries in found.items()}
    return {entry.pk: pots.get(entry.pot_id) or Pot(entry.pot_id, [entry], table, kitchen) for entry in own}


def pots_cooked(kitchen: Collection[int], first: dt.date, last: dt.date) -> list[Pot]:
    """What these people cook on these days, both ends included. Leftovers of earlier days are not."""
    pots = pots_with(kitchen, Q(day__range=(first, last)))
    return [pot for pot in pots if first <= pot.first.day <= last]


def pots_with(kitchen: Collection[int], condition: Q) -> list[Pot]:
    """Those that are eaten from, and have an entry that meets the condition."""
    found = _standing(kitchen).filter(condition)
    ids = found.annotate(pot=Coalesce("cooked_with_id", "pk", output_field=Entry._meta.pk)).values("pot")
    return [pot for pot in load_pots(kitchen, ids).values() if pot.portions]


def load_pots(kitchen: Collection[int], ids: Iterable[Any]) -> dict[int, Pot]:
    """Only these people's portions count, so a pot falls apart by itself when someone leaves a household."""
    found = _entries_by_pot(kitchen, ids)
    loaded: list[Any] = list(chain(*found.values()))
    table = (
        Table.load(kitchen, (entry.day for entry in loaded)) if loaded and loaded[0].has_eaters else Table()
    )
    return {pot_id: Pot(pot_id, entries, table, kitchen) for pot_id, entries in found.items()}


def rows_of_pot(kitchen: Collection[int], pot_id: int) -> EntryQuerySet:
    """Where what holds for a whole pot is written. Removed ones too, since an undo brings them back."""
    return Entry.objects.filter(Q(pk=pot_id) | Q(cooked_with=pot_id), user_id__in=kitchen)


def _entries_by_pot(kitchen: Collection[int], ids: Iterable[Any]) -> dict[int, list[Entry]]:
    found = _of_pots(kitchen, ids) if isinstance(ids, QuerySet) else _of_listed_pots(kitchen, list(ids))
    grouped: dict[int, list[Entry]] = defaultdict(list)
    for entry in sorted(found, key=lambda entry: (sitting(entry.day, entry.meal), entry.pk)):
        grouped[entry.pot_id].append(entry)
    return grouped


def _standing(kitchen: Collection[int]) -> EntryQuerySet:
    return Entry.objects.standing().filter(user_id__in=kitchen, off_plan=False)


def _of_pots(kitchen: Collection[int], ids: Iterable[Any]) -> EntryQuerySet:
    found = _standing(kitchen).filter(Q(pk__in=ids) | Q(cooked_with__in=ids)).select_related("recipe", "user")
    # Most kitchens have none, which this tells without another query.
    return found.annotate(has_eaters=Exists(Eater.objects.present().filter(user__in=kitchen)))


_of_listed_pots = compiled(_of_pots)


@compiled
def _eaten_from(ids: Collection[int]) -> QuerySet[Entry, Any]:
    return Entry.objects.standing().filter(cooked_with__in=ids).values_list("cooked_with", flat=True)
