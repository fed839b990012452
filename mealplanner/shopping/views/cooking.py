"""One entry's cooking: how much is cooked, its leftovers, and who else eats it."""

import datetime as dt
import uuid
from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from mealplanner.accounts.requests import UserRequest
from mealplanner.foods.current import current_table
from mealplanner.foods.links import without_markup
from mealplanner.foods.scaling import scale_line
from mealplanner.plans import cooking, entries, portions
from mealplanner.plans.days import load_day
from mealplanner.plans.methods import Batch, Method
from mealplanner.plans.models import Entry
from mealplanner.plans.pots import Pot, method_of, pot_of
from mealplanner.recipes.courses import MEALS
from mealplanner.shopping.views.sharing import report, take_back
from mealplanner.web.dates import FIRST_DAY, LAST_DAY
from mealplanner.web.redirects import local_path

_KEEPS_DAYS = 4


class _CookedForm(forms.Form):
    cooked_servings = forms.FloatField(
        label="Servings to cook",
        required=False,
        min_value=0.25,
        max_value=cooking.MAX_COOKED_SERVINGS,
        help_text="Cook more for guests or the freezer. Leave it empty to cook just what is planned.",
    )


class _LeftoverForm(forms.Form):
    day = forms.DateField(widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    meal = forms.ChoiceField(choices=[(meal, meal.capitalize()) for meal in MEALS])
    servings = forms.FloatField(min_value=0.25, max_value=entries.MAX_SERVINGS)
    request_key = forms.CharField(widget=forms.HiddenInput, required=False, max_length=64)

    def clean_day(self) -> dt.date:
        day: dt.date = self.cleaned_data["day"]
        if not FIRST_DAY <= day <= LAST_DAY:
            raise ValidationError(f"Give a day in the years {FIRST_DAY.year} to {LAST_DAY.year}.")
        return day


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def cooking_page(request: UserRequest, pk: int) -> HttpResponse:
    entry = get_object_or_404(Entry.objects.of(request.user.pk), pk=pk, off_plan=False)
    pot = pot_of(entry)
    action, here = request.POST.get("action"), request.get_full_path()
    back = local_path(request.GET.get("next", "")) or reverse("panel:day", args=[entry.day])
    own = [portion for portion in pot.entries if portion.user_id == entry.user_id]
    wanted = max(portion.cooked_servings or 0 for portion in own)
    cooked = _CookedForm(
        request.POST if action == "cook" else None, initial={"cooked_servings": _plain(wanted)}
    )
    leftover = _LeftoverForm(request.POST if action == "leftover" else None, initial=_next_leftover(own[-1]))
    try:
        if cooked.is_valid():
            cooking.set_cooked_servings(entry, cooked.cleaned_data["cooked_servings"])
            messages.success(request, "Saved. The shopping list follows.")
        elif leftover.is_valid():
            added = cooking.add_leftover(entry, **leftover.cleaned_data)
            undo = reverse("shopping:drop_leftover", args=[entry.pk, added.pk])
            text = f"Leftovers are planned for {added.day:%A}’s {added.meal}."
            messages.success(request, text, extra_tags=f"undo:{undo}")
        elif action == "share":
            chosen = forms.IntegerField(required=False).clean(request.POST.get("member"))
            report(request, portions.share(entry, None if chosen is None else [chosen]), here)
        elif action == "take_back":
            take_back(request, forms.IntegerField().clean(request.POST.get("portion")), here)
        else:
            return render(
                request,
                "shopping/cooking.html",
                _context(entry, pot) | {"cooked": cooked, "leftover": leftover, "back": back},
            )
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return redirect(here)


@require_POST
def drop_leftover(request: UserRequest, pk: int, leftover: int) -> HttpResponse:
    entries.remove(get_object_or_404(Entry, user=request.user, pk=leftover))
    return redirect("shopping:cooking", pk)


def _plain(number: float) -> str:
    return f"{number:g}" if number else ""


def _next_leftover(last: Entry) -> dict[str, Any]:
    return {
        "day": min(last.day + dt.timedelta(days=1), LAST_DAY),
        "meal": "lunch" if last.meal == "dinner" else last.meal,
        "servings": _plain(last.servings),
        "request_key": uuid.uuid4().hex,
    }


def _context(entry: Entry, pot: Pot) -> dict[str, Any]:
    method = method_of(entry)
    batches = method.batches_for(pot.cooked_servings or entry.servings, current_table()) if method else ()
    at_table = {portion.user_id for portion in pot.eaten_with(entry)}
    housemates = portions.housemates_of(entry.user_id)
    unsafe = cooking.unsafe_portions(entry.user, [pot])
    unsafe[entry.pk] = load_day(entry.user, entry.day).allergen_warning(entry)
    return {
        "entry": entry,
        "pot": pot,
        "portions": [
            {
                "entry": portion,
                "warning": unsafe.get(portion.pk, ""),
                "is_leftover": pot.is_leftover(portion),
                "needs_freezing": (portion.day - pot.first.day).days > _KEEPS_DAYS,
                "can_take_back": portions.can_take_back(entry.user, portion),
            }
            for portion in pot.portions
        ],
        "has_housemates": bool(housemates),
        "without_portion": [
            (member, portions.obstacle(entry, member))
            for member in housemates
            if member.user_id not in at_table
        ],
        "methods": [_method(batch, method.parts) for batch in batches] if method else [],
    }


def _method(batch: Batch, parts: Mapping[str, Method]) -> dict[str, Any]:
    titles = {link: parts[key].title for link, key in batch.method.links.items()}
    return {
        "title": batch.method.title,
        "share": _share_in_words(batch.count),
        "lines": [without_markup(scale_line(line, batch.count), titles) for line in batch.method.lines],
        "steps": [without_markup(step, titles) for step in batch.method.steps],
    }


def _share_in_words(batches: float) -> str:
    if batches < 0.995:
        return f"{max(batches, 0.01):.0%} of its recipe"
    return "All of its recipe" if batches < 1.005 else f"{round(batches, 2):g} times its recipe"
