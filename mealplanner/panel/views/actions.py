"""The changes that the planner page can ask for. Each says what it did, and is stored to be undone.

Every action gives absolute values or carries a key, so a request that arrives twice counts once.
"""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import Http404

from mealplanner.accounts.models import User
from mealplanner.foods.current import current_table
from mealplanner.panel.views.items import amount_of
from mealplanner.plans import entries, undoing
from mealplanner.plans.models import Change, Entry
from mealplanner.recipes import replacements
from mealplanner.recipes.models import Recipe
from mealplanner.web.dates import parse_day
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
    change_id: int | None = None  # what its Undo button undoes

    @classmethod
    def of(cls, change: Change, message: str, entry_id: int | None = None) -> "Outcome":
        """Of a recorded change. If that did nothing, it may be a request that has arrived before."""
        stored = change if change.pk else undoing.made_by(change.user, change.request_key)
        if stored is None:
            return cls(message, entry_id=entry_id)
        return cls(
            undoing.with_followers(message, stored),
            {"action": "undo_change", "id": stored.pk},
            entry_id,
            undoing.in_short(stored.notes),
            change_id=stored.pk,
        )


PageAction = Callable[[User, dt.date, _Given], Outcome]
_registered: dict[str, PageAction] = {}


def page_action(action: PageAction) -> PageAction:
    """Registers an action under its own name, from a module in the setting PAGE_ACTIONS."""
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
    energy_kcal = forms.FloatField(required=False)
    title = forms.CharField(required=False, max_length=200)
    status = forms.CharField(required=False)
    token = forms.CharField(required=False, max_length=MAX_TOKEN_LENGTH)
    key = forms.CharField(required=False, max_length=64)
    id = forms.IntegerField(required=False)  # of a change, or of what an app's action is about


def perform(user: User, date: dt.date, posted: _Given) -> Outcome:
    """Raises `ValidationError` or `Http404`, with words for the person."""
    key = cleaned(ActionFields({"key": posted.get("key")}))["key"]
    outcome = run_action(user, date, posted)
    if outcome.undo is None or outcome.change_id is not None:
        return outcome
    # It edits no entry, so the way to undo it is its opposite action.
    with undoing.recording(user, request_key=key, what=outcome.message.removesuffix(".")) as change:
        if not undoing.made_by(user, key):
            as_posted = {name: str(value) for name, value in outcome.undo.items()}
            change.steps.append(["page_action", date.isoformat(), as_posted])
    return replace(outcome, change_id=Outcome.of(change, "").change_id)


def run_action(user: User, date: dt.date, posted: _Given) -> Outcome:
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
    for module in settings.PAGE_ACTIONS:
        import_module(module)
    return _registered


def _recorded(edit: Callable[[User, dt.date, _Given], tuple[str, Entry | None]]) -> PageAction:
    """`edit` gives its message, and the entry that now stands in the plan because of it."""

    def action(user: User, date: dt.date, given: _Given) -> Outcome:
        with undoing.recording(user, request_key=given["key"]) as change:
            message, entry = edit(user, date, given)
        return Outcome.of(change, message, entry.pk if entry else None)

    return action


@_recorded
def _add(user: User, date: dt.date, given: _Given) -> tuple[str, Entry]:
    date, meal, key = given["day"] or date, given["meal"], given["key"]
    servings = 1 if given["servings"] is None else given["servings"]
    if given["food"]:
        food = current_table().get(given["food"])
        if food is None:
            raise Http404("That food is no longer in the food table.")
        entry = entries.add_food(user, date, meal, food, given["grams"], servings, request_key=key)
    elif given["energy_kcal"] is not None:
        entry = entries.add_calories(user, date, meal, given["energy_kcal"], given["title"], request_key=key)
    else:
        recipe = visible_recipe(user, given)
        entry = entries.add_recipe(user, date, meal, recipe, servings, token=given["token"], request_key=key)
    return f"Added {entry.title} to {entry.meal}.", entry


@_recorded
def _move(user: User, date: dt.date, given: _Given) -> tuple[str, Entry]:
    entry = own_entry(user, given)
    old_day = entry.day
    entries.change(entry, day=given["day"], meal=given["meal"] or None)
    place = entry.meal if entry.day == old_day else f"{entry.day:%A}’s {entry.meal}"
    return f"Moved {entry.title} to {place}.", entry


@_recorded
def _resize(user: User, date: dt.date, given: _Given) -> tuple[str, Entry]:
    entry = entries.change(own_entry(user, given), servings=given["servings"], grams=given["grams"])
    return f"{entry.title} is now {amount_of(entry.servings, entry.grams, user)}.", entry


@_recorded
def _mark(user: User, date: dt.date, given: _Given) -> tuple[str, None]:
    entry = entries.set_status(own_entry(user, given), given["status"])
    return f"Marked {entry.title} as {_STATUS_WORDS[entry.status]}.", None


@_recorded
def _remove(user: User, date: dt.date, given: _Given) -> tuple[str, None]:
    entry = entries.remove(own_entry(user, given, even_removed=True))
    return f"Removed {entry.title}.", None


@_recorded
def _restore(user: User, date: dt.date, given: _Given) -> tuple[str, Entry]:
    entry = entries.restore(own_entry(user, given, even_removed=True))
    return f"{entry.title} is back in {entry.meal}.", entry


def _undo_change(user: User, date: dt.date, given: _Given) -> Outcome:
    change = user.plan_changes.filter(pk=given["id"]).first()
    if change is None:
        raise Http404(undoing.ALREADY)
    undone = undoing.undo(change)
    return Outcome(undone.message, warnings=undoing.in_short(undone.left))


def _dismiss(user: User, date: dt.date, given: _Given) -> Outcome:
    recipe = visible_recipe(user, given)
    try:
        replacements.dismiss(user.pk, given["recipe"], given["token"])
    except InvalidToken as error:
        raise ValidationError(str(error)) from None
    return Outcome(f"{recipe.title} won’t be suggested again.", {"action": "undismiss", "recipe": recipe.pk})


def _undismiss(user: User, date: dt.date, given: _Given) -> Outcome:
    recipe = visible_recipe(user, given)
    replacements.undismiss(user.pk, recipe.pk)
    return Outcome(f"{recipe.title} can be suggested again.", {"action": "dismiss", "recipe": recipe.pk})


def visible_recipe(user: User, given: _Given) -> Recipe:
    return replacements.plannable_or_404(user, given["recipe"])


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
    "undo_change": _undo_change,
    "dismiss": _dismiss,
    "undismiss": _undismiss,
}
