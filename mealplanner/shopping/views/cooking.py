"""Released under this name."""

from mealplanner.plans.views.cooking import cooking_page, drop_leftover

__all__ = ["cooking_page", "drop_leftover"]
