"""The diary's page for one day, and the changes made on it."""

import datetime as dt
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from mealplanner.accounts.requests import UserRequest
from mealplanner.diary import notes, records
from mealplanner.diary.forms import AmountForm, WeightForm, as_typed, valid
from mealplanner.diary.models import Weight
from mealplanner.diary.summary import outcome_of
from mealplanner.diary.views.undo import announce_change
from mealplanner.diary.wording import OUTCOME_LOOKS, body_weight, weight_unit
from mealplanner.diets.compliance import monday_of
from mealplanner.panel.ruled_amounts import ruled_amounts
from mealplanner.panel.views.items import amount_of
from mealplanner.plans import corrections, entries, undoing
from mealplanner.plans.days import Day, load_days
from mealplanner.plans.models import Entry
from mealplanner.web.dates import FIRST_DAY, LAST_DAY, parse_day
from mealplanner.web.errors import error_response
from mealplanner.web.templatetags.ui import GRAMS_PER_OUNCE, energy, uses_us_units
from recommender.feedback import stars_of

_View = Callable[..., HttpResponse]
_WEEK = dt.timedelta(days=7)


def day_url(date: dt.date) -> str:
    return reverse("diary:day", args=[date])


def _explains_refusals(view: _View) -> _View:
    @wraps(view)
    def explained(request: UserRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except ValidationError as error:
            return error_response(request, 400, " ".join(error.messages))

    return explained


@require_safe
@never_cache
def day_page(request: UserRequest, date: dt.date | None = None) -> HttpResponse:
    user, today = request.user, request.user.today()
    if "date" in request.GET:
        try:
            return redirect(day_url(parse_day(request.GET["date"])))
        except ValueError as error:
            return error_response(request, 400, str(error))
    date = date or today
    week = load_days(user, monday_of(date), monday_of(date) + dt.timedelta(days=6))
    day = week[date.weekday()]
    stars = stars_of(user.pk, [entry.recipe_id for entry in day.entries if entry.recipe_id])
    rated_here = {
        entry.recipe_id: entry.pk
        for entry in reversed(day.entries)
        if entry.status == Entry.Status.EATEN and entry.readable_recipe
    }
    rows = {
        meal: [_row(day, entry, stars, entry.pk in rated_here.values()) for entry in own]
        for meal, own in day.meals.items()
    }
    context = {
        "day": day,
        "today": today,
        "name": {0: "Today", 1: "Yesterday"}.get((today - date).days, f"{date:%A}"),
        "is_ahead": date > today,
        "week": [_looks(each, today) for each in week if each.date <= LAST_DAY],
        "earlier": date - _WEEK if date - _WEEK >= FIRST_DAY else None,
        "later": min(date + _WEEK, today) if week[-1].date < today else None,
        "standing": _looks(day, today),
        "meals": rows,
        "unmarked": sum(entry.status == Entry.Status.PLANNED for entry in day.entries),
        "eaten": _energy_eaten(day),
        "day_note": notes.note_on(user, date),
        "longest_note": notes.MAX_LENGTH,
    }
    return render(request, "diary/day.html", context | _weight_context(day))


@require_POST
@_explains_refusals
def mark(request: UserRequest, pk: int) -> HttpResponse:
    entry = _own_entry(request, pk)
    with undoing.recording(request.user) as change:
        entries.set_status(entry, request.POST.get("status", ""))
    words = "has no mark now" if entry.status == Entry.Status.PLANNED else f"is marked as {entry.status}"
    return announce_change(request, change, f"{_title(entry)} {words}.", day_url(entry.day))


@require_POST
@_explains_refusals
def as_planned(request: UserRequest, date: dt.date) -> HttpResponse:
    with undoing.recording(request.user) as change:
        marked = records.eat_as_planned(request.user, date)
    if not marked:
        return redirect(day_url(date))
    return announce_change(request, change, "Marked as eaten, just as planned.", day_url(date))


@require_POST
@_explains_refusals
def resize(request: UserRequest, pk: int) -> HttpResponse:
    entry = _own_entry(request, pk)
    portion = valid(AmountForm(request.POST)).portion()
    with undoing.recording(request.user) as change:
        entries.change(entry, servings=portion.get("servings", 1), grams=portion.get("grams"))
    text = f"{_title(entry)} is now {amount_of(entry.servings, entry.grams, request.user)}."
    return announce_change(request, change, text, day_url(entry.day))


@require_POST
def remove(request: UserRequest, pk: int) -> HttpResponse:
    with undoing.recording(request.user) as change:
        entry = entries.remove(_own_entry(request, pk))
    return announce_change(request, change, f"Removed {entry.title}.", day_url(entry.day))


@require_POST
def put_away_note(request: UserRequest, pk: int) -> HttpResponse:
    entry = _own_entry(request, pk)
    if not corrections.put_away(entry, request.POST.get("version", "")):
        messages.warning(request, corrections.CORRECTED_AGAIN)
    return redirect(day_url(entry.day))


@require_POST
@_explains_refusals
def weigh(request: UserRequest, date: dt.date) -> HttpResponse:
    removing = "remove" in request.POST
    kilograms = None if removing else valid(WeightForm(request.POST)).cleaned_data["kilograms"]
    change = records.log_weight(request.user, date, kilograms)
    text = (
        "Removed the weight." if kilograms is None else f"Logged {body_weight(kilograms, request.user, 2)}."
    )
    return announce_change(request, change, text, day_url(date))


@require_POST
@_explains_refusals
def write_note(request: UserRequest, date: dt.date) -> HttpResponse:
    change = notes.write_note(request.user, date, request.POST.get("text", ""), request.POST.get("seen", ""))
    text = "Saved the note." if notes.note_on(request.user, date) else "This day has no note now."
    return announce_change(request, change, text, day_url(date))


def _own_entry(request: UserRequest, pk: int) -> Entry:
    return get_object_or_404(Entry.objects.of(request.user.pk), pk=pk)


def _title(entry: Entry) -> str:
    return entry.title[:1].upper() + entry.title[1:]


def _looks(day: Day, today: dt.date) -> dict[str, Any]:
    outcome = outcome_of(day, today)
    words, icon = OUTCOME_LOOKS[outcome]
    return {"date": day.date, "outcome": outcome, "words": words, "icon": icon}


def _energy_eaten(day: Day) -> str:
    amounts = [entry.nutrition["energy_kcal"] for entry in day.entries if entry.status == Entry.Status.EATEN]
    known = [kcal for kcal in amounts if kcal is not None]
    if not known:
        return "Energy eaten is unknown" if amounts else ""
    return f"{'At least ' if None in amounts else ''}{energy(sum(known), day.user)} eaten"


def _row(day: Day, entry: Entry, stars: dict[int, float], is_rated_here: bool) -> dict[str, Any]:
    if entry.grams is None:
        typed, unit = entry.servings, "servings"
    else:
        size, unit = (GRAMS_PER_OUNCE, "oz") if uses_us_units(day.user) else (1.0, "g")
        typed = entry.servings * entry.grams / size
    given = stars.get(entry.recipe_id or 0)
    rules = [rule for rule in day.diet.rules if rule.meal in (None, entry.meal)]
    return {
        "entry": entry,
        "amount": amount_of(entry.servings, entry.grams, day.user),
        "typed": as_typed(typed),
        "unit": unit,
        "kcal": entry.nutrition["energy_kcal"],
        "amounts": ruled_amounts(entry.nutrition, rules, day.user) if entry.counts else [],
        "warning": day.allergen_warning(entry) if entry.counts else "",
        "can_rate": is_rated_here,
        "stars": given and round(given),
    }


def _weight_context(day: Day) -> dict[str, Any]:
    factor, unit = weight_unit(day.user)
    latest = list(Weight.objects.filter(user=day.user, day__lte=day.date).order_by("-day")[:2])
    own = latest.pop(0) if latest and latest[0].day == day.date else None
    return {
        "weight": as_typed(own.kilograms * factor) if own else "",
        "weight_unit": unit,
        "last_weight": latest and {"day": latest[0].day, "words": body_weight(latest[0].kilograms, day.user)},
    }
