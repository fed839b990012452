"""The earlier place of `foods.shop.shop_measures`."""

from mealplanner.foods.language.plurals import plural
from mealplanner.foods.shop.shop_measures import Measure, describe, measure_of, quantity, size_note, to_buy

__all__ = ["Measure", "describe", "measure_of", "plural", "quantity", "size_note", "to_buy"]
