"""The shelves, for the Recipes page: its view lies below the plans and the kitchen that they draw on."""

from typing import Any

from django import template

from mealplanner.panel.shelves import shelves_for

register = template.Library()


@register.inclusion_tag("recipes/shelves.html", takes_context=True)
def shelves(context: template.Context) -> dict[str, Any]:
    request = context["request"]
    return {"shelves": shelves_for(request.user), "user": request.user, "request": request}
