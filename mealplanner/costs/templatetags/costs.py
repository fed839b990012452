from typing import Any

from django import template

from mealplanner.costs.servings import serving_cost, shares
from mealplanner.costs.shop import Shop
from mealplanner.recipes.models import Recipe

register = template.Library()


@register.filter
def money(amount: float, shop: Shop) -> str:
    return shop.money(amount)


@register.inclusion_tag("costs/serving.html", takes_context=True)
def serving_cost_card(context: template.Context, recipe: Recipe) -> dict[str, Any]:
    shop = Shop.of(context["user"])
    return {
        "recipe": recipe,
        "shop": shop,
        "cost": serving_cost(recipe, shop),
        "shares": shares(recipe, shop),
    }
