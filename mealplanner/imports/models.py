from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from mealplanner.jobs.models import Job
from mealplanner.recipes.models import Collection, Recipe

PASTED_NAME = "Pasted recipe"


class ImportRun(models.Model):
    """One import, from its upload to its report. It fills a collection, or one person's own recipes."""

    class Stage(models.TextChoices):
        COLUMNS = "columns", "Choosing columns"
        PREVIEW = "preview", "Preview"
        IMPORTING = "importing", "Not finished"
        IMPORTED = "imported", "Imported"
        UNDONE = "undone", "Undone"

    name = models.CharField(max_length=300)
    collection_name = models.CharField(max_length=200, blank=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="imports")
    uploads = models.JSONField(default=list)  # {"name", "key" in storage, "size"}
    url = models.TextField(blank=True)
    mapping = models.JSONField(default=dict)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.PREVIEW)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    summary = models.JSONField(default=dict)  # see `Report.summary`
    report = models.CharField(max_length=200, blank=True)  # the CSV's name in storage
    created_at = models.DateTimeField(default=timezone.now)
    # Whether a recipe that has only its title and some lines in common with a stored one is added beside it.
    keeps_both = models.BooleanField(default=False, db_default=False)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("imports:run", args=[self.pk])

    @property
    def is_pasted(self) -> bool:
        return bool(self.owner_id) and self.name == PASTED_NAME

    @property
    def is_busy(self) -> bool:
        return self.job is not None and not self.job.is_finished


class Origin(models.Model):
    """What the source last said of a recipe, so that the same file again changes nothing, edits included."""

    recipe = models.OneToOneField(Recipe, models.CASCADE, primary_key=True, related_name="origin")
    key = models.BigIntegerField(db_index=True)  # of the title and source address
    fingerprint = models.BigIntegerField(db_index=True)  # of everything
    file = models.BigIntegerField()  # of the file's name
    # The `Version` that it gave, which tells hand edits from its own changes. Null from before that was kept.
    source = models.JSONField(null=True)
    address = models.BigIntegerField(default=0, db_index=True)  # of `names`' address, if it has one
    bundle = models.BigIntegerField(default=0)  # of the name of the folder or outermost file
    names = models.JSONField(default=dict)  # the `Names` that other recipes' links know it by
    references = models.JSONField(default=dict)  # link key -> the `Names` of the recipe that is meant

    def __str__(self) -> str:
        return f"Origin of recipe {self.pk}"


class Change(models.Model):
    class Kept(models.TextChoices):
        """Why the last undo or restore did not simply put the recipe back."""

        EDITED = "edited", "It was edited after the import, and the edit was kept."
        LISTED = "listed", "It was edited after the import, so it is still listed."
        UNSURE = "unsure", "It may have been edited after the import, so nothing was taken out of it."
        DELETED = "deleted", "It was deleted by hand, and stays deleted."
        HELD = "held", "Another import holds it too, so it is still listed."

    run = models.ForeignKey(ImportRun, models.CASCADE, related_name="changes")
    recipe = models.ForeignKey(Recipe, models.CASCADE, related_name="import_changes")
    # The fields as they were, or once undone as the import left them. Null where it added the recipe.
    other_state = models.JSONField(null=True)
    # The `Version` that the import, undo or restore last wrote. Whatever differs from it is a later edit.
    left = models.JSONField(null=True)
    undone = models.BooleanField(default=False)
    kept = models.CharField(max_length=10, choices=Kept, blank=True)

    def __str__(self) -> str:
        return f"Change to recipe {self.recipe_id}"


class Rater(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="raters")
    external_id = models.CharField(max_length=200)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "external_id"], name="one_rater_per_id")]

    def __str__(self) -> str:
        return self.external_id


class Merge(models.Model):
    duplicate = models.OneToOneField(Recipe, models.CASCADE, related_name="merged_into")
    kept = models.ForeignKey(Recipe, models.CASCADE, related_name="+")
    # [user id, stars] that an earlier release gave to the kept recipe. Null once it is a `CarriedOpinion`.
    copied_ratings = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Recipe {self.duplicate_id} merged into {self.kept_id}"


class CarriedOpinion(models.Model):
    """An opinion that merging put on a recipe, from another copy of the dish. Null is no opinion."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    recipe = models.ForeignKey(Recipe, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=10)  # of an `opinions.Opinion`
    value = models.FloatField(null=True)
    before = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["recipe", "kind", "user"], name="one_carried_opinion")]

    def __str__(self) -> str:
        return f"{self.kind} of user {self.user_id} on recipe {self.recipe_id}"


class MovedLink(models.Model):
    """A link that a merge has pointed away from the recipe that was chosen for it."""

    dish = models.ForeignKey(Recipe, models.CASCADE, related_name="+")
    key = models.TextField()
    chosen = models.ForeignKey(Recipe, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.key} in recipe {self.dish_id}"


class BulkEdit(models.Model):
    """An admin's change to some of a collection's recipes, with what it replaced."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="bulk_edits")
    action = models.CharField(max_length=20, default="")  # a key of `bulk.ACTIONS`
    value = models.CharField(max_length=100, default="")
    before = models.JSONField(default=dict)  # recipe id -> {field: value}
    undone = models.BooleanField(default=False)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Edit of {len(self.before)} recipes"
