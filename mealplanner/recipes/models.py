import uuid
import zlib

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.foods.findings import Findings
from mealplanner.foods.nutrition import Nutrition
from mealplanner.foods.reading.links import link_key, linked_keys, without_markup
from mealplanner.measures import allergens_in
from mealplanner.recipes.courses import COURSE_LABELS, meals_in
from mealplanner.recipes.pictures.serving import drawing_src

_LONGEST_TITLE = 300
# Where a recipe holds what was stated. The fields of these names hold what counts, stated or inferred.
STATED_AS = {"keeps_days": "stated_keeps_days", "freezes": "stated_freezes"}


def title_key(title: str) -> str:
    """What the indexes hold of a title or a link key."""
    return link_key(title)[:_LONGEST_TITLE]


def _versioned(address: str, stored_name: object) -> str:
    """A browser keeps a photo, so another one needs another address."""
    return f"{address}?v={zlib.crc32(str(stored_name).encode()):x}"


class LinkProblem(models.TextChoices):
    MISSING = "missing"  # no recipe was found for the title, or several were
    DELETED = "deleted"
    PRIVATE = "private"  # not everyone who can read the dish can read it
    CIRCULAR = "circular"


class Removal(models.TextChoices):
    DELETED = "deleted"
    UNDONE = "undone"  # no import holds it any more


class Collection(models.Model):
    name = models.CharField(max_length=200, unique=True)
    note = models.TextField(blank=True, help_text="Shown on each of its recipes, such as who wrote them.")
    hidden = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class RecipeQuerySet(models.QuerySet["Recipe"]):
    def readable_by(self, user_id: int) -> "RecipeQuerySet":
        """All but other people's private recipes. Unlisted ones still open from a plan's history."""
        return self.filter(Q(is_private=False) | Q(owner_id=user_id))

    def visible_to(self, user_id: int) -> "RecipeQuerySet":
        """What this person can find, plan and be offered."""
        return self.readable_by(user_id).filter(listed=True)

    def editable_by(self, user: User) -> "RecipeQuerySet":
        """A person's own recipes and, for an admin, those that belong to nobody."""
        own = Q(owner_id=user.pk)
        return self.filter(own | Q(owner=None, is_private=False) if user.is_admin else own)


