"""Adding a packaged food to the diary from its label."""

import datetime as dt
from collections.abc import Mapping
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from mealplanner.accounts.models import User
from mealplanner.accounts.requests import UserRequest
from mealplanner.diary import records
from mealplanner.diary.forms import LabelForm
from mealplanner.diary.views import adding
from mealplanner.diary.views.undo import announce_change
from mealplanner.foods.models import PackagedFood
from mealplanner.foods.packaged import personal
from mealplanner.plans.models import Change, Entry


def add_label(request: UserRequest, date: dt.date) -> HttpResponse:
    user = request.user
    form = LabelForm(user, adding.posted(request), initial=initial(request))

    def eat(occasion: records.Occasion, change: Change) -> Entry:
        return records.eat_packaged(occasion, remember(user, form.cleaned_data, change), **form.portion())

    return adding.submit(request, date, form, eat) or adding.page(
        request, date, "label", form, remembered=PackagedFood.objects.of(user.pk)
    )


@require_POST
def forget(request: UserRequest, date: dt.date, pk: int) -> HttpResponse:
    food = get_object_or_404(PackagedFood, user=request.user, pk=pk)
    change = records.forget_label(request.user, food)
    text = f"Forgot the label of {food.name}. Your diary keeps what you ate."
    return announce_change(request, change, text, reverse("diary:add_label", args=[date]))


def remember(user: User, given: Mapping[str, Any], change: Change) -> PackagedFood:
    """If it replaces a label, undoing `change` brings that one back."""
    label, replaced = personal.remember_label(user, given)
    change.steps += [["label", label.pk, pk, personal.fingerprint(label)] for pk in replaced]
    return label


def remembered(user: User, pk: str) -> PackagedFood | None:
    is_id = pk.isascii() and pk.isdigit() and len(pk) < 19
    return PackagedFood.objects.of(user.pk).filter(pk=pk).first() if is_id else None


def initial(request: UserRequest) -> dict[str, Any]:
    values = adding.initial(request) | {"per": "100g", "unit": "g"}
    if request.user.units == "us":
        values |= {"per": "serving", "unit": "servings", "amount": "1", "carbohydrate_includes_fibre": True}
    if food := remembered(request.user, request.GET.get("like", "")):
        values |= LabelForm.filled_from(food)
    return values
