from collections.abc import Callable
from functools import cache, partial
from typing import Any

from django.http import HttpRequest, HttpResponse

from mealplanner.costs.servings import serving_cost, serving_costs
from mealplanner.costs.shop import Shop
from mealplanner.recipes.costing import Prices, priced_by
from mealplanner.recipes.models import Recipe

Handler = Callable[[HttpRequest], HttpResponse]


def own_prices(get_response: Handler) -> Handler:
    """Recipes in this request's answer are costed at its reader's prices."""

    def middleware(request: HttpRequest) -> HttpResponse:
        # At first use: by then the API has read its token, and most requests never need it.
        with priced_by(cache(lambda: _prices_of(request))):
            return get_response(request)

    return middleware


def _prices_of(request: HttpRequest) -> Prices:
    shop = Shop.of(request.user) if request.user.is_authenticated else Shop()

    def cost_json(recipe: Recipe) -> dict[str, Any]:
        cost = serving_cost(recipe, shop)
        return {"cost": cost.known, "cost_details": cost.details(shop.currency)}

    return Prices(shop.symbol, shop.money, partial(serving_costs, shop=shop), cost_json)
