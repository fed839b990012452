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
from mealplanner.foods.current import current_table
from mealplanner.foods.lookup.name_index import LONGEST_QUERY
from mealplanner.foods.models import PERSONAL_PREFIX, PackagedFood
from mealplanner.panel.views.items import offered_items
from mealplanner.plans.days import load_day
from mealplanner.plans.models import Change, Entry
from mealplanner.recipes.replacements import plannable
from mealplanner.search.finding import find
from mealplanner.search.offers import Amount, Offer

_SHOWN = 10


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
    user, text = request.user, request.GET.get("q", "").strip()[:LONGEST_QUERY]
    form = FoodForm(user, adding.posted(request), initial=adding.initial(request))

    def eat(occasion: records.Occasion, _: Change) -> Entry:
        return _eat_chosen(occasion, *form.cleaned_data["choice"])

    return adding.submit(request, date, form, eat) or adding.page(
        request, date, "food", form, **_choices(user, date, text)
    )


def _usual_amount(food: PackagedFood) -> dict[str, float]:
    if food.last_servings or (food.per == "serving" and not food.last_grams):
        return {"servings": food.last_servings or 1}
    return {"grams": food.last_grams or 100}


def _eat_chosen(occasion: records.Occasion, name: str, amount: float) -> Entry:
    """The opposite of `_choice`."""
    user = occasion.user
    kind, _, which = name.partition(":")
    if kind == "calories":
        return records.eat_calories(occasion, amount, which)
    if kind == "recipe" and which.isascii() and which.isdigit() and len(which) < 19:
        if recipe := plannable(user, [int(which)]).get(int(which)):
            return records.eat_recipe(occasion, recipe, amount)
    elif kind == "packaged" and (again := label.remembered(user, which)):
        return records.eat_packaged(
            occasion, again, **({"servings": amount} if amount else _usual_amount(again))
        )
    elif own := PackagedFood.objects.keyed(name).filter(user=user).first():
        return records.eat_packaged(occasion, own, grams=amount)
    elif food := current_table().get(name):
        return records.eat_food(occasion, food, amount)
    raise ValidationError("That is no longer available. Search for it again.")


def _choice(offer: Offer, amount: Amount) -> str:
    if offer.recipe:
        return f"{amount.servings:g} recipe:{offer.recipe.pk}"
    if offer.food is None:
        return f"{amount.nutrition['energy_kcal']:g} calories:{offer.title}"
    if amount.grams:
        return f"{amount.grams:g} {offer.food.key}"
    return f"{amount.servings:g} packaged:{offer.food.key.removeprefix(PERSONAL_PREFIX)}"


def _choices(user: User, date: dt.date, text: str) -> dict[str, Any]:
    day, found = load_day(user, date, with_recipes=False), find(user, text, foods=_SHOWN, recipes=_SHOWN)
    unmarked = {each.recipe_id: each.meal for each in day.entries if each.status == Entry.Status.PLANNED}
    rows = [
        {
            "offer": offer,
            "amounts": [
                (item, _choice(offer, amount))
                for item, amount in zip(offered_items(offer, day.exclude), offer.amounts, strict=True)
            ],
            "planned_for": offer.recipe and unmarked.get(offer.recipe.pk),
        }
        for offer in found.offers[:_SHOWN]
    ]
    return {"text": text, "found": found, "rows": rows}
