"""The shopping list's page. After a change, one answer carries the list as it now stands."""

import datetime as dt
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST, require_safe

from mealplanner.accounts.requests import UserRequest
from mealplanner.diets.compliance import monday_of
from mealplanner.shopping import receipts
from mealplanner.shopping.actions import Action, perform
from mealplanner.shopping.checking import to_check
from mealplanner.shopping.dates import Span
from mealplanner.shopping.late_ticks import caution_on_tick
from mealplanner.shopping.merging import Item, by_aisle
from mealplanner.shopping.reading import Shopping
from mealplanner.web.errors import error_response

# The page copies its row for an item that the server does not have yet.
_BLANK_ITEM = Item("new", "", "", "", checked=False, is_own=True)


class _Fields(forms.Form):
    key = forms.CharField(required=False)  # to tick, several may be given with spaces between them
    text = forms.CharField(required=False)
    on = forms.BooleanField(required=False)
    amount = forms.FloatField(required=False, min_value=0)
    # From a phone without signal: its own name for the change, and how many seconds ago it was made
    id = forms.CharField(required=False, max_length=64)
    age = forms.FloatField(required=False)
    unticked_at = forms.DateTimeField(required=False)
    note = forms.IntegerField(required=False, min_value=0, max_value=2**62)


@require_safe
@never_cache
@gzip_page  # a shop's signal is weak
def list_page(request: UserRequest) -> HttpResponse:
    today = request.user.today()
    try:
        span = Span.asked_for(request.GET, today)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect("shopping:list")
    shopping = Shopping.load(request.user, span)
    if request.headers.get("Accept") == "application/json":
        return _part(request, shopping)
    monday = monday_of(today)
    choices = {
        "Next 7 days": Span.week_from(today),
        "This week": Span.week_from(monday),
        "Next week": Span.week_from(monday + dt.timedelta(days=7)),
    }
    chosen = next((name for name, choice in choices.items() if choice == span), "")
    context = _context(shopping) | {"choices": choices, "chosen": chosen, "blank_item": _BLANK_ITEM}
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
@gzip_page
def change(request: UserRequest) -> HttpResponse:
    user = request.user
    if request.POST.get("person", user.mark) != user.mark:
        return _answer(
            request, 409, error="That change was made by someone else, who has to sign in to save it."
        )
    try:
        span = Span.asked_for(request.GET, user.today())
        fields = _Fields(request.POST)
        if not fields.is_valid():
            raise ValidationError(
                [f"{name.capitalize()}: {errors[0]}" for name, errors in fields.errors.items()]
            )
        action = Action(request.POST.get("action", ""), **fields.cleaned_data)
        message, undo = perform(user, span, action)
    except ValidationError as error:
        return _answer(request, 400, error=" ".join(error.messages))
    except Http404 as error:
        return _answer(request, 404, error=str(error))
    shopping = Shopping.load(user, span)
    return _part(request, shopping, message=message, undo=undo, **_for_the_queue(shopping, action, message))


def _for_the_queue(shopping: Shopping, action: Action, message: str) -> dict[str, str]:
    """An added item's key, for the changes to it that wait, and what did not go as a tick meant it."""
    if action.name == "add" and action.id:
        return {"key": receipts.known_key(shopping.user, f"{receipts.NEW_ITEM_PREFIX}{action.id}")}
    if action.name == "tick":
        return {"caution": message or caution_on_tick(shopping, action.key, action.on, action.ago)}
    return {}


def _context(shopping: Shopping) -> dict[str, Any]:
    return {
        "shopping": shopping,
        "span": shopping.span,
        "aisles": by_aisle(shopping.items),
        "ticked": sum(item.checked for item in shopping.items),
        "to_check": to_check(shopping),
        "here": f"{reverse('shopping:list')}?{shopping.span.query}",
    }


def _part(request: UserRequest, shopping: Shopping, **answer: Any) -> JsonResponse:
    return _answer(
        request, html=render_to_string("shopping/items.html", _context(shopping), request), **answer
    )


def _answer(request: UserRequest, status: int = 200, **answer: Any) -> JsonResponse:
    """It says whose it is: someone else may have signed in since the page was opened."""
    return JsonResponse({"person": request.user.mark, **answer}, status=status)
