"""Adding what was eaten off-plan: a food, a packaged food from its label, or just calories."""

import datetime as dt
import hashlib
import secrets
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from mealplanner.accounts.models import User
from mealplanner.accounts.requests import UserRequest
from mealplanner.diary import records
from mealplanner.diary.forms import CaloriesForm, FoodForm, LabelForm, OffPlanForm
from mealplanner.diary.views.day import day_url
from mealplanner.diary.views.undo import announce_change
from mealplanner.foods import personal
from mealplanner.foods.current import current_table
from mealplanner.foods.models import PackagedFood
from mealplanner.panel.views.food_choices import food_choices
from mealplanner.panel.views.items import allergen_warning, amount_of
from mealplanner.plans import entries, undoing
from mealplanner.plans.days import load_day
from mealplanner.plans.models import Change, Entry, portion_nutrition
from mealplanner.recipes.courses import MEALS

_FORMS: dict[str, type[OffPlanForm]] = {"food": FoodForm, "label": LabelForm, "calories": CaloriesForm}
_MEAL_UNTIL_HOUR = (
    (4, "snack"),
    (11, "breakfast"),
    (15, "lunch"),
    (18, "snack"),
    (22, "dinner"),
    (24, "snack"),
)
_LONGEST_SEARCH = 200
_FOODS_SHOWN = 8
_PACKAGED = "packaged:"


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def add(request: UserRequest, date: dt.date, kind: str) -> HttpResponse:
    user = request.user
    posted = request.POST if request.method == "POST" else None
    form = _FORMS[kind](user, posted, initial=_initial(request, kind))
    if form.is_valid():
        try:
            with undoing.recording(user) as change:
                entry = _eat(request, date, form, change)
                entries.restore(entry)  # The same form, sent again after an undo, finds its entry removed.
        except ValidationError as error:
            for field, errors in getattr(error, "error_dict", {None: error}).items():
                form.add_error(field if field in form.fields else None, errors)
        else:
            if warning := load_day(user, date, with_recipes=False).allergen_warning(entry):
                messages.warning(request, warning)
            text = f"Added {entry.title} to {entry.meal}."
            if change.steps:
                text += " Its label is updated, also in your recipes that use it."
            stored = change if change.pk else undoing.made_by(user, change.request_key) or change
            return announce_change(request, stored, text, day_url(date))
    context = {"form": form, "date": date, "kind": kind, "meal": form["meal"].value()}
    if kind == "food":
        context |= _choices(user, date, request.GET.get("q", "").strip()[:_LONGEST_SEARCH])
    elif kind == "label":
        context["remembered"] = PackagedFood.objects.of(user.pk)
    return render(request, f"diary/add_{kind}.html", context)


@require_POST
def forget(request: UserRequest, date: dt.date, pk: int) -> HttpResponse:
    food = get_object_or_404(PackagedFood, user=request.user, pk=pk)
    change = records.forget_label(request.user, food)
    text = f"Forgot the label of {food.name}. Your diary keeps what you ate."
    return announce_change(request, change, text, reverse("diary:add_label", args=[date]))


def _initial(request: UserRequest, kind: str) -> dict[str, Any]:
    meal, hour = request.GET.get("meal"), timezone.now().astimezone(request.user.zone).hour
    if meal not in MEALS:
        meal = next(meal for until, meal in _MEAL_UNTIL_HOUR if hour < until)
    initial = {"meal": meal, "key": secrets.token_hex(16), "per": "100g", "unit": "g"}
    if request.user.units == "us":
        initial |= {"per": "serving", "unit": "servings", "amount": "1"}
    if kind == "label" and (food := _remembered(request.user, request.GET.get("like", ""))):
        initial |= LabelForm.filled_from(food)
    return initial


def _remembered(user: User, pk: str) -> PackagedFood | None:
    is_id = pk.isascii() and pk.isdigit() and len(pk) < 19
    return PackagedFood.objects.of(user.pk).filter(pk=pk).first() if is_id else None


def _eat(request: UserRequest, date: dt.date, form: OffPlanForm, change: Change) -> Entry:
    user, given = request.user, form.cleaned_data
    # A doubled tap repeats the whole form; another choice from a page that was gone back to does not.
    key = hashlib.sha256(repr(given).encode()).hexdigest() if given["key"] else ""
    change.request_key = key
    occasion = records.Occasion(user, date, given["meal"], key)
    if isinstance(form, CaloriesForm):
        return records.eat_calories(occasion, given["energy"], given["name"])
    if isinstance(form, LabelForm):
        label, replaced = personal.remember_label(user, given)
        change.steps += [["label", label.pk, pk, personal.fingerprint(label)] for pk in replaced]
        return records.eat_packaged(occasion, label, **form.portion())
    name, grams = given["choice"]
    if name.startswith(_PACKAGED) and (again := _remembered(user, name.removeprefix(_PACKAGED))):
        return records.eat_packaged(occasion, again, **_usual_amount(again))
    if food := current_table().get(name):
        return records.eat_food(occasion, food, grams)
    raise ValidationError("That food is no longer available. Search for it again.")


def _usual_amount(food: PackagedFood) -> dict[str, float]:
    if food.last_servings or (food.per == "serving" and not food.last_grams):
        return {"servings": food.last_servings or 1}
    return {"grams": food.last_grams or 100}


def _choices(user: User, date: dt.date, text: str) -> dict[str, Any]:
    exclude, own = load_day(user, date, with_recipes=False).exclude, personal.labels_matching(user.pk, text)
    packaged = []
    for food in own[:_FOODS_SHOWN]:
        usual = _usual_amount(food)
        grams, servings = food.label.portion(usual.get("grams"), usual.get("servings"))
        packaged.append(
            {
                "food": food,
                "choice": f"0 {_PACKAGED}{food.pk}",
                "amount": amount_of(usual.get("servings", 1), usual.get("grams"), user),
                "kcal": portion_nutrition(food.nutrition, servings, grams)["energy_kcal"],
                "warning": allergen_warning(food.food.findings.seen, food.allergens_known, exclude),
            }
        )
    shown = {food.key for food in own[:_FOODS_SHOWN]}
    found = food_choices(user, text, exclude, _FOODS_SHOWN)
    foods = [amounts for amounts in found if amounts[0].fields["food"] not in shown]
    return {"text": text, "packaged": packaged, "foods": foods}