class Recipe(models.Model):
    """Write through `store.save_recipes` or `store.update_recipes`, so that every process sees the change."""

    collection = models.ForeignKey(
        Collection, null=True, blank=True, on_delete=models.PROTECT, related_name="recipes"
    )
    external_id = models.CharField(max_length=500, blank=True)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, blank=True, on_delete=models.CASCADE, related_name="recipes"
    )
    is_private = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)  # deleted, merged away or its import undone
    listed = models.BooleanField(default=True)  # neither archived nor in a hidden collection
    revision = models.BigIntegerField(default=0, db_index=True)
    created_at = models.DateTimeField(default=timezone.now)

    # As the source gave it
    title = models.CharField(max_length=_LONGEST_TITLE)
    description = models.TextField(blank=True)
    lines = models.JSONField(default=list)
    steps = models.JSONField(default=list)
    servings = models.FloatField(null=True, blank=True)
    yield_text = models.CharField(max_length=200, blank=True)
    minutes = models.PositiveIntegerField(null=True, blank=True)
    categories = models.JSONField(default=list)
    cuisine = models.CharField(max_length=100, blank=True)
    tags = models.JSONField(default=list)
    published_nutrition = models.JSONField(default=dict)
    source_url = models.TextField(blank=True)
    credit = models.TextField(blank=True)
    photo = models.FileField(upload_to="photos/", blank=True, max_length=200)
    photo_url = models.TextField(blank=True)
    review_notes = models.JSONField(default=list)
    corrections = models.JSONField(default=dict)  # line -> the fields of a `lines.Correction`
    links = models.JSONField(default=dict)  # `links.link_key` of a title in the lines or steps -> recipe id
    not_in_dish = models.JSONField(default=dict)  # the name of a mention -> `rulings.wording_of` back then
    stated_keeps_days = models.PositiveSmallIntegerField(null=True, blank=True)
    stated_freezes = models.BooleanField(null=True, blank=True)
    model_labelled = models.JSONField(default=list)  # "keeps_days" and "freezes", where a model stated them
    confirmed_doubts = models.JSONField(default=list)  # the texts of `doubts` that someone said were right

    # Computed by `store.recompute`
    doubts = models.JSONField(default=list)  # each a `plausibility.Doubt`
    course = models.CharField(max_length=20, choices=list(COURSE_LABELS.items()), default="dinner")
    meal_mask = models.PositiveSmallIntegerField(default=0)
    main_ingredient = models.CharField(max_length=40, blank=True)
    readings = models.JSONField(default=list)  # one per line: see `store.reading_json`
    complete = models.BooleanField(default=False)
    computed_nutrition = models.JSONField(default=dict)  # per serving, of the resolved lines
    nutrition = models.JSONField(default=dict)  # per serving, as diets use it; null where unknown
    allergen_mask = models.IntegerField(default=0)  # those seen, even when others are unknown
    allergens_known = models.BooleanField(default=False)
    contained_mask = models.IntegerField(default=0)  # those of `allergen_mask` that no brand is free of
    brand_allergens = models.JSONField(default=dict)  # product -> the others, which some of its brands hold
    mentions = models.JSONField(default=list)  # foods that are named, and in no line
    link_problems = models.JSONField(default=dict)  # link key -> `LinkProblem`, for those that do not hold
    title_key = models.CharField(max_length=_LONGEST_TITLE, blank=True)  # set on saving
    grams = models.FloatField(null=True, blank=True)  # of the whole recipe
    reader_version = models.PositiveIntegerField(default=0, db_index=True)  # `store.READER_VERSION` then
    features = models.JSONField(default=list)
    varieties = models.JSONField(default=list)  # what `features` leave out, such as liver or cheddar
    ingredient_words = models.TextField(blank=True)  # what search looks through
    line_count = models.PositiveIntegerField(default=0)
    step_count = models.PositiveIntegerField(default=0)
    keeps_days = models.PositiveSmallIntegerField(default=0)  # after the day of cooking: stated, or inferred
    freezes = models.BooleanField(default=False)
    batch_servings = models.FloatField(default=0)  # it is made in multiples of this; 0 for any amount
    groceries = models.JSONField(default=dict)  # the shopping list's key -> grams to buy for one serving
    drawing = models.CharField(max_length=300, blank=True)  # a `pictures.picture.Picture`'s code

    # Why it is archived, apart from any merge
    removal = models.CharField(max_length=10, choices=Removal, blank=True, db_default="", default="")
    # Of the copies that it is merged with, the one that is shown. Null on that one: see `imports.merged`.
    replaced_by = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")

    objects = RecipeQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["collection", "external_id"],
                condition=~Q(external_id=""),
                name="one_recipe_per_external_id",
            )
        ]
        indexes = [models.Index(fields=["collection", "external_id"]), models.Index(fields=["title_key"])]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("recipes:detail", args=[self.pk])

    @property
    def photo_src(self) -> str:
        """The address of the stored photo, which changes with it; empty without one."""
        return _versioned(reverse("recipes:photo", args=[self.pk]), self.photo) if self.photo else ""

    @property
    def picture_src(self) -> str:
        return self.photo_src or drawing_src(self.drawing)

    @property
    def plain_description(self) -> str:
        return without_markup(self.description)

    def is_readable_by(self, user_id: int) -> bool:
        return not self.is_private or self.owner_id == user_id

    @property
    def is_deleted(self) -> bool:
        """By hand: not by an undo or a merge."""
        return self.removal == Removal.DELETED or (
            self.archived and not (self.removal or self.replaced_by_id)
        )

    @property
    def is_hidden(self) -> bool:
        return bool(self.collection and self.collection.hidden)

    @property
    def serves(self) -> float:
        """Without a yield the whole recipe counts as one serving, which never understates a portion."""
        return self.servings or 1.0

    @property
    def per_serving(self) -> Nutrition:
        return Nutrition.of(self.nutrition)

    @property
    def allergens(self) -> list[str] | None:
        return self.seen_allergens if self.allergens_known else None

    @property
    def seen_allergens(self) -> list[str]:
        return allergens_in(self.allergen_mask)

    @property
    def findings(self) -> Findings:
        return Findings.of(allergens_in(self.contained_mask), self.brand_allergens, self.allergens_known)

    @property
    def keeping_sources(self) -> dict[str, str]:
        """Who says so, for `keeps_days` and `freezes`."""
        return {
            name: "estimate"
            if getattr(self, stored_as) is None
            else "model"
            if name in self.model_labelled
            else "owner"
            for name, stored_as in STATED_AS.items()
        }

    @property
    def is_withheld(self) -> bool:
        """Its amounts are in such doubt that it is suggested for no meal."""
        return any(doubt["withholds"] for doubt in self.doubts)

    @property
    def doubt_kinds(self) -> set[str]:
        return {doubt["kind"] for doubt in self.doubts}

    @property
    def to_review(self) -> list[str]:
        return [*self.review_notes, *(doubt["text"] for doubt in self.doubts)]

    @property
    def meals(self) -> list[str]:
        return meals_in(self.meal_mask)

    @property
    def link_keys(self) -> list[str]:
        return linked_keys([*self.lines, *self.steps])


