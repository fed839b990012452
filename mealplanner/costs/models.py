from django.conf import settings
from django.db import models
from django.db.models import Q

from mealplanner.households.models import Household

USUAL_LEVEL = 100
LEAST_LEVEL, MOST_LEVEL = 10, 1000


class PriceList(models.Model):
    """What a household, or a person alone, says of its own shops. Write it through `changes`."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, null=True, blank=True, on_delete=models.CASCADE)
    household = models.OneToOneField(Household, null=True, blank=True, on_delete=models.CASCADE)
    currency = models.CharField(max_length=3)
    level = models.PositiveIntegerField(default=USUAL_LEVEL)  # per cent of the estimates
    foods = models.JSONField(default=dict)  # food key -> `own.OwnBuying.stored`

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(user=None, household__isnull=False) | Q(user__isnull=False, household=None),
                name="price_list_has_one_owner",
            )
        ]

    def __str__(self) -> str:
        return f"Price list {self.pk}"
