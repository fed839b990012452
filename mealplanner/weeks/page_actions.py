"""What the planner and the week page can ask of this app. `date` is the page's day, or its Monday."""

import datetime as dt
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.http import Http404
from django.urls import reverse
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.diets.compliance import monday_of
from mealplanner.households.sharing import household_members
from mealplanner.panel.views.actions import (
    ActionFields,
    DayField,
    Outcome,
    cleaned,
    own_entry,
    page_action,
    run_action,
    visible_recipe,
)
from mealplanner.plans import undoing
from mealplanner.recipes.courses import MEALS
from mealplanner.web.dates import LAST_DAY
from mealplanner.weeks import changes, copying, repeats
from mealplanner.weeks.favourites import set_favourite
from mealplanner.weeks.items import Item, item_alone
from mealplanner.weeks.models import Habits, Offer
from mealplanner.weeks.planning import autoplan as planning
from mealplanner.weeks.planning import offers
from mealplanner.weeks.planning.reports import report_of
from mealplanner.weeks.planning.wording import counted, listed, weekdays_in_words
from mealplanner.weeks.week import dates_of_week, load_week

Posted = Mapping[str, Any]
Row = TypeVar("Row", bound=Model)

_TITLES_NAMED = 3


class _Fields(ActionFields):
    meal = forms.ChoiceField(required=False, choices=[(meal, meal) for meal in MEALS])
    span = forms.ChoiceField(required=False, choices=[("day", "day"), ("week", "week")])
    to = DayField(required=False)
    overwrite = forms.BooleanField(required=False)
    wanted = forms.BooleanField(required=False)
    name = forms.CharField(required=False, max_length=80)
    weekdays = forms.RegexField(r"^[0-6](,[0-6]){0,6}$", required=False)


@page_action
def autoplan(user: User, date: dt.date, posted: Posted) -> Outcome:
    """A week that has begun is filled from today on."""
    given = cleaned(_Fields(posted))
    dates = _dates(date, given)
    dates = [each for each in dates if each >= user.today()] or dates
    return _planned(user, planning.Wish(dates, [given["meal"]] if given["meal"] else None))


@page_action
def another(user: User, date: dt.date, posted: Posted) -> Outcome:
    wish = planning.another_than_last(user, date)
    if wish is None:
        raise ValidationError("Nothing of the last auto-plan is left to change. Swap single meals instead.")
    return _planned(user, wish)


@page_action
def swap(user: User, date: dt.date, posted: Posted) -> Outcome:
    entry = own_entry(user, cleaned(_Fields(posted)))
    return _planned(user, planning.swap_of(user, [entry.day], [entry.meal]))


@page_action
def mend(user: User, date: dt.date, posted: Posted) -> Outcome:
    return _offered(offers.offer_mend(user, cleaned(_Fields(posted))["day"] or date))


def undo_change(user: User, date: dt.date, posted: Posted) -> Outcome:
    """The planner's own action, under the name that it was released with."""
    return run_action(user, date, {"action": "undo_change", "id": posted.get("id")})


@page_action
def clear(user: User, date: dt.date, posted: Posted) -> Outcome:
    given = cleaned(_Fields(posted))
    change = copying.clear(user, _dates(date, given), given["key"])
    return Outcome.of(change, f"Took out {counted(len(change.removed), 'dish', 'dishes')}.")


@page_action
def copy(user: User, date: dt.date, posted: Posted) -> Outcome:
    given = cleaned(_Fields(posted))
    dates = _dates(date, given)
    first = _target(given, len(dates))
    if first == dates[0]:
        raise ValidationError(f"Choose another {given['span'] or 'day'} to copy to.")
    items = [item.shifted(first - dates[0]) for item in copying.planned_items(user, dates)]
    return _pasted(user, items, given, f"Copied to {_in_words(first, len(dates))}.")


@page_action
def copy_entry(user: User, date: dt.date, posted: Posted) -> Outcome:
    given = cleaned(_Fields(posted))
    entry = own_entry(user, given)
    item = replace(item_alone(entry), day=given["day"] or date, meal=given["meal"] or entry.meal)
    change = changes.apply(user, changes.Edits([item]), request_key=given["key"])
    if not change.added:
        raise ValidationError(f"{entry.title} is not a recipe or food that can be planned again.")
    return Outcome.of(change, f"Copied {entry.title} to {item.day:%A}’s {item.meal}.", change.added[0])


@page_action
def save_menu(user: User, date: dt.date, posted: Posted) -> Outcome:
    given = cleaned(_Fields(posted))
    menu = copying.save_menu(user, re.sub(r"\s+", " ", given["name"]), _dates(date, given))
    return Outcome(f"Saved “{menu.name}”.", {"action": "keep_menu", "id": menu.pk})


@page_action
def use_menu(user: User, date: dt.date, posted: Posted) -> Outcome:
    given = cleaned(_Fields(posted))
    menu = _own(user.menus.filter(deleted_at=None), given)
    first = _target(given, menu.length)
    done = f"Planned “{menu.name}” for {_in_words(first, menu.length)}."
    return _pasted(user, copying.menu_items(menu, first), given, done)


