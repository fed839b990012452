"""The foods that `search.finding` offers, as the planner's items."""

from collections.abc import Collection

from mealplanner.accounts.models import User
from mealplanner.panel.views.items import Item, offered_items
from mealplanner.search.finding import find


def food_choices(user: User, text: str, exclude: Collection[str], limit: int) -> list[list[Item]]:
    """Each food at a few amounts, the likeliest first. One that cannot take a typed amount is left out."""
    offers = find(user, text, foods=limit, recipes=0).offers
    return [offered_items(offer, exclude) for offer in offers if offer.food and not offer.problem]
