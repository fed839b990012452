"""Recurring meals. Each occurrence is an ordinary entry, made once: one that is removed stays removed."""

import contextlib
import datetime as dt
from collections.abc import Collection, Sequence
from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.diets.store import current_version
from mealplanner.plans import entries, portions
from mealplanner.plans.models import Entry
from mealplanner.recipes.exclusions import Exclusions
from mealplanner.web.dates import LAST_DAY
from mealplanner.weeks.items import Item, item_alone, unsaved_entries
from mealplanner.weeks.models import Repeat

MAX_REPEATS = 40
DAYS_AHEAD = 28

_KEY = "repeat:"


@transaction.atomic
def start_repeat(user: User, entry: Entry, weekdays: Collection[int]) -> Repeat:
    entries.lock_plans(user.pk)
    item = item_alone(entry)
    if unsaved_entries(user, [item]) == [None]:
        raise ValidationError(f"{entry.title} cannot repeat: it is not a recipe or food that can be planned.")
    running = list(user.repeats.filter(stopped_at=None))
    if len(running) >= MAX_REPEATS:
        raise ValidationError(f"At most {MAX_REPEATS} dishes can repeat. Stop one first.")
    for other in running:
        same = all(other.item[name] == getattr(item, name) for name in ("meal", "recipe_id", "food_key"))
        if same and set(weekdays) & set(other.weekdays):
            raise ValidationError(f"{entry.title} already repeats at {entry.meal} on some of those days.")
    repeat = Repeat.objects.create(user=user, item=item.as_json(), weekdays=sorted(weekdays))
    plan_repeats(user, coming_days(user))
    return repeat


@transaction.atomic
def stop_repeat(repeat: Repeat) -> None:
    """Also takes out its coming meals that have been neither touched nor shared."""
    entries.lock_plans(repeat.user_id)
    coming = _occurrences(repeat).filter(day__gt=repeat.user.today(), status=Entry.Status.PLANNED, edits=0)
    for entry in coming.filter(removed_at=None):
        if portions.followers(entry):
            continue
        entries.remove(entry)
        # Without its key, the day can have the meal again if the repeat is resumed.
        Entry.objects.filter(pk=entry.pk).update(request_key="")
    repeat.stopped_at = timezone.now()
    repeat.save()


@transaction.atomic
def resume_repeat(repeat: Repeat) -> None:
    repeat.stopped_at = None
    repeat.save()
    plan_repeats(repeat.user, coming_days(repeat.user))


def coming_days(user: User) -> list[dt.date]:
    return [user.today() + dt.timedelta(days=offset) for offset in range(DAYS_AHEAD)]


def is_repeat(entry: Entry) -> bool:
    return entry.request_key.startswith(_KEY)


def plan_repeats(user: User, dates: Sequence[dt.date]) -> None:
    """Into meals from today on that hold nothing else."""
    dates = [date for date in dates if user.today() <= date <= LAST_DAY]
    running = list(user.repeats.filter(stopped_at=None).order_by("pk")) if dates else []
    due = [
        replace(item, day=date, automatic=True, request_key=f"{_KEY}{repeat.pk}:{date}")
        for repeat in running
        for item in [Item.from_json(repeat.item)]
        for date in dates
        if date > item.day and date.weekday() in repeat.weekdays
    ]
    if not due:
        return
    own = Entry.objects.filter(user=user)
    made = set(
        own.filter(request_key__in=[item.request_key for item in due]).values_list("request_key", flat=True)
    )
    others = own.filter(day__in=dates, removed_at=None).exclude(request_key__startswith=_KEY)
    taken = set(others.values_list("day", "meal"))
    due = [item for item in due if item.request_key not in made and (item.day, item.meal) not in taken]
    exclude = current_version(user).exclusions if due else ()
    for entry in unsaved_entries(user, due):
        if entry and not pause_reason(entry, exclude):
            with contextlib.suppress(ValidationError):  # the day is full
                entries.add(entry)


def pause_reason(entry: Entry | None, exclude: Collection[str]) -> str:
    """Why a repeat adds nothing at present; empty if it does."""
    if entry is None:
        return "It is no longer available."
    if not Exclusions.of(exclude).allows(entry.findings):
        return "It is not known to be free of what you exclude."
    return ""


def _occurrences(repeat: Repeat) -> QuerySet[Entry]:
    return Entry.objects.filter(user_id=repeat.user_id, request_key__startswith=f"{_KEY}{repeat.pk}:")
