"""The shopping list's page. After a change, one answer carries the list as it now stands."""

import datetime as dt
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.text import capfirst
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from mealplanner.accounts.models import User
from mealplanner.accounts.requests import UserRequest
from mealplanner.diets.compliance import monday_of
from mealplanner.shopping import changes
from mealplanner.shopping.dates import Span
from mealplanner.shopping.merging import by_aisle
from mealplanner.shopping.reading import Shopping, list_of
from mealplanner.web.errors import error_response

_Undo = dict[str, Any] | None


class _Fields(forms.Form):
    key = forms.CharField(required=False)  # to tick, several may be given with spaces between them
    text = forms.CharField(required=False)
    on = forms.BooleanField(required=False)
    amount = forms.FloatField(required=False, min_value=0)


@require_safe
@never_cache
def list_page(request: UserRequest) -> HttpResponse:
    today = request.user.today()
    try:
        span = Span.asked_for(request.GET, today)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect("shopping:list")
    if request.headers.get("Accept") == "application/json":
        return _part(request, span)
    monday = monday_of(today)
    choices = {
        "Next 7 days": Span.week_from(today),
        "This week": Span.week_from(monday),
        "Next week": Span.week_from(monday + dt.timedelta(days=7)),
    }
    chosen = next((name for name, choice in choices.items() if choice == span), "")
    context = _context(request.user, span) | {"choices": choices, "chosen": chosen}
    return render(request, "shopping/list.html", context)


@require_safe
@never_cache
def plain_text(request: UserRequest) -> HttpResponse:
    try:
        span = Span.asked_for(request.GET, request.user.today())
    except ValidationError as error:
        return error_response(request, 400, " ".join(error.messages))
    return HttpResponse(Shopping.load(request.user, span).text, content_type="text/plain; charset=utf-8")


@require_POST
def change(request: UserRequest) -> HttpResponse:
    try:
        span = Span.asked_for(request.GET, request.user.today())
        fields = _Fields(request.POST)
        if not fields.is_valid():
            raise ValidationError(
                [f"{name.capitalize()}: {errors[0]}" for name, errors in fields.errors.items()]
            )
        message, undo = _perform(request.user, span, request.POST.get("action", ""), **fields.cleaned_data)
    except ValidationError as error:
        return JsonResponse({"error": " ".join(error.messages)}, status=400)
    except Http404 as error:
        return JsonResponse({"error": str(error)}, status=404)
    return _part(request, span, message=message, undo=undo)


def _perform(
    user: User, span: Span, action: str, key: str, text: str, on: bool, amount: float | None
) -> tuple[str, _Undo]:
    """What to tell the person, and the fields of the opposite action."""
    if action == "tick":
        return ("" if changes.set_ticked(user, span, key.split(), on, amount) else changes.GONE), None
    if action == "untick_all":
        items = Shopping.load(user, span).items
        changes.set_ticked(user, span, [item.key for item in items], False)
        ticked = " ".join(item.key for item in items if item.checked)
        return "Nothing is ticked now.", {"action": "tick", "key": ticked, "on": True} if ticked else None
    if action == "add":
        item = changes.add_own_item(list_of(user), text)
        return f"Added {item.text} under {item.aisle}.", None
    if action == "remove":
        item = changes.set_removed(list_of(user), key, on)
        undo = {"action": action, "key": key, "on": False}
        return (f"Removed {item.text}.", undo) if on else (f"{item.text} is back on the list.", None)
    if action == "staple":
        food = changes.food_to_stock(key, user)
        changes.set_staples(list_of(user), {food.key: on})
        where = "left off the list from now on" if on else "listed whenever it is needed"
        return f"{capfirst(food.name)} is {where}.", {"action": action, "key": key, "on": not on}
    raise ValidationError("The action is one of tick, untick_all, add, remove, staple.")


def _context(user: User, span: Span) -> dict[str, Any]:
    shopping = Shopping.load(user, span)
    ticked = sum(item.checked for item in shopping.items)
    return {"shopping": shopping, "span": span, "aisles": by_aisle(shopping.items), "ticked": ticked}


def _part(request: UserRequest, span: Span, **answer: Any) -> JsonResponse:
    html = render_to_string("shopping/items.html", _context(request.user, span), request)
    return JsonResponse({"html": html, **answer})
