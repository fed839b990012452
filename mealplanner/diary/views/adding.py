"""What the pages that add to the diary share: the meal, the guard against a doubled tap, and the undo."""

import datetime as dt
import hashlib
import secrets
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from mealplanner.accounts.requests import UserRequest
from mealplanner.diary.forms import OffPlanForm
from mealplanner.diary.records import Occasion
from mealplanner.diary.views.day import day_url
from mealplanner.diary.views.undo import announce_change
from mealplanner.plans import entries, undoing
from mealplanner.plans.days import load_day
from mealplanner.plans.models import Change, Entry
from mealplanner.recipes.courses import MEALS

_MEAL_UNTIL_HOUR = (
    (4, "snack"),
    (11, "breakfast"),
    (15, "lunch"),
    (18, "snack"),
    (22, "dinner"),
    (24, "snack"),
)


def initial(request: UserRequest) -> dict[str, Any]:
    """Of an `OffPlanForm`. Unless the address names a meal, it is the one for this time of day."""
    meal, hour = request.GET.get("meal"), timezone.now().astimezone(request.user.zone).hour
    if meal not in MEALS:
        meal = next(meal for until, meal in _MEAL_UNTIL_HOUR if hour < until)
    return {"meal": meal, "key": secrets.token_hex(16)}


def posted(request: UserRequest) -> Any:
    return request.POST if request.method == "POST" else None


def submit(
    request: UserRequest,
    date: dt.date,
    form: OffPlanForm,
    eat: Callable[[Occasion, Change], Entry],
    back: str = "",
) -> HttpResponse | None:
    """The way `back` (by default to the diary), or None where the form is unsent or now holds errors."""
    if not form.is_valid():
        return None
    user, given = request.user, form.cleaned_data
    # A doubled tap repeats the whole form; another choice from a page that was gone back to does not.
    key = hashlib.sha256(repr(given).encode()).hexdigest() if given["key"] else ""
    try:
        with undoing.recording(user) as change:
            change.request_key = key
            entry = eat(Occasion(user, date, given["meal"], key), change)
            entries.restore(entry)  # The same form, sent again after an undo, finds its entry removed.
    except ValidationError as error:
        for field, errors in getattr(error, "error_dict", {None: error}).items():
            form.add_error(field if field in form.fields else None, errors)
        return None
    if warning := load_day(user, date, with_recipes=False).allergen_warning(entry):
        messages.warning(request, warning)
    text = f"Added {entry.title} to {entry.meal}."
    if change.steps:
        text += " Its label is updated, also in your recipes that use it."
    stored = change if change.pk else undoing.made_by(user, change.request_key) or change
    return announce_change(request, stored, text, back or day_url(date))


def page(request: UserRequest, date: dt.date, kind: str, form: OffPlanForm, **context: Any) -> HttpResponse:
    context |= {"form": form, "date": date, "kind": kind, "meal": form["meal"].value()}
    return render(request, f"diary/add_{kind}.html", context)
