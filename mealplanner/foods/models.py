import re
import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone

from mealplanner.foods.food import AISLES, ML_PER_CUP, Food, Portion
from mealplanner.foods.groups import with_group_units
from mealplanner.foods.nutrition import Nutrition
from mealplanner.foods.packaged import barcodes
from mealplanner.foods.packaged.labels import Label, LabelledFood
from mealplanner.foods.sources.everyday import implied
from mealplanner.measures import FOOD_GROUPS, allergens_in

NAME_LENGTH = 200
PERSONAL_PREFIX = "personal-"
NO_GROUP = "none"


class OwnFood(models.Model):
    """A food that an admin added or, where its key is that of a built-in or USDA food, corrected."""

    key = models.CharField(max_length=NAME_LENGTH, unique=True)
    name = models.CharField(max_length=NAME_LENGTH)
    aliases = models.JSONField(default=list)
    nutrients = models.JSONField(default=dict)  # per 100 g; null where unknown
    allergens = models.JSONField(null=True)  # null is unknown, and an empty list is none
    # Those of `allergens` that only some brands hold
    brand_allergens = models.JSONField(default=list)
    group = models.CharField(max_length=20, blank=True)
    unit_grams = models.FloatField(null=True)
    family = models.CharField(max_length=20, blank=True)
    aisle = models.CharField(max_length=40)
    piece_grams = models.FloatField(null=True)
    cup_grams = models.FloatField(null=True)
    # Removed foods are kept, for undo and for the plans that hold them.
    removed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class RememberedName(models.Model):
    """Lines with this name are read as this food, if one is given, and with these weights."""

    name = models.CharField(max_length=1000, unique=True)
    food_key = models.CharField(max_length=NAME_LENGTH)
    piece_grams = models.FloatField(null=True)
    weights = models.JSONField(default=dict)  # `weights.Counted.label` -> the grams of one

    def __str__(self) -> str:
        return self.name


class LoadedFood(models.Model):
    """A food of USDA FoodData Central. There may be millions, so they stay in the database."""

    fdc_id = models.BigIntegerField(primary_key=True)
    description = models.TextField()
    search_text = models.TextField()
    category = models.TextField(blank=True)
    branded = models.BooleanField()
    nutrients = models.JSONField()
    portions = models.JSONField()
    barcode = models.CharField(max_length=barcodes.LENGTH, blank=True, default="")
    revised = models.DateField(null=True)
    # A product's earlier revision is no longer offered, and stays for the entries and recipes that use it.
    superseded = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["branded", "fdc_id"], name="foods_loaded_order"),
            models.Index(fields=["barcode"], name="foods_loaded_barcode"),
        ]

    def __str__(self) -> str:
        return self.description


class ProductRequest(models.Model):
    """A request to Open Food Facts. Every process counts these against its limit, and reuses the answers."""

    class Outcome(models.TextChoices):
        UNANSWERED = "unanswered"
        ANSWERED = "answered"
        TURNED_AWAY = "turned_away"

    code = models.CharField(max_length=barcodes.LENGTH, db_index=True)
    sent_at = models.DateTimeField(default=timezone.now, db_index=True)
    outcome = models.CharField(max_length=20, choices=Outcome, default=Outcome.UNANSWERED)
    label = models.JSONField(null=True)  # null where it has no such product

    def __str__(self) -> str:
        return self.code


class TableRevision(models.Model):
    """One row, whose token changes with the table. Unlike a count, it cannot repeat after a restore."""

    token = models.UUIDField(default=uuid.uuid4)

    def __str__(self) -> str:
        return str(self.token)


class PackagedFoodQuerySet(models.QuerySet["PackagedFood"]):
    def of(self, user_id: int) -> "PackagedFoodQuerySet":
        """The last used first."""
        return self.filter(user_id=user_id, forgotten=False).order_by("-used_at", "-pk")

    def keyed(self, key: str) -> "PackagedFoodQuerySet":
        """The one with this `Food.key`, if any."""
        number = re.fullmatch(rf"{PERSONAL_PREFIX}([1-9][0-9]{{0,17}})", key)
        return self.filter(pk=int(number[1])) if number else self.none()


