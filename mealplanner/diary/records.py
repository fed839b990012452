"""Writing down what was eaten and weighed. A refusal is a `ValidationError`, in words for the person."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.diary.labels import MAX_KCAL, Label, LabelError
from mealplanner.diary.models import PackagedFood, Weight
from mealplanner.foods.food import Food
from mealplanner.foods.measures import allergen_mask
from mealplanner.foods.nutrition import Nutrition
from mealplanner.plans import entries
from mealplanner.plans.models import Entry

KILOGRAMS_PER_POUND = 0.45359237
MIN_KILOGRAMS, MAX_KILOGRAMS = 10, 650
MAX_PACKAGED_FOODS = 1000


@dataclass(frozen=True)
class Occasion:
    """When something was eaten off-plan. A repeated `request_key` adds it once."""

    user: User
    day: dt.date
    meal: str
    request_key: str = ""


def eat_food(occasion: Occasion, food: Food, grams: float) -> Entry:
    return _eat(
        occasion,
        food_key=food.key,
        title=food.name[:300],
        grams=grams,
        base_nutrition=food.per_100g.as_dict(4),
        allergen_mask=allergen_mask(food.allergens or ()),
        allergens_known=food.allergens is not None,
    )


def eat_calories(occasion: Occasion, kcal: float, title: str = "") -> Entry:
    if not 0 < kcal <= MAX_KCAL:
        raise ValidationError(f"The energy must be more than 0 and at most {MAX_KCAL:,} kcal.")
    nutrition = Nutrition.of({"energy_kcal": kcal}).as_dict(4)
    return _eat(occasion, title=title or "Something else", base_nutrition=nutrition)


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
        grams=each,
        servings=count,
        base_nutrition=Nutrition.of(food.nutrition).as_dict(4),
        allergen_mask=food.allergen_mask,
        allergens_known=food.allergens_known,
    )
    food.last_grams, food.last_servings = grams, count if grams is None else None
    food.used_at = timezone.now()
    food.save(update_fields=["last_grams", "last_servings", "used_at"])
    return entry


@transaction.atomic
def remember_label(user: User, given: Mapping[str, Any]) -> tuple[PackagedFood, list[int]]:
    """The stored label, and the ids of those of the same name whose place it took."""
    try:
        label = Label.read(given["per"], given, given.get("serving_grams"))
    except LabelError as error:
        raise ValidationError({error.field: str(error)}) from None
    fields = {
        "name": given["name"],
        "per": label.per,
        "serving_grams": label.serving_grams,
        "nutrition": label.nutrition,
        "allergen_mask": allergen_mask(given.get("allergens", ())),
        "allergens_known": bool(given.get("allergens_complete")),
    }
    entries.lock_plans(user.pk)
    own = list(PackagedFood.objects.of(user.pk))
    namesakes = [food for food in own if food.name.casefold() == given["name"].casefold()]
    for food in namesakes:
        if all(getattr(food, name) == value for name, value in fields.items()):
            return food, []
    if len(own) - len(namesakes) >= MAX_PACKAGED_FOODS:
        raise ValidationError(f"At most {MAX_PACKAGED_FOODS:,} labels are kept. Forget one first.")
    replaced = [food.pk for food in namesakes]
    set_forgotten(user, replaced, True)
    return PackagedFood.objects.create(user=user, **fields), replaced


def set_forgotten(user: User, ids: list[int], forgotten: bool) -> None:
    PackagedFood.objects.filter(user=user, pk__in=ids).update(forgotten=forgotten)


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


def check_not_ahead(user: User, day: dt.date) -> None:
    if day > user.today():
        raise ValidationError(f"That day is still to come in your time zone ({user.time_zone}).")


@transaction.atomic
def _eat(occasion: Occasion, **fields: Any) -> Entry:
    check_not_ahead(occasion.user, occasion.day)
    return entries.add(Entry(**vars(occasion), off_plan=True, status=Entry.Status.EATEN, **fields))
