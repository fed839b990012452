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
from django.views.decorators.http import require_POST, require_safe

from mealplanner.accounts.models import User
from mealplanner.accounts.requests import UserRequest
from mealplanner.diets.compliance import monday_of
from mealplanner.shopping.actions import Action, perform
from mealplanner.shopping.checking import to_check
from mealplanner.shopping.dates import Span
from mealplanner.shopping.merging import by_aisle
from mealplanner.shopping.reading import Shopping
from mealplanner.web.errors import error_response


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
        message, undo = perform(
            request.user, span, Action(request.POST.get("action", ""), **fields.cleaned_data)
        )
    except ValidationError as error:
        return JsonResponse({"error": " ".join(error.messages)}, status=400)
    except Http404 as error:
        return JsonResponse({"error": str(error)}, status=404)
    return _part(request, span, message=message, undo=undo)


def _context(user: User, span: Span) -> dict[str, Any]:
    shopping = Shopping.load(user, span)
    ticked = sum(item.checked for item in shopping.items)
    return {
        "shopping": shopping,
        "span": span,
        "aisles": by_aisle(shopping.items),
        "ticked": ticked,
        "to_check": to_check(shopping),
        "here": f"{reverse('shopping:list')}?{span.query}",
    }


def _part(request: UserRequest, span: Span, **answer: Any) -> JsonResponse:
    html = render_to_string("shopping/items.html", _context(request.user, span), request)
    return JsonResponse({"html": html, **answer})
