"""Labels are read in `foods.packaged.labels`. These names stay for programs that import them from here."""

from mealplanner.foods.packaged.labels import BASES, MAX_KCAL, SODIUM_MG_PER_SALT_G, Label, LabelError

__all__ = ["BASES", "MAX_KCAL", "SODIUM_MG_PER_SALT_G", "Label", "LabelError"]
