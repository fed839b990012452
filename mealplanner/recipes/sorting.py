"""The orders that the list of recipes can be put in. What has no figure always comes last."""

import numpy as np

from mealplanner.measures import MEASURE_BY_KEY, MEASURE_INDEX, MOST_INDEX
from mealplanner.recipes.filters import Filters
from mealplanner.recipes.listing import by_title
from recommender.algorithms.data import Floats
from recommender.history import History
from recommender.live_algorithm import assignment_for
from recommender.serving import liking

LIKING = "liking"
_ORDERS = {
    LIKING: "Best for you",
    "title": "A to Z",
    "newest": "Newest",
    "minutes": "Quickest",
    "cost": "Cheapest",
    "ingredients": "Fewest ingredients",
}


def sorts_for(user_id: int) -> dict[str, dict[str, str]]:
    """Their labels by key, in groups. Someone who is shown no suggestions is not offered them here."""
    has_suggestions = assignment_for(user_id).spec is not None
    return {
        "Order": {key: label for key, label in _ORDERS.items() if key != LIKING or has_suggestions},
        "Most": {f"-{key}": f"Most {measure.noun}" for key, measure in MEASURE_BY_KEY.items()},
        "Least": {key: f"Least {measure.noun}" for key, measure in MEASURE_BY_KEY.items()},
    }


def sort_keys(filters: Filters, sort: str) -> Floats:
    """For every recipe: the lowest goes first, and NaN last."""
    catalogue = filters.catalogue
    match sort:
        case "liking":
            return -_welcome_liking(filters)
        case "title":
            order, places = by_title(catalogue, filters.visible), np.zeros(len(catalogue))
            places[order] = np.arange(len(order))
            return places
        case "newest":
            return -catalogue.ids.astype(float)
        case "minutes" | "ingredients":
            counts = catalogue.minutes if sort == "minutes" else catalogue.line_count
            return np.where(counts > 0, counts, np.nan)
        case "cost":
            return filters.costs
    amounts = catalogue.amounts
    return np.asarray(-amounts[MEASURE_INDEX[sort[1:]]] if sort[0] == "-" else amounts[MOST_INDEX[sort]])


def _welcome_liking(filters: Filters) -> Floats:
    catalogue, user_id = filters.catalogue, filters.user.pk
    if not len(catalogue):
        return np.zeros(0)
    history = History.load(user_id, catalogue.items, catalogue.readable_by(user_id))
    welcome = filters.avoided.acceptable(catalogue) & (catalogue.meal_mask != 0)
    welcome[history.unwelcome] = False
    return np.where(welcome, liking(history), np.nan)
