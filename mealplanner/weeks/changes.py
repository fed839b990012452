"""Several edits of a plan, stored all or nothing and undone as one."""

import datetime as dt
import hashlib
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from mealplanner.accounts.models import User
from mealplanner.diets.store import current_version
from mealplanner.households.sharing import eaters_by_meal, exclusions_by_meal, household_members, kitchen_of
from mealplanner.plans import entries, portions
from mealplanner.plans.days import Day
from mealplanner.plans.locks import plans_locked
from mealplanner.plans.models import Change, Entry
from mealplanner.plans.pots import FROZEN_DAYS, rows_of_pot
from mealplanner.plans.recording import made_by as made_by
from mealplanner.plans.recording import recording, state_of
from mealplanner.plans.settling import settle
from mealplanner.plans.undoing import undo as undo
from mealplanner.recipes.exclusions import Exclusions
from mealplanner.weeks.items import Item, unsaved_entries

PREVIEW_IDS_FROM = 2**62  # above every stored entry's, so that new ones sort last


@dataclass(frozen=True)
class Edits:
    add: Sequence[Item] = ()
    remove: Sequence[int] = ()
    resize: Mapping[int, float] = field(default_factory=dict)
    # An entry's id -> its pot's `cooked_servings` and `batch_servings`
    recook: Mapping[int, tuple[float | None, float | None]] = field(default_factory=dict)
    alone: Collection[int] = ()  # of `remove`, those whose housemates keep their portions

    def __bool__(self) -> bool:
        return bool(self.add or self.remove or self.resize or self.recook)

    def applied_to(self, entry: Entry) -> Entry:
        """A copy, if it is resized or cooked in another amount."""
        if entry.pk in self.resize:
            entry = copy(entry)
            entry.servings = self.resize[entry.pk]
        if entry.pk in self.recook:
            entry = copy(entry)
            entry.cooked_servings, entry.batch_servings = self.recook[entry.pk]
        return entry

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Edits":
        return cls(
            [Item.from_json(item) for item in stored["add"]],
            stored["remove"],
            dict(stored["resize"]),
            {pk: (cooked, batch) for pk, cooked, batch in stored.get("recook", ())},
            stored.get("alone", ()),
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "add": [item.as_json() for item in self.add],
            "remove": list(self.remove),
            "resize": list(self.resize.items()),
            "recook": [[pk, *amounts] for pk, amounts in self.recook.items()],
            "alone": list(self.alone),
        }


def apply(user: User, edits: Edits, **details: Any) -> Change:
    """Leaves out items that are no longer available, and notes each portion that a housemate cannot have.

    `details` are fields of the change.
    """
    with plans_locked(user.pk) as kitchen:
        if earlier := made_by(user, details.get("request_key", "")):
            return earlier
        notes = list(details.pop("notes", ()))
        with recording(user, **details) as change:
            change.notes += notes
            standing = Entry.objects.of(user.pk).order_by("pk")
            for entry in standing.filter(pk__in=edits.remove):
                entries.remove(entry, alone=entry.pk in edits.alone)
            for entry in standing.filter(pk__in=edits.resize):
                entries.change(entry, servings=edits.resize[entry.pk])
            for entry in Entry.objects.filter(pk__in=edits.recook, user__in=kitchen).order_by("pk"):
                _recook(entry, kitchen, *edits.recook[entry.pk])
            _add(user, edits.add, change)
        if change.pk is None:
            change.save()
    return change


def _recook(entry: Entry, kitchen: Collection[int], cooked: float | None, batch: float | None) -> None:
    settle(entry)
    rows = list(rows_of_pot(kitchen, entry.pot_id).filter(removed_at=None).order_by("pk"))
    carrier = entry if entry in rows else next(iter(rows), None)
    for row in rows:
        entries.rewrite(row, cooked_servings=cooked if row == carrier else None, batch_servings=batch)


