"""A day's note. A refusal is a `ValidationError`, in words for the person."""

import datetime as dt

from django.core.exceptions import ValidationError
from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.diary.models import DayNote
from mealplanner.diary.records import check_not_ahead
from mealplanner.plans import entries, undoing
from mealplanner.plans.models import Change

MAX_LENGTH = 2000


def note_on(user: User, day: dt.date) -> str:
    return notes_between(user, day, day).get(day, "")


def notes_between(user: User, first: dt.date, last: dt.date) -> dict[dt.date, str]:
    return dict(DayNote.objects.filter(user=user, day__range=(first, last)).values_list("day", "text"))


def write_note(user: User, day: dt.date, text: str, seen: str | None = None) -> Change:
    """Empty text removes it. `seen` is what the writer's page showed: a note changed since is kept too."""
    text = _tidied(text)
    if text:
        check_not_ahead(user, day)
    if len(text) > MAX_LENGTH:
        raise ValidationError(f"A note holds at most {MAX_LENGTH:,} characters, and this has {len(text):,}.")
    if "\0" in text:
        raise ValidationError("A note cannot hold a null character.")
    with undoing.recording(user, what=f"{'Saved' if text else 'Removed'} {day:%A}’s note") as change:
        before = note_on(user, day)
        if seen is not None and before != _tidied(seen) and before not in text:
            text = before if text in before else f"{before}\n\n{text}"
            change.notes.append("The note had been changed in another window, and that text is kept too.")
        if text != before:
            store_note(user, day, text)
            change.steps.append(["day_note", day.isoformat(), before, text])
    return change


@transaction.atomic
def store_note(user: User, day: dt.date, text: str) -> None:
    entries.lock_plans(user.pk)
    if text:
        DayNote.objects.update_or_create(user=user, day=day, defaults={"text": text})
    else:
        DayNote.objects.filter(user=user, day=day).delete()


def _tidied(text: str) -> str:
    return "\n".join(text.strip().splitlines())