class PackagedFood(models.Model):
    """A food of a person's own, typed in from its label. Write it through `personal`."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="packaged_foods"
    )
    name = models.CharField(max_length=200)
    per = models.CharField(max_length=10, choices=[("100g", "100 g or ml"), ("serving", "One serving")])
    serving_grams = models.FloatField(null=True, blank=True)
    nutrition = models.JSONField()
    allergen_mask = models.IntegerField(default=0)
    allergens_known = models.BooleanField(default=False)
    piece_grams = models.FloatField(null=True, blank=True)
    cup_grams = models.FloatField(null=True, blank=True)
    liquid = models.BooleanField(default=False)  # its figures are by the ml, which then stands for a gram
    group = models.CharField(max_length=20, blank=True)  # empty is unknown, unlike `NO_GROUP`
    aisle = models.CharField(max_length=40, default=AISLES[-1])
    # The amount last eaten, as it was given: one of the two
    last_grams = models.FloatField(null=True, blank=True)
    last_servings = models.FloatField(null=True, blank=True)
    used_at = models.DateTimeField(default=timezone.now)
    forgotten = models.BooleanField(default=False)  # the row stays, so that forgetting can be undone
    barcode = models.CharField(max_length=barcodes.LENGTH, blank=True, default="")
    carbohydrate_includes_fibre = models.BooleanField(default=False)
    credit = models.CharField(max_length=200, blank=True, default="")  # where it was copied from

    objects = PackagedFoodQuerySet.as_manager()

    class Meta:
        app_label = "diary"  # by which backups and people's downloads know the table

    def __str__(self) -> str:
        return self.name

    @property
    def label(self) -> Label:
        return Label(self.per, self.nutrition, self.serving_grams, self.carbohydrate_includes_fibre)

    @property
    def printed_barcode(self) -> str:
        return barcodes.printed(self.barcode)

    @property
    def seen_allergens(self) -> list[str]:
        return allergens_in(self.allergen_mask)

    @property
    def key(self) -> str:
        return f"{PERSONAL_PREFIX}{self.pk}"

    @property
    def stated_nutrition(self) -> Nutrition:
        """Of 100 g or one serving, as the label has it, with food units where they can be told."""
        per_100g, grams = self._per_100g, self.label.basis_grams
        stated = Nutrition.of(self.label.amounts)
        return stated.filled_from(per_100g * (grams / 100)) if grams else stated

    @property
    def food(self) -> Food:
        pieces = {"piece": self.piece_grams, "serving": self.serving_grams}
        cup = ML_PER_CUP if self.liquid else self.cup_grams
        return LabelledFood(
            self.key,
            self.name,
            self._per_100g,
            group=self.group if self.group in FOOD_GROUPS else None,
            allergens=implied(set(self.seen_allergens)) if self.allergens_known else None,
            aisle=self.aisle,
            piece_grams=self.piece_grams,
            portions=tuple(Portion(unit, grams) for unit, grams in {**pieces, "cup": cup}.items() if grams),
            base=self.name.lower(),
            grams_per_ml=cup and cup / ML_PER_CUP,
            sold_by="ml" if self.liquid else "pieces" if self.piece_grams else "grams",
            unit_grams={unit: grams for unit, grams in pieces.items() if grams},
            source=self.credit or "A food of one’s own",
            declared=implied(set(self.seen_allergens)),
            per_serving=self.stated_nutrition if self.per == "serving" else None,
        )

    @property
    def _per_100g(self) -> Nutrition:
        grams = self.label.basis_grams
        known = {key: amount for key, amount in self.label.amounts.items() if amount is not None}
        nutrients = {key: amount * 100 / grams for key, amount in known.items()} if grams else {}
        if not self.group:
            return Nutrition.of(nutrients)
        return with_group_units(nutrients, None if self.group == NO_GROUP else self.group)
