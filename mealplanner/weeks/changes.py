"""Several edits of a plan, stored all or nothing and undone as one."""

import hashlib
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from django.db import transaction
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.households.sharing import exclusions_by_meal
from mealplanner.plans import entries
from mealplanner.plans.days import Day
from mealplanner.plans.models import Entry
from mealplanner.recipes.exclusions import Exclusions
from mealplanner.weeks.items import Item, unsaved_entries
from mealplanner.weeks.models import Change

PREVIEW_IDS_FROM = 2**62  # above every stored entry's, so that new ones sort last


@dataclass(frozen=True)
class Edits:
    add: Sequence[Item] = ()
    remove: Sequence[int] = ()
    resize: Mapping[int, float] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.add or self.remove or self.resize)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Edits":
        return cls([Item.from_json(item) for item in stored["add"]], stored["remove"], dict(stored["resize"]))

    def as_json(self) -> dict[str, Any]:
        add = [item.as_json() for item in self.add]
        return {"add": add, "remove": list(self.remove), "resize": list(self.resize.items())}


@transaction.atomic
def apply(user: User, edits: Edits, **details: Any) -> Change:
    """Leaves out items that are no longer available. `details` are fields of the change."""
    entries.lock_plans(user.pk)
    if earlier := made_by(user, details.get("request_key", "")):
        return earlier
    change, standing = Change(user=user, **details), Entry.objects.of(user.pk)
    for entry in standing.filter(pk__in=edits.remove):
        change.removed.append(entries.remove(entry).pk)
    for entry in standing.filter(pk__in=edits.resize):
        change.resized[str(entry.pk)] = entry.servings
        entries.change(entry, servings=edits.resize[entry.pk])
    pots: dict[int | None, int] = {}
    for item, new in zip(edits.add, unsaved_entries(user, edits.add), strict=True):
        if new is not None:
            new.cooked_with_id = new.cooked_with_id or pots.get(item.pot)
            change.added.append(entries.add(new).pk)
            if item.pot is not None:
                pots.setdefault(item.pot, change.added[-1])
    change.save()
    return change


def made_by(user: User, request_key: str) -> Change | None:
    """So that a request which arrives twice counts once."""
    return user.plan_changes.filter(request_key=request_key, undone_at=None).first() if request_key else None


@transaction.atomic
def undo(change: Change) -> None:
    """What has been eaten since stays."""
    entries.lock_plans(change.user_id)
    change.refresh_from_db()
    if change.undone_at:
        return
    own = Entry.objects.filter(user_id=change.user_id)
    for entry in own.filter(pk__in=change.added).exclude(status=Entry.Status.EATEN):
        entries.remove(entry)
    for entry in own.filter(pk__in=change.removed):
        entries.restore(entry)
    for entry in own.filter(pk__in=change.resized):
        entries.change(entry, servings=change.resized[str(entry.pk)])
    change.undone_at = timezone.now()
    change.save()


def preview(days: Sequence[Day], edits: Edits) -> list[Day]:
    """The days as they would be. Nothing is stored."""
    added = [entry for entry in unsaved_entries(days[0].user, edits.add) if entry]
    for number, entry in enumerate(added):
        entry.pk = PREVIEW_IDS_FROM + number

    def edited(entry: Entry) -> Entry:
        if entry.pk in edits.resize:
            entry = copy(entry)
            entry.servings = edits.resize[entry.pk]
        return entry

    return [
        replace(
            day, nearby=[*(edited(entry) for entry in day.nearby if entry.pk not in edits.remove), *added]
        )
        for day in days
    ]


def fingerprint(days: Sequence[Day]) -> str:
    """Differs once anything that a plan for these days rests on has changed."""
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
    return hashlib.sha256(repr((state, shared)).encode()).hexdigest()


def _in_order(exclude: Exclusions) -> list[Any]:
    return [*sorted(exclude), *sorted(exclude.own_brands)]