@page_action
def keep_menu(user: User, date: dt.date, posted: Posted) -> Outcome:
    """Deletes it, or brings it back if `wanted`."""
    given = cleaned(_Fields(posted))
    menu, wanted = _own(user.menus.all(), given), given["wanted"]
    menu.deleted_at = None if wanted else timezone.now()
    menu.save()
    message = f"“{menu.name}” is back." if wanted else f"Deleted “{menu.name}”."
    return Outcome(message, {"action": "keep_menu", "id": menu.pk, "wanted": not wanted})


@page_action
def repeat(user: User, date: dt.date, posted: Posted) -> Outcome:
    given = cleaned(_Fields(posted))
    entry = own_entry(user, given)
    if not given["weekdays"]:
        raise ValidationError("Choose the days on which it repeats.")
    started = repeats.start_repeat(user, entry, set(map(int, given["weekdays"].split(","))))
    repeats.plan_repeats(user, dates_of_week(date))
    message = f"{entry.title} repeats {weekdays_in_words(started.weekdays)}, wherever {entry.meal} is empty."
    return Outcome(message, {"action": "keep_repeat", "id": started.pk})


@page_action
def keep_repeat(user: User, date: dt.date, posted: Posted) -> Outcome:
    """Stops it, or resumes it if `wanted`."""
    given = cleaned(_Fields(posted))
    own, wanted = _own(user.repeats.all(), given), given["wanted"]
    (repeats.resume_repeat if wanted else repeats.stop_repeat)(own)
    repeats.plan_repeats(user, dates_of_week(date))
    message = f"{own} repeats again." if wanted else f"{own} no longer repeats."
    return Outcome(message, {"action": "keep_repeat", "id": own.pk, "wanted": not wanted})


@page_action
def favourite(user: User, date: dt.date, posted: Posted) -> Outcome:
    given = cleaned(_Fields(posted))
    recipe, wanted = visible_recipe(user, given), given["wanted"]
    set_favourite(user, recipe, wanted)
    message = f"{recipe.title} is {'now' if wanted else 'no longer'} a favourite."
    return Outcome(message, {"action": "favourite", "recipe": recipe.pk, "wanted": not wanted})


def _dates(date: dt.date, given: Posted) -> list[dt.date]:
    day = given["day"] or date
    return [each for each in dates_of_week(day) if each <= LAST_DAY] if given["span"] == "week" else [day]


def _target(given: Posted, length: int) -> dt.date:
    if given["to"] is None:
        raise ValidationError("Choose a date.")
    target: dt.date = given["to"]
    return target if length == 1 else monday_of(target)


def _in_words(first: dt.date, length: int) -> str:
    return f"{f'{first:%A}' if length == 1 else 'the week of'} {first.day} {first:%B}"


def _own(rows: QuerySet[Row], given: Posted) -> Row:
    row = rows.filter(pk=given["id"]).first()
    if row is None:
        raise Http404("That is no longer there. It may have been deleted in another window.")
    return row


def _planned(user: User, wish: planning.Wish) -> Outcome:
    outcome = planning.autoplan(user, wish)
    if isinstance(outcome, planning.Refusal):
        return _offered(offers.offer_nearest(user, outcome))
    if outcome is None:
        return Outcome(_nothing_to_add(user, wish))
    report = report_of(outcome, wish)
    undoing.rename(outcome, report.what)
    return replace(Outcome.of(outcome, ""), message=report.message)


def _nothing_to_add(user: User, wish: planning.Wish) -> str:
    message = "There is nothing to add: those meals are planned, or need nothing more."
    left = Habits.of(user.pk).unplanned_meals if wish.meals is None else ()
    return f"{message} Your auto-plan settings leave {listed(left)} to you." if left else message


def _sharing(user: User, meals: set[str]) -> list[str]:
    """The housemates who eat any of these meals with the person."""
    members = {member.user_id: member for member in household_members(user.pk)}
    own = members.pop(user.pk, None)
    shared = meals.intersection(own.meals if own else ())
    return [member.name for member in members.values() if shared.intersection(member.meals)]


def _offered(offer: Offer) -> Outcome:
    return Outcome(offer.explanation, go_to=reverse("weeks:offer", args=[offer.pk]))


def _warned(outcome: Outcome, warnings: list[str]) -> Outcome:
    return replace(outcome, warnings=[*outcome.warnings, *warnings])


def _pasted(user: User, items: list[Item], given: Posted, done: str) -> Outcome:
    pasted = copying.paste(user, items, overwrite=given["overwrite"], request_key=given["key"])
    undoing.rename(pasted.change, done.removesuffix("."))
    if pasted.kept_meals:
        done += f" Left {counted(pasted.kept_meals, 'meal')} as planned."
    if names := _sharing(user, {item.meal for item in items}):
        done += f" To plan it for {listed(names)} too, choose Share with the household."
    week = load_week(user, items[0].day)
    unsafe = (
        day.allergen_warning(entry)
        for day in week
        for entry in day.entries
        if entry.pk in pasted.change.added
    )
    warnings = list(dict.fromkeys(filter(None, unsafe)))
    if more := len(warnings[_TITLES_NAMED:]):
        warnings[_TITLES_NAMED:] = [
            f"Check the allergens of {counted(more, 'more dish', 'more dishes')} too."
        ]
    if pasted.unavailable:
        warnings.append(f"Left out {counted(pasted.unavailable, 'dish', 'dishes')}, no longer available.")
    return _warned(Outcome.of(pasted.change, done), warnings)
