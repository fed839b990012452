"""The earlier place of `foods.shop_measures`."""

from mealplanner.foods.plurals import plural
from mealplanner.foods.shop_measures import Measure, describe, measure_of, quantity, size_note, to_buy

__all__ = ["Measure", "describe", "measure_of", "plural", "quantity", "size_note", "to_buy"]
