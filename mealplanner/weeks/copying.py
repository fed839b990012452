"""Copying days and weeks, saving them as menus, and clearing them."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.plans.entries import lock_plans
from mealplanner.plans.models import Entry
from mealplanner.web.dates import LAST_DAY
from mealplanner.weeks import changes
from mealplanner.weeks.changes import Edits
from mealplanner.weeks.items import Item, items_of, unsaved_entries, without_cookings
from mealplanner.weeks.models import Change, Menu

MAX_MENUS = 100


@dataclass(frozen=True)
class Pasted:
    change: Change
    kept_meals: int  # that had something in them already
    unavailable: int


def planned_items(user: User, dates: Sequence[dt.date]) -> list[Item]:
    items = items_of(Entry.objects.of(user.pk).filter(day__in=dates).order_by("day", "pk"))
    if not items:
        raise ValidationError("Nothing is planned there yet.")
    return items


@transaction.atomic
def paste(user: User, items: Sequence[Item], *, overwrite: bool, request_key: str = "") -> Pasted:
    """Into empty meals; with `overwrite`, also in place of meals of which nothing has been eaten."""
    if any(item.day > LAST_DAY for item in items):
        raise ValidationError(f"Plans end with the year {LAST_DAY.year}.")
    lock_plans(user.pk)
    if earlier := changes.made_by(user, request_key):
        return Pasted(earlier, 0, 0)
    wanted = {(item.day, item.meal) for item in items}
    standing = Entry.objects.of(user.pk).filter(day__in={item.day for item in items})
    in_the_way = [entry for entry in standing if (entry.day, entry.meal) in wanted]
    kept = {
        (each.day, each.meal) for each in in_the_way if not overwrite or each.status == Entry.Status.EATEN
    }
    add = without_cookings(
        [item for item in items if (item.day, item.meal) not in kept],
        [item for item in items if (item.day, item.meal) in kept],
    )
    if not add:
        cause = "eaten" if overwrite else "planned. Choose to replace them, or clear them first"
        raise ValidationError(f"Those meals are already {cause}.")
    available = [item for item, entry in zip(add, unsaved_entries(user, add), strict=True) if entry]
    if not available:
        raise ValidationError("None of those dishes is available any more.")
    filled = {(item.day, item.meal) for item in available}
    remove = [entry.pk for entry in in_the_way if (entry.day, entry.meal) in filled]
    change = changes.apply(user, Edits(available, remove), request_key=request_key)
    return Pasted(change, len(kept), len(add) - len(available))


def clear(user: User, dates: Sequence[dt.date], request_key: str = "") -> Change:
    """What has been eaten or skipped is the diary's, and stays."""
    planned = Entry.objects.of(user.pk).filter(day__in=dates, status=Entry.Status.PLANNED)
    edits = Edits(remove=list(planned.values_list("pk", flat=True)))
    if not edits and not changes.made_by(user, request_key):
        raise ValidationError("There is nothing to clear. What you have eaten stays.")
    return changes.apply(user, edits, request_key=request_key)


@transaction.atomic
def save_menu(user: User, name: str, dates: Sequence[dt.date]) -> Menu:
    lock_plans(user.pk)
    names = list(user.menus.filter(deleted_at=None).values_list("name", flat=True))
    if not name:
        raise ValidationError("Give the menu a name.")
    if name.casefold() in map(str.casefold, names):
        raise ValidationError(f"You already have a menu called “{name}”.")
    if len(names) >= MAX_MENUS:
        raise ValidationError(f"You can keep at most {MAX_MENUS} menus. Delete one first.")
    items = [item.as_json() for item in planned_items(user, dates)]
    return user.menus.create(name=name, starts_on=dates[0], length=len(dates), items=items)


def menu_items(menu: Menu, first_day: dt.date) -> list[Item]:
    return [Item.from_json(stored).shifted(first_day - menu.starts_on) for stored in menu.items]
