from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import capfirst
from django.views.decorators.http import require_http_methods

from mealplanner.accounts.models import User
from mealplanner.accounts.requests import UserRequest
from mealplanner.foods.food import AISLES
from mealplanner.foods.language.local_names import local_food
from mealplanner.shopping import changes
from mealplanner.shopping.holdings import name_of
from mealplanner.shopping.models import MAX_TEXT_LENGTH, ShoppingList
from mealplanner.shopping.reading import list_of, staples


@require_http_methods(["GET", "HEAD", "POST"])
def pantry(request: UserRequest) -> HttpResponse:
    stored = list_of(request.user)
    if request.method == "POST":
        try:
            messages.success(request, _save(request, stored))
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        return redirect("shopping:pantry")
    us = request.user.units == User.Units.US
    foods = sorted((local_food(food, us=us) for food in staples(stored)), key=lambda f: f.name.casefold())
    aisles = {
        aisle: [(food, stored.is_staple(food)) for food in foods if food.aisle == aisle] for aisle in AISLES
    }
    shelves = sorted((shelf for shelf in aisles.items() if shelf[1]), key=lambda shelf: len(shelf[1]))
    return render(request, "shopping/pantry.html", {"shelves": shelves})


def _save(request: UserRequest, stored: ShoppingList) -> str:
    if "name" in request.POST:
        food = changes.food_to_stock(request.POST["name"].strip()[:MAX_TEXT_LENGTH], request.user)
        changes.set_staples(stored, {food.key: True})
        return f"{capfirst(name_of(food, request.user))} is left off the list from now on."
    # Only what the page showed: a housemate may have added a staple since.
    shown, kept = set(request.POST.get("shown", "").split()), set(request.POST.getlist("kept"))
    offered = (food for food in staples(stored) if food.key in shown)
    changes.set_staples(
        stored,
        {food.key: food.key in kept for food in offered if stored.is_staple(food) != (food.key in kept)},
    )
    return "Saved."
