"""The one undo. What is done inside `recording` is stored as a change, and `undo` takes it back.

It never overwrites what has been changed or eaten since, by anyone, and says what it left.
"""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.diets.wording import listed
from mealplanner.plans.locks import plans_locked
from mealplanner.plans.models import Change, Entry
from mealplanner.plans.recording import PORTION_FIELDS, made_by, recording, watch
from mealplanner.plans.reverting import revert_entries

__all__ = ["Undone", "latest", "made_by", "recording", "rename", "step", "undo", "watch"]

OFFERED = dt.timedelta(days=1)  # by the Undo button. A message's own button works for as long as it is kept
KEPT = dt.timedelta(days=30)
ALREADY = "That has been undone already, or is too long ago to undo."

_SENTENCES_SHOWN = 3

Step = TypeVar("Step", bound=Callable[..., str | None])
_registered: dict[str, Callable[..., str | None]] = {}


@dataclass(frozen=True)
class Undone:
    message: str
    left: list[str] = field(default_factory=list)  # what stays as it is, and why
    is_done: bool = False  # something was taken back just now


def step(name: str) -> Callable[[Step], Step]:
    """Registers, from a module in the setting UNDO_STEPS, how to undo what is not an entry.

    `[name, *arguments]` in `Change.steps` calls it with the user and those arguments. It may return a
    sentence on what it left, or raise `ValidationError` to leave the whole change as it is.
    """

    def register(function: Step) -> Step:
        _registered[name] = function
        return function

    return register


def offered(user: User) -> QuerySet[Change]:
    """The latest first."""
    recent = user.plan_changes.filter(undone_at=None, created_at__gte=timezone.now() - OFFERED)
    return recent.exclude(what="").order_by("-pk")


def latest(user: User) -> Change | None:
    return offered(user).only("user", "what").first()


def rename(change: Change, what: str) -> None:
    """For a caller that knows better words than its edits give."""
    if change.what:
        change.what = what
        change.save(update_fields=["what"])


def undo(change: Change) -> Undone:
    """Twice is once. A change that cannot be undone is closed too, so the one before it comes up."""
    with plans_locked(change.user_id) as kitchen:
        change.refresh_from_db()
        if change.undone_at:
            return Undone(ALREADY)
        try:
            undone = _take_back(change, kitchen)
        except ValidationError as refusal:
            undone = Undone("Not undone.", refusal.messages)
        change.undone_at = timezone.now()
        change.save(update_fields=["undone_at"])
    return undone


def prune() -> None:
    Change.objects.filter(created_at__lt=timezone.now() - KEPT).delete()


def forget_name(person: User) -> None:
    """Before their account is deleted. Their housemates' changes can still be undone."""
    others = Change.objects.filter(user__memberships__household__members__user=person).exclude(user=person)
    for change in others.distinct():
        if any(person.username in words for words in (change.what, *change.followed, *change.notes)):
            what = "A change of plan" if person.username in change.what else change.what
            Change.objects.filter(pk=change.pk).update(what=what, followed=[], notes=[])


def with_followers(message: str, change: Change) -> str:
    if not change.followed:
        return message
    names = listed([f"{name}’s" for name in change.followed])
    return f"{message} {names} portion{'s' * _are_several(change)} followed."


def in_short(sentences: list[str]) -> list[str]:
    """As many as a message has room for."""
    if len(sentences) <= _SENTENCES_SHOWN + 1:
        return sentences
    return [*sentences[:_SENTENCES_SHOWN], f"And {len(sentences) - _SENTENCES_SHOWN} more."]


def _are_several(change: Change) -> bool:
    """Whether more than one portion followed."""
    if len(change.followed) > 1:
        return True
    ids = [edit["entry"] for edit in change.edits if edit["before"].keys() & PORTION_FIELDS]
    return Entry.objects.filter(pk__in=ids).exclude(user=change.user_id).count() > 1


@transaction.atomic
def _take_back(change: Change, kitchen: list[int]) -> Undone:
    results = [_steps()[name](change.user, *arguments) for name, *arguments in reversed(change.steps)]
    report = Change(user=change.user, edits=change.edits)
    reverted = revert_entries(change, kitchen, report) + results.count(None)
    left = list(dict.fromkeys([*filter(None, results), *report.notes]))
    if left and not reverted:
        return Undone("Not undone.", left)
    message = f"Undone{' in part' if left else ''}{f': {change.what}' if change.what else ''}."
    return Undone(with_followers(message, report), left, is_done=True)


@cache
def _steps() -> dict[str, Callable[..., Any]]:
    for module in settings.UNDO_STEPS:
        import_module(module)
    return _registered