def _add(user: User, items: Sequence[Item], change: Change) -> None:
    """The person's own first, so that a pot begins with the cook's entry."""
    items = sorted(items, key=lambda item: item.housemate_id not in (None, user.pk))
    pots: dict[int | None, int] = {}
    for item, new in zip(items, unsaved_entries(user, items), strict=True):
        if new is None:
            continue
        if item.housemate_id is not None and item.housemate_id != user.pk:
            try:
                new = portions.give_as(user, item.housemate_id, new)
            except ValidationError as refusal:
                change.notes += [reason for reason in refusal.messages if reason not in change.notes]
                continue
        new.cooked_with_id = new.cooked_with_id or pots.get(item.pot)
        added = entries.add(new)
        if item.pot is not None:
            pots.setdefault(item.pot, added.pot_id)


def preview(days: Sequence[Day], edits: Edits) -> list[Day]:
    """The person's own days as they would be. Nothing is stored."""
    user = days[0].user
    own = [item for item in edits.add if item.housemate_id in (None, user.pk)]
    added = [entry for entry in unsaved_entries(user, own) if entry]
    for number, entry in enumerate(added):
        entry.pk = PREVIEW_IDS_FROM + number

    return [
        replace(
            day,
            nearby=[
                *(edits.applied_to(entry) for entry in day.nearby if entry.pk not in edits.remove),
                *added,
            ],
        )
        for day in days
    ]


def fingerprint(days: Sequence[Day]) -> str:
    """Differs once anything that a plan for these days rests on has changed.

    Much of it is read now, so take it before the plan is worked out.
    """
    state = [
        (
            day.diet.as_dict(),
            _in_order(day.exclude),
            day.preferences.dislikes,
            [(each.pk, each.edits, each.status) for each in day.entries],
        )
        for day in days
    ]
    shared = {meal: _in_order(exclude) for meal, exclude in exclusions_by_meal(days[0].user).items()}
    rest = (*_rest_of_table(days), *_freezer(days), *_last_undo(days[0].user))
    return hashlib.sha256(repr((state, shared, *rest)).encode()).hexdigest()


def _rest_of_table(days: Sequence[Day]) -> list[Any]:
    """Empty for someone who eats alone."""
    user_id = days[0].user.pk
    members = household_members(user_id)
    eaters = [(meal, each.pk, each.portion) for meal, at in eaters_by_meal(user_id).items() for each in at]
    if len(members) < 2:
        return eaters
    # The person's own too: a portion that follows a housemate's dish counts no edit.
    planned = Entry.objects.filter(
        user__in=[member.user_id for member in members], day__in=[day.date for day in days]
    )
    diets = [(each.pk, each.meals, each.servings, current_version(each.user).pk) for each in members]
    return [*diets, *_states(planned), *eaters]


def _freezer(days: Sequence[Day]) -> list[Any]:
    """Each pot that these days could eat from, with all who eat from it in any week."""
    rows = Entry.objects.filter(user__in=kitchen_of(days[0].user.pk), removed_at=None)
    first = days[0].date - dt.timedelta(days=FROZEN_DAYS)
    frozen = rows.filter(freezes_spare=True, day__range=(first, days[-1].date))
    pot_ids = {cooked_with or pk for pk, cooked_with in frozen.values_list("pk", "cooked_with")}
    return _states(rows.filter(Q(pk__in=pot_ids) | Q(cooked_with__in=pot_ids)))


def _last_undo(user: User) -> list[dt.datetime | None]:
    """An undo winds an entry's count of edits back, so the same count can come to mean another edit."""
    undone = user.plan_changes.exclude(undone_at=None).exclude(what="").order_by("-undone_at")
    return list(undone.values_list("undone_at", flat=True)[:1])


def _states(rows: QuerySet[Entry]) -> list[Any]:
    return [(entry.pk, entry.edits, state_of(entry)) for entry in rows.filter(removed_at=None).order_by("pk")]


def _in_order(exclude: Exclusions) -> list[Any]:
    return [*sorted(exclude), *sorted(exclude.own_brands)]
