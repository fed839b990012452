"""Writing down what was eaten and weighed. A refusal is a `ValidationError`, in words for the person."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.diary.models import Weight
from mealplanner.foods.food import Food
from mealplanner.foods.models import PackagedFood
from mealplanner.foods.packaged.labels import LabelError
from mealplanner.foods.packaged.personal import MAX_PACKAGED_FOODS, remember_label, set_forgotten
from mealplanner.foods.pages.personal_forms import KILOGRAMS_PER_POUND
from mealplanner.plans import entries, undoing
from mealplanner.plans.models import Change, Entry, copy_of_findings, copy_of_recipe
from mealplanner.recipes.models import Recipe

__all__ = [
    "KILOGRAMS_PER_POUND",
    "MAX_PACKAGED_FOODS",
    "Occasion",
    "check_not_ahead",
    "eat_as_planned",
    "eat_calories",
    "eat_food",
    "eat_packaged",
    "eat_recipe",
    "remember_label",
    "set_forgotten",
    "set_weight",
]

MIN_KILOGRAMS, MAX_KILOGRAMS = 10, 650


@dataclass(frozen=True)
class Occasion:
    """When something was eaten off-plan. A repeated `request_key` adds it once."""

    user: User
    day: dt.date
    meal: str
    request_key: str = ""


def eat_food(occasion: Occasion, food: Food, grams: float | None, servings: float = 1) -> Entry:
    """Without grams, `servings` are those of the food's label."""
    return _eat(occasion, servings=servings, **entries.fields_of_food(food, grams))


def eat_recipe(occasion: Occasion, recipe: Recipe, servings: float = 1) -> Entry:
    """The caller has found `recipe` among those visible to the person."""
    return _eat(occasion, recipe=recipe, servings=servings, **copy_of_recipe(recipe))


def eat_calories(occasion: Occasion, kcal: float, title: str = "") -> Entry:
    return _eat(occasion, **entries.fields_of_calories(kcal, title or "Something else"))


@transaction.atomic
def eat_packaged(
    occasion: Occasion, food: PackagedFood, *, grams: float | None = None, servings: float | None = None
) -> Entry:
    """Without an amount, it is one serving."""
    try:
        each, count = food.label.portion(grams, servings)
    except LabelError as error:
        raise ValidationError(str(error)) from None
    entry = _eat(
        occasion,
        title=food.name,
        food_key=food.key,
        grams=each,
        servings=count,
        base_nutrition=food.stated_nutrition.as_dict(4),
        **copy_of_findings(food.food.findings),
    )
    food.last_grams, food.last_servings = grams, count if grams is None else None
    food.used_at = timezone.now()
    food.save(update_fields=["last_grams", "last_servings", "used_at"])
    return entry


@transaction.atomic
def eat_as_planned(user: User, day: dt.date) -> list[Entry]:
    """Marks as eaten what has no mark yet, and gives it back. What was skipped stays so."""
    check_not_ahead(user, day)
    entries.lock_plans(user.pk)
    unmarked = Entry.objects.of(user.pk).filter(day=day, status=Entry.Status.PLANNED).order_by("pk")
    return [entries.set_status(entry, Entry.Status.EATEN) for entry in unmarked]


@transaction.atomic
def set_weight(user: User, day: dt.date, kilograms: float | None) -> float | None:
    """None removes the day's weight. Gives back the one that it had."""
    entries.lock_plans(user.pk)
    stored = Weight.objects.filter(user=user, day=day)
    before = stored.values_list("kilograms", flat=True).first()
    if kilograms is None:
        stored.delete()
        return before
    check_not_ahead(user, day)
    if not MIN_KILOGRAMS <= kilograms <= MAX_KILOGRAMS:
        low, high = (f"{bound / KILOGRAMS_PER_POUND:,.0f}" for bound in (MIN_KILOGRAMS, MAX_KILOGRAMS))
        raise ValidationError(
            f"Give a weight from {MIN_KILOGRAMS} to {MAX_KILOGRAMS} kg ({low} to {high} lb)."
        )
    Weight.objects.update_or_create(user=user, day=day, defaults={"kilograms": kilograms})
    return before


def log_weight(user: User, day: dt.date, kilograms: float | None) -> Change:
    """As `set_weight`, to be undone. Its words leave out the figure, since the planner shows them too."""
    what = f"{'Removed' if kilograms is None else 'Logged'} {day:%A}’s weight"
    with undoing.recording(user, what=what) as change:
        if (before := set_weight(user, day, kilograms)) != kilograms:
            change.steps.append(["weight", day.isoformat(), before, kilograms])
    return change


def forget_label(user: User, food: PackagedFood) -> Change:
    with undoing.recording(user, what=f"Forgot the label of {food.name}") as change:
        if not food.forgotten:
            set_forgotten(user, [food.pk], True)
            change.steps.append(["forgotten", food.pk, False])
    return change


def check_not_ahead(user: User, day: dt.date) -> None:
    if day > user.today():
        raise ValidationError(f"That day is still to come in your time zone ({user.time_zone}).")


@transaction.atomic
def _eat(occasion: Occasion, **fields: Any) -> Entry:
    check_not_ahead(occasion.user, occasion.day)
    return entries.add(Entry(**vars(occasion), off_plan=True, status=Entry.Status.EATEN, **fields))
