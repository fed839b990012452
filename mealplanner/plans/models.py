from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from mealplanner.diets.compliance import Helping
from mealplanner.foods.findings import Findings
from mealplanner.foods.food import Food
from mealplanner.foods.nutrition import Nutrition
from mealplanner.foods.packaged.labels import per_serving_of
from mealplanner.measures import MICRONUTRIENTS, allergen_mask, allergens_in
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.models import Recipe

# What an entry copies from its recipe or food
COPY_FIELDS = ("title", "base_nutrition", "allergen_mask", "allergens_known", "brand_allergens")
# So little of a food that what it could add is worth bounding, where it has no figure
_SPOONFUL_GRAMS = 15


class EntryQuerySet(models.QuerySet["Entry"]):
    def standing(self) -> "EntryQuerySet":
        return self.filter(removed_at=None)

    def of(self, user_id: int) -> "EntryQuerySet":
        """What stands in this person's plans."""
        return self.standing().filter(user_id=user_id)


class Entry(models.Model):
    """A recipe or a single food in a meal. It has its own copy of the figures: see `following`."""

    class Status(models.TextChoices):
        PLANNED = "planned"
        EATEN = "eaten"
        SKIPPED = "skipped"

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="entries", db_index=False
    )
    day = models.DateField()
    meal = models.CharField(max_length=10, choices=[(meal, meal.capitalize()) for meal in MEALS])
    recipe = models.ForeignKey(
        Recipe, null=True, blank=True, on_delete=models.SET_NULL, related_name="entries"
    )
    food_key = models.CharField(max_length=200, blank=True)
    title = models.CharField(max_length=300)
    servings = models.FloatField(default=1)
    grams = models.FloatField(null=True, blank=True)  # of one serving of a single food
    base_nutrition = models.JSONField()  # per 100 g where there are grams, otherwise per serving
    allergen_mask = models.IntegerField(default=0)
    allergens_known = models.BooleanField(default=False)
    # Product -> those of `allergen_mask` that only some of its brands hold
    brand_allergens = models.JSONField(default=dict)
    # The copy as the person last saw it, once it has followed a correction
    before_correction = models.JSONField(null=True, blank=True)
    # None: as many as are eaten from it, by this person, their household and as leftovers
    cooked_servings = models.FloatField(null=True, blank=True)
    # Where set, the pot is made in multiples of this many servings, however it grows
    batch_servings = models.FloatField(null=True, blank=True)
    freezes_spare = models.BooleanField(default=False)  # what no meal takes of the pot is in the freezer
    gone_servings = models.FloatField(default=0)  # of the pot's spare: eaten unplanned, or thrown away
    as_cooked = models.JSONField(null=True, blank=True)  # `pots.AsCooked`, the same on all of a pot
    # The entry whose cooking this one eats from, as a leftover or a housemate's portion. It is bought once.
    cooked_with = models.ForeignKey(
        "self", null=True, blank=True, on_delete=models.SET_NULL, related_name="portions"
    )
    # The housemate who put this portion here
    shared_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, blank=True, on_delete=models.SET_NULL, related_name="+"
    )
    # Where its owner last knew it to be, once a housemate can move or remove it: see `notices`
    last_seen = models.JSONField(null=True, blank=True)
    recipe_shared = models.BooleanField(default=False)  # by its owner, so it is followed even while private
    # `methods.Method` of the recipe, kept when its owner left the household or the site
    kept_ingredients = models.JSONField(null=True, blank=True)
    off_plan = models.BooleanField(default=False)  # logged afterwards, or a meal out: never shopped for
    # Not the person's own pick, so no sign of liking until it is eaten
    automatic = models.BooleanField(default=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.PLANNED)
    token = models.TextField(blank=True)  # of the suggestion that it came from
    request_key = models.CharField(max_length=64, blank=True)  # a request that is sent twice adds once
    edits = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)
    removed_at = models.DateTimeField(null=True, blank=True)  # the row stays, so that removing can be undone

    objects = EntryQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["user", "day"])]
        constraints = [
            models.UniqueConstraint(
                fields=["user", "request_key"], condition=~Q(request_key=""), name="one_entry_per_request"
            )
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def nutrition(self) -> Nutrition:
        """Of the whole portion."""
        return portion_nutrition(self.base_nutrition, self.servings, self.grams)

    @property
    def helping(self) -> Helping:
        return Helping(self.day, self.meal, self.nutrition, eaten=self.status == self.Status.EATEN)

    @property
    def counts(self) -> bool:
        return self.status != self.Status.SKIPPED

    @property
    def is_in_the_plan(self) -> bool:
        """Not skipped, and not only written in the diary. A meal out is in the plan until it is eaten."""
        return self.status == self.Status.PLANNED if self.off_plan else self.counts

    @property
    def is_calories_only(self) -> bool:
        known = [measure for measure, amount in self.base_nutrition.items() if amount is not None]
        return (
            self.off_plan and not (self.food_key or self.recipe_id or self.grams) and known == ["energy_kcal"]
        )

    @property
    def pot_id(self) -> int:
        """The same for all that is eaten from one cooking."""
        return self.cooked_with_id or self.pk

    @property
    def place(self) -> dict[str, str]:
        """As `last_seen` stores it."""
        return {"day": self.day.isoformat(), "meal": self.meal}

    @property
    def readable_recipe(self) -> Recipe | None:
        """None for a single food, and once the recipe's owner has deleted it or made it private."""
        recipe = self.recipe
        return recipe if recipe and (not recipe.is_private or recipe.owner_id == self.user_id) else None

    @property
    def followed_recipe(self) -> Recipe | None:
        """The recipe whose corrections reach this entry: a readable one, or a housemate's shared one."""
        return self.recipe if self.recipe_shared else self.readable_recipe

    @property
    def has_method(self) -> bool:
        """Whether there are ingredients and steps for its owner to open."""
        return bool(self.followed_recipe or self.kept_ingredients)

    @property
    def copy(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in COPY_FIELDS}

    @property
    def findings(self) -> Findings:
        """Unlike nutrition, these always take in what a later correction of the recipe has found."""
        own, recipe = findings_of(self.copy), self.followed_recipe
        if recipe is None:
            return own
        found_since = frozenset(allergens_in(recipe.allergen_mask & ~self.allergen_mask))
        cooked_as_kept = self.kept_ingredients and not self.readable_recipe
        known = recipe.allergens_known and (own.known or not cooked_as_kept)
        return Findings(own.contained | found_since, own.by_brand, known)

    @property
    def seen_allergens(self) -> list[str]:
        return allergens_in(allergen_mask(self.findings.seen))

    @property
    def allergens(self) -> list[str] | None:
        return self.seen_allergens if self.findings.known else None


class Change(models.Model):
    """Edits that were made as one, and are undone as one: see `recording` and `undoing`."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="plan_changes")
    what = models.TextField(blank=True)  # in words. Without any, it is not offered
    edits = models.JSONField(default=list)  # see `recording.Edit`
    steps = models.JSONField(default=list)  # what else undoing it takes: see `undoing.step`
    followed = models.JSONField(default=list)  # names of the housemates whose portions went along
    notes = models.JSONField(default=list)  # sentences on what was not done as wished
    back = models.TextField(blank=True)  # the page to return to, where the undo names none
    added = models.JSONField(default=list)  # ids of the person's own entries
    removed = models.JSONField(default=list)
    resized = models.JSONField(default=dict)  # id -> the servings before
    autoplan_of = models.DateField(null=True, blank=True)  # the Monday, if "Try another" may replace it
    request_key = models.CharField(max_length=64, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Change of {self.created_at:%Y-%m-%d}"


def copy_of_recipe(recipe: Recipe) -> dict[str, Any]:
    """The `COPY_FIELDS` of an entry."""
    return {
        "title": recipe.title,
        "base_nutrition": recipe.nutrition,
        "allergen_mask": recipe.allergen_mask,
        "allergens_known": recipe.allergens_known,
        "brand_allergens": recipe.brand_allergens,
    }


def copy_of_food(food: Food, *, weighed: bool = True) -> dict[str, Any]:
    """For an entry with grams, or for one that is counted in a label's servings."""
    base = food.per_100g if weighed else per_serving_of(food) or Nutrition.unknown()
    return {"title": food.name[:300], "base_nutrition": base.as_stored(4), **copy_of_findings(food.findings)}


def copy_of_calories(title: str, kcal: float) -> dict[str, Any]:
    """Every other measure stays unknown, and so do its allergens."""
    return {"title": title, "base_nutrition": Nutrition.of({"energy_kcal": kcal}).as_dict(4)}


def copy_of_findings(findings: Findings) -> dict[str, Any]:
    return {
        "allergen_mask": allergen_mask(findings.seen),
        "allergens_known": findings.known,
        "brand_allergens": findings.products,
    }


def findings_of(copy: dict[str, Any]) -> Findings:
    products = copy["brand_allergens"]
    contained = set(allergens_in(copy["allergen_mask"])).difference(*products.values())
    return Findings.of(contained, products, copy["allergens_known"])


def portion_nutrition(base: dict[str, float | None], servings: float, grams: float | None) -> Nutrition:
    if grams is None:
        return Nutrition.of(base) * servings
    portion = Nutrition.of(base) * (servings * grams / 100)
    return portion.with_figures_for(MICRONUTRIENTS) if servings * grams <= _SPOONFUL_GRAMS else portion
