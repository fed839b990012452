from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from mealplanner.diets.rules import Diet, Preferences
from mealplanner.recipes.exclusions import Exclusions

MAX_OWN_BRANDS = 500
MAX_DISLIKES = 100
MAX_DISLIKE_LENGTH = 60
MAX_COOKING_LIMIT = 10_000


class DietVersion(models.Model):
    """A person's diet from one moment on. Edits add a version, so that past days keep theirs."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="diet_versions")
    created_at = models.DateTimeField(default=timezone.now)
    starts_on = models.DateField()  # the person's own date at that moment
    rules = models.JSONField(default=list)
    exclude = models.JSONField(default=list)
    own_brands = models.JSONField(default=list)  # [product, allergen]: the person's brand is free of it
    dislikes = models.JSONField(default=list)
    max_steps = models.PositiveSmallIntegerField(null=True, blank=True)
    max_ingredients = models.PositiveSmallIntegerField(null=True, blank=True)
    max_minutes = models.PositiveSmallIntegerField(null=True, blank=True)
    preset = models.CharField(max_length=40, blank=True)
    answers = models.JSONField(default=dict)  # what the preset was worked out from
    reference_group = models.CharField(max_length=40, blank=True)  # whose reference intakes are shown, if any

    def __str__(self) -> str:
        return f"Diet from {self.starts_on}"

    @property
    def diet(self) -> Diet:
        return Diet.of(self.rules, self.exclude)

    @property
    def exclusions(self) -> Exclusions:
        return Exclusions(self.exclude, self.own_brands)

    @property
    def preferences(self) -> Preferences:
        return Preferences(tuple(self.dislikes), self.max_steps, self.max_ingredients, self.max_minutes)

    def optional_fields(self) -> dict[str, Any]:
        """What `PUT diet/` takes besides rules and exclusions."""
        brands = [{"product": product, "allergen": allergen} for product, allergen in self.own_brands]
        return vars(self.preferences) | {"own_brands": brands, "reference_group": self.reference_group}
