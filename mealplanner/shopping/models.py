import datetime as dt

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from mealplanner.foods.food import Food
from mealplanner.households.models import Household
from mealplanner.shopping.ledger import Kind, Label, Moment

MAX_TEXT_LENGTH = 200
OWN_ITEM_PREFIX = "item:"
LINE_PREFIX = "line:"


class ShoppingList(models.Model):
    """A household's or one person's. What the plan needs is not stored, but worked out on every reading."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, null=True, blank=True, on_delete=models.CASCADE)
    household = models.OneToOneField(Household, null=True, blank=True, on_delete=models.CASCADE)
    pantry = models.JSONField(default=dict)  # food key -> whether it is kept in stock, where not as usual
    # The time given to its latest change. No two changes have the same.
    changed_at = models.DateTimeField(null=True, blank=True)
    # Earlier days' pots, and these, have been taken from the stock: see `carrying_forward`.
    settled_on = models.DateField(null=True, blank=True)
    settled_pots = models.JSONField(default=list)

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

    @property
    def settled(self) -> Moment:
        return Moment(self.settled_on or dt.date.min, self.settled_pots)


class Tick(models.Model):
    """How much of one thing was ticked off for one cooking. A thing's ticks of one time are one purchase."""

    shopping_list = models.ForeignKey(ShoppingList, on_delete=models.CASCADE, related_name="ticks")
    key = models.CharField(max_length=200)
    pot = models.BigIntegerField()  # no foreign key: what was bought outlasts the entry
    day = models.DateField()  # of the cooking, when it was ticked
    amount = models.FloatField()
    pack = models.FloatField(
        default=0
    )  # the purchase was of whole packs of this amount; 0: of just what is ticked
    ticked_at = models.DateTimeField(default=timezone.now)
    ticked_on = models.DateField(default=timezone.localdate)
    already_cooked = models.JSONField(default=list)  # the pots of that day or later that were eaten by then
    unticked_at = models.DateTimeField(null=True, blank=True)  # the row stays, so that this can be undone
    is_settled = models.BooleanField(default=False)  # it still ticks its list, but is no longer stock

    class Meta:
        indexes = [
            models.Index(fields=["shopping_list", "day"]),
            models.Index(fields=["shopping_list", "is_settled"]),
            models.Index(fields=["shopping_list", "pot"]),
        ]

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


class StockNote(models.Model):
    """Something that is known of one food in the kitchen, other than from a tick on the plan's list."""

    shopping_list = models.ForeignKey(ShoppingList, on_delete=models.CASCADE, related_name="stock_notes")
    kind = models.CharField(max_length=10, choices=[(kind.value, kind.value) for kind in Kind])
    key = models.CharField(max_length=200)  # a food's, or a `line:` key for words that were not understood
    text = models.CharField(max_length=MAX_TEXT_LENGTH, blank=True)  # those words, or a remark on the food
    grams = models.FloatField(default=0)
    # As in `ledger.Label`
    use_by = models.DateField(null=True, blank=True)
    is_estimate = models.BooleanField(default=True)
    is_vague = models.BooleanField(default=False)
    is_frozen = models.BooleanField(default=False)
    may_freeze = models.BooleanField(default=False)
    noted_at = models.DateTimeField(default=timezone.now)
    noted_on = models.DateField(default=timezone.localdate)
    already_cooked = models.JSONField(default=list)  # as for a tick
    own_item = models.ForeignKey(OwnItem, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")

    def __str__(self) -> str:
        return self.text or self.key

    @property
    def label(self) -> Label:
        return Label(self.use_by, self.is_estimate, self.is_vague, self.is_frozen, self.may_freeze, self.text)

    @label.setter
    def label(self, label: Label) -> None:
        self.use_by, self.is_estimate, self.is_vague = label.use_by, label.is_estimate, label.is_vague
        self.is_frozen, self.may_freeze, self.text = label.is_frozen, label.may_freeze, label.remark


class Receipt(models.Model):
    """A change that a phone has sent, so that it counts once however often it arrives."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+", db_index=False
    )
    change_id = models.CharField(max_length=64)
    own_item = models.ForeignKey(OwnItem, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    received_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "change_id"], name="one_receipt_per_change")]

    def __str__(self) -> str:
        return self.change_id
