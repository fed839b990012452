"""The shelves, for the Recipes page: its view lies below the plans and the kitchen that they draw on."""

from typing import Any

from django import template

from mealplanner.households.cautions import avoided_at_table
from mealplanner.panel.shelves import shelves_for

register = template.Library()


@register.inclusion_tag("panel/shelves.html", takes_context=True)
def shelves(context: template.Context) -> dict[str, Any]:
    request = context["request"]
    # A dinner that suits lunch too is shelved even if someone who shares only dinner must not eat it.
    warning = avoided_at_table(request.user).warning
    rows = [
        (shelf, [(recipe, warning(recipe), remark) for recipe, remark in shelf.cards])
        for shelf in shelves_for(request.user)
    ]
    return {"shelves": rows, "user": request.user, "request": request}
