"""The planner page. After a change, one response carries the day, its meters and the panel."""

import datetime as dt
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST, require_safe

from mealplanner.accounts.requests import UserRequest
from mealplanner.panel.suggestions import MAX_SUGGESTIONS, USUAL_LENGTH
from mealplanner.panel.views.actions import perform
from mealplanner.panel.views.browse import top_of_tree
from mealplanner.panel.views.layout import calendar_context, day_context, first_empty_meal
from mealplanner.plans.days import Day, load_day
from mealplanner.plans.pot_notes import objections_to
from mealplanner.plans.undoing import in_short
from mealplanner.recipes.courses import MEALS
from mealplanner.web.dates import parse_day
from mealplanner.web.errors import Busy


@require_safe
@never_cache
@gzip_page
def day_page(request: UserRequest, date: dt.date | None = None) -> HttpResponse:
    """The whole page; or, to the page's own script, just the parts that can change."""
    if request.user.onboarded_at is None:
        return redirect("onboarding:start")
    today = request.user.today()
    day = load_day(request.user, date or today)
    if request.headers.get("Accept") == "application/json":
        return _parts(request, day)
    context = _context(request, day) | calendar_context(day.date, today) | top_of_tree(request.user)
    return render(request, "panel/planner.html", context)


@require_POST
@gzip_page
def change_day(request: UserRequest, date: dt.date) -> HttpResponse:
    answer, status = try_action(request, date)
    day = load_day(request.user, date)
    answer["warnings"] += caused_by(day, answer.get("entry"))
    return _parts(request, day, status, **answer)


def try_action(request: UserRequest, date: dt.date) -> tuple[dict[str, Any], int]:
    """What to tell the page's script, and the status. Even a refusal is sent with the plan as it stands,
    since it often means that the page was out of date."""
    try:
        outcome = perform(request.user, date, request.POST)
    except ValidationError as error:
        return {"error": " ".join(error.messages), "warnings": []}, 429 if isinstance(error, Busy) else 400
    except Http404 as error:
        return {"error": str(error), "warnings": []}, 404
    answer: dict[str, Any] = {"message": outcome.message, "undo": outcome.undo, "entry": outcome.entry_id}
    unsafe = in_short(objections_to(request.user, outcome.change_id)) if outcome.change_id else []
    answer |= {"change": outcome.change_id, "warnings": [*unsafe, *outcome.warnings], "goTo": outcome.go_to}
    return answer, 200


@require_safe
def go_to_day(request: UserRequest) -> HttpResponse:
    try:
        return redirect("panel:day", parse_day(request.GET.get("date", "")))
    except ValueError as error:
        messages.error(request, str(error))
        return redirect("panel:today")


def _context(request: UserRequest, day: Day) -> dict[str, Any]:
    meal, count = request.GET.get("meal", ""), request.GET.get("k", "")
    if meal not in MEALS:
        meal = first_empty_meal(day) or "snack"
    steps = range(USUAL_LENGTH, MAX_SUGGESTIONS + 1, USUAL_LENGTH)
    k = next((k for k in steps if str(k) == count), USUAL_LENGTH)
    longer = k + USUAL_LENGTH
    return day_context(day, meal, k) | {"longer": longer if longer in steps else None}


def _parts(request: UserRequest, day: Day, status: int = 200, **answer: Any) -> JsonResponse:
    html = render_to_string("panel/parts.html", _context(request, day), request)
    return JsonResponse({"date": day.date, "html": html, **answer}, status=status)


def caused_by(day: Day, entry_id: int | None) -> list[str]:
    """The day's warnings that would not read so without this entry."""
    changed = [entry for entry in day.entries if entry.pk == entry_id]
    if not changed:
        return []
    anyway = day.without(changed).warnings
    own = day.allergen_warning(changed[0])
    return [warning for warning in dict.fromkeys(day.warnings) if warning == own or warning not in anyway]
