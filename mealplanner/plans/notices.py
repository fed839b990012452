"""What housemates have done to a person's plan.

A notice is the difference from what the person last saw, so a move that is undone leaves nothing to tell.
"""

import datetime as dt
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.plans import entries
from mealplanner.plans.models import Entry
from mealplanner.plans.pot_notes import day_in_words
from mealplanner.web.quick_select import quick_select

_MOVED_BACK_DAYS = 14  # a portion that was moved this far before today may still be missed
_READ = ("id", "day", "meal", "title", "edits", "removed_at", "shared_by_id", "last_seen")


@dataclass(frozen=True)
class Notice:
    text: str
    day: dt.date
    keys: list[str]  # of its entries as they are now, so that a later change is not put away unseen
    replaced: list[int]  # the person's own entries, which they can have back


def notices_for(user: User) -> list[Notice]:
    """About today and later. One query where there are none."""
    today = user.today()
    watched = _watched(user)
    changed = [
        entry
        for entry in watched
        if _is_news(entry) and max(entry.day.isoformat(), _seen(entry)["day"]) >= today.isoformat()
    ]
    if not changed:
        return []
    names = dict(
        User.objects.filter(pk__in=[_by(entry) or 0 for entry in changed]).values_list("pk", "username")
    )
    together: dict[tuple[Any, ...], list[Entry]] = {}
    for entry in changed:
        seen = _seen(entry)
        kind = (_was_replaced(entry), None if entry.removed_at else (entry.day, entry.meal))
        together.setdefault((seen["day"], seen["meal"], _by(entry), kind), []).append(entry)
    notices = (
        _notice(same, names.get(_by(same[0]) or 0, "A housemate"), watched, today)
        for same in together.values()
    )
    return sorted(filter(None, notices), key=lambda notice: notice.day)


@transaction.atomic
def put_away(user: User, keys: Collection[str]) -> None:
    entries.lock_plans(user.pk)
    for entry in _watched(user):
        if _key(entry) in keys:
            Entry.objects.filter(pk=entry.pk).update(last_seen=entry.place | {"gone": bool(entry.removed_at)})


@transaction.atomic
def bring_back(user: User, keys: Collection[str]) -> list[Entry]:
    """The person's own dishes in place of the portion that replaced them, unless that has been eaten."""
    entries.lock_plans(user.pk)
    ids = [entry.pk for entry in _watched(user) if _was_replaced(entry) and _key(entry) in keys]
    if not ids:
        raise ValidationError("Your plan has changed since, so nothing was brought back.")
    own = list(Entry.objects.filter(pk__in=ids))
    for entry in own:
        given = Entry.objects.of(user.pk).filter(day=entry.day, meal=entry.meal, shared_by=_by(entry))
        for portion in given.filter(status=Entry.Status.PLANNED).exclude(pk__in=ids):
            entries.remove(portion)
        entries.restore(entry)
    return own


def mark_replaced(entry: Entry, by_id: int) -> None:
    """Of an entry that a housemate has just removed to make room for a portion."""
    seen = entry.place | {"replaced_by": by_id, "at": _removal(entry)}
    Entry.objects.filter(pk=entry.pk).update(last_seen=seen)


def _watched(user: User) -> list[Entry]:
    since = user.today() - dt.timedelta(days=_MOVED_BACK_DAYS)
    condition = "user_id = %s AND day >= %s AND last_seen IS NOT NULL ORDER BY id"
    return quick_select(Entry, condition, [user.pk, since.isoformat()], _READ)


def _seen(entry: Entry) -> dict[str, Any]:
    return entry.last_seen or {}


def _removal(entry: Entry) -> float | None:
    return entry.removed_at.timestamp() if entry.removed_at else None


def _was_replaced(entry: Entry) -> bool:
    return entry.removed_at is not None and _seen(entry).get("at") == _removal(entry)


def _by(entry: Entry) -> int | None:
    return _seen(entry)["replaced_by"] if _was_replaced(entry) else entry.shared_by_id


def _is_news(entry: Entry) -> bool:
    if _was_replaced(entry):
        return True
    if entry.edits:  # its owner's own doing
        return False
    seen = _seen(entry)
    if bool(entry.removed_at) != seen.get("gone", False):
        return True
    return not entry.removed_at and (seen["day"], seen["meal"]) != (entry.day.isoformat(), entry.meal)


def _key(entry: Entry) -> str:
    return f"{entry.pk}/{entry.day}/{entry.meal}/{'gone' if entry.removed_at else 'there'}"


def _notice(same: list[Entry], who: str, watched: list[Entry], today: dt.date) -> Notice | None:
    first, seen = same[0], _seen(same[0])
    day, keys = dt.date.fromisoformat(seen["day"]), [_key(entry) for entry in same]
    was_at, titles = _meal_in_words(day, seen["meal"], today), _titles(same)
    if not first.removed_at:
        now_at = _meal_in_words(first.day, first.meal, today)
        if seen.get("gone"):
            return Notice(f"{who} put {titles} back in your {now_at}.", first.day, keys, [])
        return Notice(f"{who} moved {titles} from your {was_at} to {now_at}.", first.day, keys, [])
    instead = _titles(
        [
            other
            for other in watched
            if (other.day, other.meal, other.shared_by_id) == (day, seen["meal"], _by(first))
            and not other.removed_at
            and (other.pk > first.pk or _is_news(other))
        ]
    )
    replaced = [entry.pk for entry in same if _was_replaced(entry)]
    if not instead:
        return Notice(f"{who} took {titles} out of your {was_at}.", day, keys, replaced)
    if replaced:
        return Notice(f"{who} replaced {titles} with {instead} for your {was_at}.", day, keys, replaced)
    if instead == titles:
        return None
    return Notice(f"{who} swapped {titles} for {instead} in your {was_at}.", day, keys, [])


def _titles(same: list[Entry]) -> str:
    return ", ".join(dict.fromkeys(entry.title for entry in same))


def _meal_in_words(day: dt.date, meal: str, today: dt.date) -> str:
    return f"{meal} today" if day == today else f"{meal} on {day_in_words(day, today)}"
