"""What the diary keeps besides the plan's entries."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from mealplanner.diary.labels import Label
from mealplanner.foods.measures import allergens_in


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


class PackagedFoodQuerySet(models.QuerySet["PackagedFood"]):
    def of(self, user_id: int) -> "PackagedFoodQuerySet":
        """The last used first."""
        return self.filter(user_id=user_id, forgotten=False).order_by("-used_at", "-pk")


class PackagedFood(models.Model):
    """A label that a person typed in, kept for their next time."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="packaged_foods"
    )
    name = models.CharField(max_length=200)
    per = models.CharField(max_length=10, choices=[("100g", "100 g or ml"), ("serving", "One serving")])
    serving_grams = models.FloatField(null=True, blank=True)
    nutrition = models.JSONField()
    allergen_mask = models.IntegerField(default=0)
    allergens_known = models.BooleanField(default=False)
    # The amount last eaten, as it was given: one of the two
    last_grams = models.FloatField(null=True, blank=True)
    last_servings = models.FloatField(null=True, blank=True)
    used_at = models.DateTimeField(default=timezone.now)
    forgotten = models.BooleanField(default=False)  # the row stays, so that forgetting can be undone

    objects = PackagedFoodQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @property
    def label(self) -> Label:
        return Label(self.per, self.nutrition, self.serving_grams)

    @property
    def seen_allergens(self) -> list[str]:
        return allergens_in(self.allergen_mask)
