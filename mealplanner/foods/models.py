import uuid

from django.db import models

NAME_LENGTH = 200


class OwnFood(models.Model):
    """A food that an admin added or, where its key is that of a built-in or USDA food, corrected."""

    key = models.CharField(max_length=NAME_LENGTH, unique=True)
    name = models.CharField(max_length=NAME_LENGTH)
    aliases = models.JSONField(default=list)
    nutrients = models.JSONField(default=dict)  # per 100 g; null where unknown
    allergens = models.JSONField(null=True)  # null is unknown, and an empty list is none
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
    """Lines with this name are read as this food."""

    name = models.CharField(max_length=1000, unique=True)
    food_key = models.CharField(max_length=NAME_LENGTH)
    piece_grams = models.FloatField(null=True)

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

    class Meta:
        indexes = [models.Index(fields=["branded", "fdc_id"], name="foods_loaded_order")]

    def __str__(self) -> str:
        return self.description


class TableRevision(models.Model):
    """One row, whose token changes with the table. Unlike a count, it cannot repeat after a restore."""

    token = models.UUIDField(default=uuid.uuid4)

    def __str__(self) -> str:
        return str(self.token)
