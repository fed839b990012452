"""What housemates have done to a person's plan.

A notice is the difference from what the person last saw, so a move that is undone leaves nothing to tell.
"""

import datetime as dt
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.diets.wording import listed
from mealplanner.households.sharing import kitchen_of
from mealplanner.plans import entries
from mealplanner.plans.models import Entry, EntryQuerySet
from mealplanner.plans.pots import load_pots, sitting
from mealplanner.web.compiled import compiled

_MOVED_BACK_DAYS = 14  # a portion that was moved this far before today may still be missed
_READ = ("id", "day", "meal", "title", "edits", "removed_at", "shared_by_id", "cooked_with_id", "last_seen")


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
    recooked = _now_cooked_for(user, [entry for entry in changed if entry.removed_at])
    notices = (
        _notice(same, names.get(_by(same[0]) or 0, "A housemate"), watched, recooked, today)
        for same in _told_together(changed)
    )
    return sorted(filter(None, notices), key=lambda notice: notice.day)


def first_seen(portion: Entry) -> dict[str, Any]:
    """The `last_seen` of a new portion. One that takes the place of another is news until that is."""
    theirs = Entry.objects.filter(user=portion.user_id, day=portion.day, meal=portion.meal)
    gone = theirs.exclude(removed_at=None).exclude(last_seen=None).only(*_READ)
    is_stand_in = any(_by(each) == portion.shared_by_id and _is_news(each) for each in gone)
    return portion.place | ({"gone": True, "new": True} if is_stand_in else {})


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
    return _seen_from(user.pk, user.today() - dt.timedelta(days=_MOVED_BACK_DAYS))


@compiled
def _seen_from(user_id: int, day: dt.date) -> EntryQuerySet:
    return (
        Entry.objects.filter(user_id=user_id, day__gte=day, last_seen__isnull=False)
        .only(*_READ)
        .order_by("pk")
    )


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


def _has_arrived(entry: Entry) -> bool:
    return not entry.removed_at and bool(_seen(entry).get("gone"))


def _told_together(changed: list[Entry]) -> Iterable[list[Entry]]:
    """What one housemate did to one meal: first what went from it, and then what came."""
    together: dict[tuple[Any, ...], list[Entry]] = {}
    for entry in sorted(changed, key=lambda entry: (_has_arrived(entry), not _was_replaced(entry))):
        at = entry.place if _has_arrived(entry) else _seen(entry)
        moved_to = None if entry.removed_at or _has_arrived(entry) else (entry.day, entry.meal)
        together.setdefault((at["day"], at["meal"], _by(entry), moved_to), []).append(entry)
    return together.values()


def _now_cooked_for(user: User, gone: list[Entry]) -> dict[int, Entry]:
    """By the id of a portion that is gone: the person's leftover of it, which is now the cooking."""
    pots = load_pots(kitchen_of(user.pk), {entry.pot_id for entry in gone}) if gone else {}
    return {
        entry.pk: pot.first
        for entry in gone
        if (pot := pots.get(entry.pot_id))
        and pot.first.user_id == user.pk
        and pot.first.counts
        and sitting(entry.day, entry.meal) < sitting(pot.first.day, pot.first.meal)
    }


def _notice(
    same: list[Entry], who: str, watched: list[Entry], recooked: Mapping[int, Entry], today: dt.date
) -> Notice | None:
    first, keys = same[0], [_key(entry) for entry in same]
    seen = _seen(first)
    day = dt.date.fromisoformat(seen["day"])
    was_at, now_at = _meal_in_words(day, seen["meal"], today), _meal_in_words(first.day, first.meal, today)
    if _has_arrived(first):
        back = "" if seen.get("new") else " back"
        return Notice(f"{who} put {_titles(same)}{back} in your {now_at}.", first.day, keys, [])
    if not first.removed_at:
        return Notice(f"{who} moved {_titles(same)} from your {was_at} to {now_at}.", first.day, keys, [])
    gone = [entry for entry in same if entry.removed_at]
    titles = _titles(gone)
    instead = _titles(
        [
            other
            for other in watched
            if (other.day, other.meal, other.shared_by_id) == (day, seen["meal"], _by(first))
            and not other.removed_at
            and (other in same or (other.pk > first.pk and not _is_news(other)))
        ]
    )
    replaced = [entry.pk for entry in same if _was_replaced(entry)]
    if not instead:
        text = f"{who} took {titles} out of your {was_at}."
    elif replaced:
        text = f"{who} replaced {titles} with {instead} for your {was_at}."
    elif instead != titles:
        text = f"{who} swapped {titles} for {instead} in your {was_at}."
    else:
        return None
    for left in dict.fromkeys(recooked[entry.pk] for entry in gone if entry.pk in recooked):
        text += f" {left.title} is now cooked for your {_meal_in_words(left.day, left.meal, today)}."
    return Notice(text, day, keys, replaced)


def _titles(same: list[Entry]) -> str:
    return listed(list(dict.fromkeys(entry.title for entry in same)))


def _meal_in_words(day: dt.date, meal: str, today: dt.date) -> str:
    return f"{meal} today" if day == today else f"{meal} on {day:%A} {day.day} {day:%B}"
