"""Adding what was eaten off-plan: whatever the search finds, or just calories."""

import datetime as dt
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from mealplanner.accounts.models import User
from mealplanner.accounts.requests import UserRequest
from mealplanner.diary import records
from mealplanner.diary.forms import CaloriesForm, FoodForm
from mealplanner.diary.views import adding, label
from mealplanner.diary.views.label import forget as forget
from mealplanner.foods import personal
from mealplanner.foods.current import current_table
from mealplanner.foods.models import PackagedFood
from mealplanner.panel.views.food_choices import food_choices
from mealplanner.panel.views.items import allergen_warning, amount_of
from mealplanner.plans.days import load_day
from mealplanner.plans.models import Change, Entry, portion_nutrition

_LONGEST_SEARCH = 200
_FOODS_SHOWN = 8
_PACKAGED = "packaged:"


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def add(request: UserRequest, date: dt.date, kind: str) -> HttpResponse:
    return {"food": _add_food, "label": label.add_label, "calories": _add_calories}[kind](request, date)


def _add_calories(request: UserRequest, date: dt.date) -> HttpResponse:
    form = CaloriesForm(request.user, adding.posted(request), initial=adding.initial(request))

    def eat(occasion: records.Occasion, _: Change) -> Entry:
        return records.eat_calories(occasion, form.cleaned_data["energy"], form.cleaned_data["name"])

    return adding.submit(request, date, form, eat) or adding.page(request, date, "calories", form)


def _add_food(request: UserRequest, date: dt.date) -> HttpResponse:
    user, text = request.user, request.GET.get("q", "").strip()[:_LONGEST_SEARCH]
    form = FoodForm(user, adding.posted(request), initial=adding.initial(request))

    def eat(occasion: records.Occasion, _: Change) -> Entry:
        name, grams = form.cleaned_data["choice"]
        if name.startswith(_PACKAGED) and (again := label.remembered(user, name.removeprefix(_PACKAGED))):
            return records.eat_packaged(occasion, again, **_usual_amount(again))
        if food := current_table().get(name):
            return records.eat_food(occasion, food, grams)
        raise ValidationError("That food is no longer available. Search for it again.")

    return adding.submit(request, date, form, eat) or adding.page(
        request, date, "food", form, **_choices(user, date, text)
    )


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
