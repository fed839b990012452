from django import template

from mealplanner.costs.shop import Shop

register = template.Library()


@register.filter
def money(amount: float, shop: Shop) -> str:
    return shop.money(amount)
