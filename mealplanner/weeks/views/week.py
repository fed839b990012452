"""The week page. As on the planner, the answer to a change carries all that must be drawn again."""

import calendar
import datetime as dt
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from mealplanner.accounts.requests import UserRequest
from mealplanner.diets.compliance import monday_of
from mealplanner.households.cautions import exclusions_to_warn_of
from mealplanner.panel.views.planner import caused_by, try_action
from mealplanner.plans.days import Day
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.views.lookup import readable_or_404
from mealplanner.web.dates import FIRST_DAY, LAST_DAY, parse_day
from mealplanner.web.prefetch import is_prefetch
from mealplanner.weeks.favourites import set_favourite
from mealplanner.weeks.processes import solving
from mealplanner.weeks.repeats import plan_repeats
from mealplanner.weeks.views.layout import shelves, week_context
from mealplanner.weeks.week import dates_of_week, load_week

_NEARBY_WEEKS = {-7: "Last week", 0: "This week", 7: "Next week"}


@require_safe
@never_cache
def week_page(request: UserRequest, date: dt.date | None = None) -> HttpResponse:
    user = request.user
    if user.onboarded_at is None:
        return redirect("onboarding:start")
    if "date" in request.GET:
        return _go_to(request)
    plan_repeats(user, dates_of_week(date or user.today()))
    week = load_week(user, date or user.today())
    if request.headers.get("Accept") == "application/json":
        return _board(request, week)
    if not is_prefetch(request):
        solving.get_ready()
    context = {
        "week_name": _NEARBY_WEEKS.get((week[0].date - monday_of(user.today())).days),
        "meals": MEALS,
        "weekdays": list(calendar.day_name),
        "first_day": FIRST_DAY,
        "last_day": LAST_DAY,
    }
    return render(request, "weeks/week.html", week_context(week) | context)


@require_POST
def change_week(request: UserRequest, date: dt.date) -> HttpResponse:
    answer, status = try_action(request, date)
    week = load_week(request.user, date)
    answer["warnings"] += [warning for day in week for warning in caused_by(day, answer.get("entry"))]
    return _board(request, week, status, **answer)


@require_safe
@never_cache
def waiting(request: UserRequest) -> HttpResponse:
    """For a page that waits for the solver."""
    return JsonResponse({"ahead": solving.line().ahead_of(request.user.pk)})


@require_safe
def shelf(request: UserRequest, name: str) -> HttpResponse:
    """Favourites or recents, as a branch of the planner's tree."""
    items = shelves(request.user, exclusions_to_warn_of(request.user))[name]
    return render(request, "weeks/shelf.html", {"name": name, "items": items})


@require_POST
def favourite(request: UserRequest, pk: int) -> HttpResponse:
    recipe, wanted = readable_or_404(request, pk), "wanted" in request.POST
    set_favourite(request.user, recipe, wanted)
    return redirect(recipe)


def _go_to(request: UserRequest) -> HttpResponse:
    try:
        return redirect("weeks:week", monday_of(parse_day(request.GET["date"])))
    except ValueError as error:
        messages.error(request, str(error))
        return redirect("weeks:current")


def _board(request: UserRequest, week: list[Day], status: int = 200, **answer: Any) -> JsonResponse:
    html = render_to_string("weeks/parts.html", week_context(week), request)
    return JsonResponse({"date": week[0].date, "html": html, **answer}, status=status)
