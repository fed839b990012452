from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from mealplanner.accounts.requests import UserRequest
from mealplanner.costs import changes, wording
from mealplanner.costs.foods import bought_food, find_foods, own_foods
from mealplanner.costs.forms import FoodForm, MarketForm
from mealplanner.costs.shop import Shop
from mealplanner.foods.shop.buying import estimated_price
from mealplanner.households.membership import member_of
from mealplanner.plans.undo_views import announce
from mealplanner.web.actions import next_url

# Prices that most people know, by which to judge the level.
_SAMPLES = ("milk", "egg", "bread", "chicken-breast", "banana")


@require_http_methods(["GET", "HEAD", "POST"])
def prices(request: UserRequest) -> HttpResponse:
    user = request.user
    form = MarketForm(user, request.POST if request.method == "POST" else None)
    if form.is_bound and (change := form.save()):
        return announce(
            request, change, wording.market_saved(form.shop, Shop.of(user)), reverse("costs:prices")
        )
    shop, search = form.shop, request.GET.get("search", "")[:200]
    own = [wording.in_use(food, shop) for food in own_foods(shop)]
    context = {
        "form": form,
        "member": member_of(user),
        "samples": [wording.estimated(bought_food(user, key), shop) for key in _SAMPLES],
        "own": own,
        "has_own_prices": any("price" in each.own for each in own),
        "search": search,
        "found": [wording.in_use(food, shop) for food in find_foods(user, search)],
    }
    return render(request, "costs/prices.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def food(request: UserRequest, key: str) -> HttpResponse:
    user, bought, back = (
        request.user,
        bought_food(request.user, key),
        next_url(request, reverse("costs:prices")),
    )
    if "reset" in request.POST:
        return announce(
            request, changes.forget_own(user, bought), f"Back to the estimates for {bought.name}.", back
        )
    form = FoodForm(user, bought, request.POST if request.method == "POST" else None)
    if form.is_bound and (change := form.save()):
        return announce(request, change, wording.food_saved(bought, Shop.of(user)), back)
    context = {
        "form": form,
        "food": bought,
        "back": back,
        "member": member_of(user),
        "is_own": bought.key in form.shop.own,
        "is_labelled": estimated_price(bought.key) is not None,
        "estimate": wording.estimated(bought, form.shop),
        "in_use": wording.in_use(bought, form.shop),
    }
    return render(request, "costs/food.html", context)
