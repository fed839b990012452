from django.conf import settings
from django.db import models
from django.utils import timezone

from mealplanner.plans.models import Change
from mealplanner.recipes.models import Recipe

__all__ = ["Change", "Favourite", "Feed", "Habits", "Menu", "Offer", "Repeat"]


class Habits(models.Model):
    """What auto-plan keeps to besides the diet. Weekdays count from Monday as 0."""

    class Effort(models.TextChoices):
        LIGHT = "light"
        USUAL = "usual"
        VARIED = "varied"

    user = models.OneToOneField(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="habits")
    effort = models.CharField(max_length=10, choices=Effort, default=Effort.USUAL)
    cook_days = models.JSONField(default=list)  # empty: any day
    max_minutes = models.JSONField(default=dict)  # of one dish, by weekday as text
    day_minutes = models.JSONField(default=dict)  # of all that a day cooks, by weekday as text
    same_breakfasts = models.BooleanField(default=False)
    unplanned_meals = models.JSONField(default=list)  # left empty when a day or a week is planned
    own_recipes_only = models.BooleanField(default=False)
    for_housemates = models.BooleanField(default=False)  # they get portions of the meals that they share
    budget = models.FloatField(null=True, blank=True)  # for a week, in the household's currency
    leftover_days = models.JSONField(default=list)
    frequencies = models.JSONField(default=list)  # each {"kind", "min", "max"}

    def __str__(self) -> str:
        return "Auto-plan settings"

    @classmethod
    def of(cls, user_id: int) -> "Habits":
        return cls.objects.filter(user_id=user_id).first() or cls(user_id=user_id)


class Favourite(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="favourites")
    recipe = models.ForeignKey(Recipe, on_delete=models.CASCADE, related_name="favourites")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "recipe"], name="one_favourite_per_recipe")]

    def __str__(self) -> str:
        return f"Favourite recipe {self.recipe_id}"


class Menu(models.Model):
    """A day or a week, saved to be planned again."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="menus")
    name = models.CharField(max_length=80)
    starts_on = models.DateField()  # the first of the days that it was saved from
    length = models.PositiveSmallIntegerField()  # in days
    items = models.JSONField()  # see `items.Item`
    deleted_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name


class Repeat(models.Model):
    """A dish that comes back on some weekdays."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="repeats")
    item = models.JSONField()  # see `items.Item`; its day is the last one before the repeats begin
    weekdays = models.JSONField()
    stopped_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return str(self.item["title"])


class Offer(models.Model):
    """A nearest plan or a mend, waiting for a yes."""

    class Kind(models.TextChoices):
        NEAREST = "nearest"
        MEND = "mend"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="plan_offers")
    kind = models.CharField(max_length=10, choices=Kind)
    day = models.DateField()
    explanation = models.TextField()
    conflicts = models.JSONField(default=list)  # in words
    edits = models.JSONField()  # see `changes.Edits`
    fingerprint = models.CharField(max_length=64)  # of the week that it was worked out for
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.explanation


class Feed(models.Model):
    """Whoever has the secret can read the person's meals as a calendar."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="calendar_feed"
    )
    secret = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return "Calendar feed"
