"""Noting what a change does to entries, so that `undoing` can take it back."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict

from mealplanner.accounts.models import User
from mealplanner.plans.locks import plans_locked
from mealplanner.plans.models import Change, Entry, EntryQuerySet
from mealplanner.web.compiled import compiled

PORTION_FIELDS = ("day", "meal", "servings", "grams", "status", "removed")
AMOUNT_FIELDS = ("cooked_servings", "batch_servings")
SPARE_FIELDS = ("freezes_spare", "gone_servings")
FIELDS = (*PORTION_FIELDS, *AMOUNT_FIELDS, *SPARE_FIELDS)

State = dict[str, Any]


class Edit(TypedDict):
    """What became of one entry. A new one counts as having been removed before."""

    entry: int
    before: State  # only the fields that changed
    after: State  # all of them, and the count of its owner's edits
    edits_before: NotRequired[int]


@dataclass
class _Recording:
    change: Change
    before: dict[int, State | None] = field(default_factory=dict)  # None: it is new


_current: ContextVar[_Recording | None] = ContextVar("recording", default=None)


@contextmanager
def recording(user: User, **details: Any) -> Iterator[Change]:
    """One transaction, whose edits are undone as one. `details` are fields of the change.

    The change is stored at the end, if it did anything. One that is begun inside another is part of it.
    """
    if outer := _current.get():
        for name, value in details.items():
            setattr(outer.change, name, getattr(outer.change, name) or value)
        with plans_locked(user.pk):
            yield outer.change
        _sum_up(outer)
        return
    current = _Recording(Change(user=user, **details))
    with plans_locked(user.pk):
        token = _current.set(current)
        try:
            yield current.change
        finally:
            _current.reset(token)
        edited, change = _sum_up(current), current.change
        if change.edits or change.steps:
            change.what = change.what or _in_words(change, edited)
            change.save()


def watch(entries: Iterable[Entry]) -> None:
    """Before these are written."""
    if current := _current.get():
        for entry in entries:
            current.before.setdefault(entry.pk, state_of(entry) | {"edits": entry.edits})


def note_new(entry: Entry) -> None:
    if current := _current.get():
        current.before[entry.pk] = None


def current_change() -> Change:
    """Outside a recording, one that nobody reads."""
    current = _current.get()
    return current.change if current else Change()


def made_by(user: User, request_key: str) -> Change | None:
    """So that a request which arrives twice counts once."""
    return user.plan_changes.filter(request_key=request_key, undone_at=None).first() if request_key else None


def state_of(entry: Entry) -> State:
    plain = {"day": entry.day.isoformat(), "removed": entry.removed_at is not None}
    return {name: plain[name] if name in plain else getattr(entry, name) for name in FIELDS}


@compiled
def _stored(ids: Collection[int]) -> EntryQuerySet:
    states = [name for name in FIELDS if name != "removed"]
    return Entry.objects.filter(pk__in=ids).only(*states, "removed_at", "edits", "user", "title")


def _sum_up(current: _Recording) -> dict[int, Entry]:
    """Reads the entries again, so it sees every kind of write, and none that was rolled back."""
    change, stored = current.change, {entry.pk: entry for entry in _stored(current.before)}
    change.edits, change.added, change.removed, change.resized = [], [], [], {}
    for pk, old in current.before.items():
        if pk not in stored:
            continue
        new = state_of(stored[pk])
        was = old or {"removed": True}
        before = {name: was[name] for name in FIELDS if name in was and was[name] != new[name]}
        if before:
            edit = Edit(entry=pk, before=before, after=new | {"edits": stored[pk].edits})
            if old:
                edit["edits_before"] = old["edits"]
            change.edits.append(edit)
        if stored[pk].user_id == change.user_id:
            if "removed" in before:
                (change.removed if new["removed"] else change.added).append(pk)
            if "servings" in before:
                change.resized[str(pk)] = before["servings"]
    return stored


def _in_words(change: Change, stored: dict[int, Entry]) -> str:
    """By what matters most: the person's own portions, then anyone's, then the amounts cooked."""
    edits: list[Edit] = change.edits
    portions = [edit for edit in edits if edit["before"].keys() & PORTION_FIELDS]
    own = [edit for edit in portions if stored[edit["entry"]].user_id == change.user_id]
    if not portions:
        return f"Changed the cooking of {stored[edits[0]['entry']].title}" if edits else ""
    verbs = [_verb(edit) for edit in own or portions]
    verb = "Planned" if "Planned" in verbs else verbs[0]
    named = [stored[edit["entry"]] for edit in own or portions if _verb(edit) == verb]
    if not own:
        return f"{verb} {'a housemate’s portion' if len(named) == 1 else f'{len(named)} shared portions'}"
    first = named[0]
    dishes = first.title if len(named) == 1 else f"{len(named)} dishes"
    if any(entry.day != first.day for entry in named):
        return f"{verb} {dishes}"
    meal = f"’s {first.meal}" if all(entry.meal == first.meal for entry in named) else ""
    link = {"Planned": "for", "Removed": "from", "Moved": "to"}.get(verb, "in" if meal else "on")
    link = "at" if meal and verb in ("Ate", "Skipped") else link
    return f"{verb} {dishes} {link} {first.day:%A}{meal}"


def _verb(edit: Edit) -> str:
    before, after = edit["before"], edit["after"]
    if "removed" in before:
        return "Removed" if after["removed"] else "Logged" if after["status"] == "eaten" else "Planned"
    is_eaten_now = "status" in before and after["status"] == "eaten"
    if before.keys() & {"day", "meal"} and not is_eaten_now:
        return "Moved"
    if "status" in before:
        return {"eaten": "Ate", "skipped": "Skipped"}.get(after["status"], "Unmarked")
    return "Resized"
