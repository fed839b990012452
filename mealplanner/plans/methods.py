"""The earlier place of `recipes.methods`."""

from mealplanner.recipes.methods import Batch, Method

__all__ = ["Batch", "Method"]
