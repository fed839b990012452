"""Labels are read in `foods.labels`. These names stay for programs that import them from here."""

from mealplanner.foods.labels import BASES, MAX_KCAL, SODIUM_MG_PER_SALT_G, Label, LabelError

__all__ = ["BASES", "MAX_KCAL", "SODIUM_MG_PER_SALT_G", "Label", "LabelError"]
