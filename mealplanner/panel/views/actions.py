"""The changes that the planner page can ask for. Each says what it did, and how to undo it.

Every action gives absolute values or carries a key, so a request that arrives twice counts once.
"""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import Http404
from django.utils.module_loading import autodiscover_modules

from mealplanner.accounts.models import User
from mealplanner.foods.current import current_table
from mealplanner.panel.views.items import amount_of
from mealplanner.plans import entries
from mealplanner.plans.models import Entry
from mealplanner.recipes.models import Recipe
from mealplanner.web.dates import parse_day
from recommender import feedback
from recommender.tokens import MAX_TOKEN_LENGTH, InvalidToken

_Given = Mapping[str, Any]
_STATUS_WORDS = {"planned": "not eaten yet", "eaten": "eaten", "skipped": "skipped"}


@dataclass(frozen=True)
class Outcome:
    message: str
    undo: dict[str, Any] | None = None  # the fields of the opposite action
    entry_id: int | None = None  # of what now stands in the plan because of it
    warnings: Sequence[str] = ()
    go_to: str = ""  # a page that asks the person before anything changes


PageAction = Callable[[User, dt.date, _Given], Outcome]
_registered: dict[str, PageAction] = {}


def page_action(action: PageAction) -> PageAction:
    """Registers an action under its own name, from an app's `page_actions.py`."""
    _registered[action.__name__] = action
    return action


class DayField(forms.Field):
    def to_python(self, value: str | None) -> dt.date | None:
        try:
            return parse_day(value) if value else None
        except ValueError as error:
            raise ValidationError(str(error)) from None


class ActionFields(forms.Form):
    """Types only: `plans.entries` knows the limits."""

    entry = forms.IntegerField(required=False)
    recipe = forms.IntegerField(required=False)
    food = forms.CharField(required=False, max_length=200)
    meal: forms.Field = forms.CharField(required=False, max_length=20)
    day = DayField(required=False)
    servings = forms.FloatField(required=False)
    grams = forms.FloatField(required=False)
    status = forms.CharField(required=False)
    token = forms.CharField(required=False, max_length=MAX_TOKEN_LENGTH)
    key = forms.CharField(required=False, max_length=64)


def perform(user: User, date: dt.date, posted: _Given) -> Outcome:
    """Raises `ValidationError` or `Http404`, with words for the person."""
    name, of_apps = posted.get("action", ""), _actions_of_apps()
    if name in of_apps:
        return of_apps[name](user, date, posted)
    if name not in _ACTIONS:
        raise ValidationError(f"The action is one of {', '.join([*_ACTIONS, *of_apps])}.")
    return _ACTIONS[name](user, date, cleaned(ActionFields(posted)))


def cleaned(fields: ActionFields) -> _Given:
    if not fields.is_valid():
        raise ValidationError([f"{name.capitalize()}: {errors[0]}" for name, errors in fields.errors.items()])
    return fields.cleaned_data


@cache
def _actions_of_apps() -> dict[str, PageAction]:
    autodiscover_modules("page_actions")
    return _registered


def _add(user: User, date: dt.date, given: _Given) -> Outcome:
    date, meal, key = given["day"] or date, given["meal"], given["key"]
    servings = 1 if given["servings"] is None else given["servings"]
    if given["food"]:
        food = current_table().get(given["food"])
        if food is None:
            raise Http404("That food is no longer in the food table.")
        entry = entries.add_food(user, date, meal, food, given["grams"] or 0, servings, request_key=key)
    else:
        recipe = visible_recipe(user, given)
        entry = entries.add_recipe(user, date, meal, recipe, servings, token=given["token"], request_key=key)
    return Outcome(f"Added {entry.title} to {entry.meal}.", {"action": "remove", "entry": entry.pk}, entry.pk)


def _move(user: User, date: dt.date, given: _Given) -> Outcome:
    entry = own_entry(user, given)
    undo = {"action": "move", "entry": entry.pk, "meal": entry.meal, "day": entry.day}
    entries.change(entry, day=given["day"], meal=given["meal"] or None)
    place = entry.meal if entry.day == undo["day"] else f"{entry.day:%A}’s {entry.meal}"
    return Outcome(f"Moved {entry.title} to {place}.", undo, entry.pk)


def _resize(user: User, date: dt.date, given: _Given) -> Outcome:
    entry = own_entry(user, given)
    undo = {"action": "resize", "entry": entry.pk, "servings": entry.servings, "grams": entry.grams or ""}
    entries.change(entry, servings=given["servings"], grams=given["grams"])
    return Outcome(f"{entry.title} is now {amount_of(entry.servings, entry.grams, user)}.", undo, entry.pk)


def _mark(user: User, date: dt.date, given: _Given) -> Outcome:
    entry = own_entry(user, given)
    undo = {"action": "mark", "entry": entry.pk, "status": entry.status}
    entries.set_status(entry, given["status"])
    return Outcome(f"Marked {entry.title} as {_STATUS_WORDS[entry.status]}.", undo)


def _remove(user: User, date: dt.date, given: _Given) -> Outcome:
    entry = entries.remove(own_entry(user, given, even_removed=True))
    return Outcome(f"Removed {entry.title}.", {"action": "restore", "entry": entry.pk})


def _restore(user: User, date: dt.date, given: _Given) -> Outcome:
    entry = entries.restore(own_entry(user, given, even_removed=True))
    return Outcome(
        f"{entry.title} is back in {entry.meal}.", {"action": "remove", "entry": entry.pk}, entry.pk
    )


def _dismiss(user: User, date: dt.date, given: _Given) -> Outcome:
    recipe = visible_recipe(user, given)
    try:
        feedback.record(user.pk, recipe.pk, "dismiss", given["token"])
    except InvalidToken as error:
        raise ValidationError(str(error)) from None
    return Outcome(f"{recipe.title} won’t be suggested again.", {"action": "undismiss", "recipe": recipe.pk})


def _undismiss(user: User, date: dt.date, given: _Given) -> Outcome:
    recipe = visible_recipe(user, given)
    feedback.undismiss(user.pk, recipe.pk)
    return Outcome(f"{recipe.title} can be suggested again.", {"action": "dismiss", "recipe": recipe.pk})


def visible_recipe(user: User, given: _Given) -> Recipe:
    recipe = Recipe.objects.visible_to(user.pk).filter(pk=given["recipe"]).first()
    if recipe is None:
        raise Http404("That recipe is no longer available.")
    return recipe


def own_entry(user: User, given: _Given, *, even_removed: bool = False) -> Entry:
    own = Entry.objects.filter(user=user) if even_removed else Entry.objects.of(user.pk)
    entry = own.filter(pk=given["entry"]).first()
    if entry is None:
        raise Http404("That is no longer in your plan. It may have been removed in another window.")
    return entry


_ACTIONS: dict[str, PageAction] = {
    "add": _add,
    "move": _move,
    "resize": _resize,
    "mark": _mark,
    "remove": _remove,
    "restore": _restore,
    "dismiss": _dismiss,
    "undismiss": _undismiss,
}
