from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from mealplanner.foods.food import Food
from mealplanner.households.models import Household

MAX_TEXT_LENGTH = 200
OWN_ITEM_PREFIX = "item:"


class ShoppingList(models.Model):
    """A household's or one person's. What the plan needs is not stored, but worked out on every reading."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, null=True, blank=True, on_delete=models.CASCADE)
    household = models.OneToOneField(Household, null=True, blank=True, on_delete=models.CASCADE)
    pantry = models.JSONField(default=dict)  # food key -> whether it is kept in stock, where not as usual

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(user=None, household__isnull=False) | Q(user__isnull=False, household=None),
                name="list_has_one_owner",
            )
        ]

    def __str__(self) -> str:
        return f"Shopping list {self.pk}"

    def is_staple(self, food: Food) -> bool:
        return bool(self.pantry.get(food.key, food.staple))


class Tick(models.Model):
    """How much of one thing was ticked off for one cooking."""

    shopping_list = models.ForeignKey(ShoppingList, on_delete=models.CASCADE, related_name="ticks")
    key = models.CharField(max_length=200)
    pot = models.BigIntegerField()  # no foreign key: what was bought outlasts the entry
    day = models.DateField()  # of the cooking, when it was ticked
    amount = models.FloatField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["shopping_list", "pot", "key"], name="one_tick_per_pot")
        ]
        indexes = [models.Index(fields=["shopping_list", "day"])]

    def __str__(self) -> str:
        return self.key


class OwnItem(models.Model):
    """Added by a person. It belongs to no date, and waits on the list until it is ticked."""

    shopping_list = models.ForeignKey(ShoppingList, on_delete=models.CASCADE, related_name="own_items")
    text = models.CharField(max_length=MAX_TEXT_LENGTH)
    aisle = models.CharField(max_length=40)
    created_at = models.DateTimeField(default=timezone.now)
    ticked_at = models.DateTimeField(null=True, blank=True)
    removed_at = models.DateTimeField(null=True, blank=True)  # the row stays, so that removing can be undone

    def __str__(self) -> str:
        return self.text

    @property
    def key(self) -> str:
        return f"{OWN_ITEM_PREFIX}{self.pk}"
