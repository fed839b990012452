"""For a page that lists recipes for one meal: the choice of day and meal, and planning one of them."""

import datetime as dt
import uuid
from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from mealplanner.accounts.models import User
from mealplanner.accounts.requests import UserRequest
from mealplanner.panel.views.actions import DayField, perform
from mealplanner.plans.days import Day, load_day
from mealplanner.plans.models import Entry
from mealplanner.recipes.courses import MEALS
from mealplanner.web.actions import undo_tag

RECIPES_SHOWN = 18  # fills two or three columns
_DAYS_OFFERED = 7


class _Choice(forms.Form):
    day = DayField(required=False)
    meal = forms.ChoiceField(choices=[(meal, meal) for meal in MEALS], required=False)


def meal_page(
    request: UserRequest, template: str, listing: Callable[[Day, str], dict[str, Any]]
) -> HttpResponse:
    """`listing` gives the page's own context, for the day and meal that are chosen."""
    choice, today = _Choice(request.GET), request.user.today()
    if not choice.is_valid():
        messages.error(request, " ".join(str(errors[0]) for errors in choice.errors.values()))
        return redirect(request.path)
    meal = choice.cleaned_data["meal"] or "dinner"
    date = choice.cleaned_data["day"] or _first_free(request.user, meal)
    if request.method == "POST":
        return _plan(request, date, meal)
    day = load_day(request.user, date)
    context = {
        "date": date,
        "meal": meal,
        "meals": MEALS,
        "today": today,
        "dates": sorted({date, *(today + dt.timedelta(days=ahead) for ahead in range(_DAYS_OFFERED))}),
        "planned": [entry.title for entry in day.meals[meal] if entry.counts],
        "key": uuid.uuid4().hex,
    }
    return render(request, template, context | listing(day, meal))


def _first_free(user: User, meal: str) -> dt.date:
    """Little fits beside a meal that is planned already."""
    days = [user.today() + dt.timedelta(days=ahead) for ahead in range(_DAYS_OFFERED + 1)]
    planned = Entry.objects.of(user.pk).filter(day__in=days, meal=meal).exclude(status=Entry.Status.SKIPPED)
    taken = set(planned.values_list("day", flat=True))
    return next((day for day in days if day not in taken), days[0])


def _plan(request: UserRequest, date: dt.date, meal: str) -> HttpResponse:
    given = {name: request.POST.get(name, "") for name in ("recipe", "servings", "key")}
    try:
        outcome = perform(request.user, date, {**given, "action": "add", "meal": meal})
    except (ValidationError, Http404) as error:
        messages.error(request, " ".join(getattr(error, "messages", [str(error)])))
        return redirect(request.get_full_path())
    undo = undo_tag("undo", outcome.change_id) if outcome.change_id else ""
    messages.success(request, outcome.message, extra_tags=undo)
    for warning in outcome.warnings:
        messages.warning(request, warning)
    return redirect("panel:day", date)