class Link(models.Model):
    """An index of the links in recipes, which finds the dishes that hold a recipe or wait for its title."""

    dish = models.ForeignKey(Recipe, on_delete=models.CASCADE, related_name="+")
    title_key = models.CharField(max_length=_LONGEST_TITLE)
    # As in `Recipe.links`, the id outlives a recipe that went with its owner's account.
    part = models.ForeignKey(
        Recipe, null=True, on_delete=models.DO_NOTHING, db_constraint=False, related_name="+"
    )

    def __str__(self) -> str:
        return f"{self.title_key} in recipe {self.dish_id}"


class OwnPhoto(models.Model):
    """A person's photo of a recipe that they may not edit. Only they see it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="own_photos")
    # Null once the recipe has gone with its owner's account, until `own_photos.prune` deletes the file.
    recipe = models.ForeignKey(Recipe, models.SET_NULL, null=True, related_name="+")
    photo = models.FileField(upload_to="photos/", max_length=200)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "recipe"], name="one_own_photo_per_recipe")]

    def __str__(self) -> str:
        return f"Photo of recipe {self.recipe_id} by user {self.user_id}"

    @property
    def src(self) -> str:
        return _versioned(reverse("recipes:own_photo", args=[self.pk]), self.photo)


class PhotoChange(models.Model):
    """What undoes the adding, replacing or removing of a photo. It keeps the earlier file meanwhile."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="photo_changes")
    recipe = models.ForeignKey(Recipe, models.SET_NULL, null=True, related_name="+")
    is_own = models.BooleanField()  # of an `OwnPhoto`, not of `Recipe.photo`
    before = models.CharField(max_length=200, blank=True)  # names in storage
    after = models.CharField(max_length=200, blank=True)
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Change of the photo of recipe {self.recipe_id}"


class CatalogueState(models.Model):
    """One row. Writers lock it, so revisions commit in order and a process can fetch just what it lacks."""

    revision = models.BigIntegerField(default=0)
    epoch = models.UUIDField(default=uuid.uuid4)  # changes when rows vanish, which needs a full reload
    stamp = models.UUIDField(default=uuid.uuid4)  # changes on every write

    def __str__(self) -> str:
        return f"Catalogue revision {self.revision}"
