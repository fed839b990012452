"""What the diary keeps besides the plan's entries."""

from django.conf import settings
from django.db import models

from mealplanner.foods.models import PackagedFood, PackagedFoodQuerySet

__all__ = ["DayNote", "PackagedFood", "PackagedFoodQuerySet", "Weight"]


class Weight(models.Model):
    """What a person weighed on a day."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="weights")
    day = models.DateField()
    kilograms = models.FloatField()

    class Meta:
        ordering = ("day",)
        constraints = (models.UniqueConstraint(fields=("user", "day"), name="one_weight_a_day"),)

    def __str__(self) -> str:
        return f"{self.kilograms:g} kg on {self.day}"


class DayNote(models.Model):
    """What a person wrote about a day, for themselves or their dietitian."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="day_notes")
    day = models.DateField()
    text = models.TextField()

    class Meta:
        ordering = ("day",)
        constraints = (models.UniqueConstraint(fields=("user", "day"), name="one_note_a_day"),)

    def __str__(self) -> str:
        return f"Note on {self.day}"
