"""The earlier place of `foods.shop.needs`."""

from mealplanner.foods.shop.needs import (
    OTHER_AISLE,
    Need,
    need_as_written,
    need_of_food,
    need_of_text,
    needs_of_readings,
    needs_of_recipe,
)

__all__ = [
    "OTHER_AISLE",
    "Need",
    "need_as_written",
    "need_of_food",
    "need_of_text",
    "needs_of_readings",
    "needs_of_recipe",
]
