"""A product that a barcode has found: the amounts to offer, and adding one of them."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError

from mealplanner.accounts.models import User
from mealplanner.diary import records
from mealplanner.foods.nutrition import Nutrition
from mealplanner.foods.packaged.labels import LabelError
from mealplanner.foods.packaged.products import Product
from mealplanner.foods.pages.personal_forms import as_typed
from mealplanner.plans import entries
from mealplanner.plans.models import Entry
from mealplanner.web.templatetags import ui


@dataclass(frozen=True)
class Portion:
    amount: dict[str, float]  # its grams or its servings
    words: str
    nutrition: Nutrition

    @property
    def choice(self) -> str:
        """For a `ProductForm`."""
        ((unit, count),) = self.amount.items()
        return f"{as_typed(count)} {'g' if unit == 'grams' else unit}"


def portions(product: Product, user: User) -> list[Portion]:
    """The amount last eaten, a serving, and 100 g, as far as they can be worked out."""
    label = product.as_label
    amounts = [
        ("servings", label.last_servings),
        ("grams", None if label.last_servings else label.last_grams or _last_grams(product, user)),
        ("servings", 1 if label.per == "serving" or label.serving_grams else None),
        ("grams", 100 if label.label.basis_grams else None),
    ]
    offered: dict[float, Portion] = {}
    for unit, count in amounts:
        if not count:
            continue
        grams = count if unit == "grams" else label.serving_grams and count * label.serving_grams
        if grams:
            weight = f"{grams:g} ml" if label.liquid else ui.weight(grams, user)
            words = weight if unit == "grams" else f"{ui.servings(count)} ({weight})"
            portion = Portion({unit: count}, words, product.food.nutrition(grams))
            if unit == "servings" or grams not in offered:
                offered[grams] = portion
        else:
            offered.setdefault(
                count, Portion({unit: count}, ui.servings(count), label.stated_nutrition * count)
            )
    return list(offered.values())


def _last_grams(product: Product, user: User) -> float | None:
    last = Entry.objects.of(user.pk).filter(food_key=product.food.key).order_by("pk").last()
    return round(last.grams * last.servings, 2) if last and last.grams else None


def add(
    occasion: records.Occasion,
    product: Product,
    planned: bool,
    grams: float | None = None,
    servings: float | None = None,
) -> Entry:
    product = product.kept()
    if product.label and not planned:
        return records.eat_packaged(occasion, product.label, grams=grams, servings=servings)
    label = product.as_label
    try:
        weight, count = label.label.portion(grams, servings)
    except LabelError as error:
        raise ValidationError(str(error)) from None
    weight = weight or label.serving_grams
    grams, count = (weight * count, 1) if weight else (None, count)
    if not planned:
        return records.eat_food(occasion, product.food, grams, count)
    user, day, meal = occasion.user, occasion.day, occasion.meal
    return entries.add_food(user, day, meal, product.food, grams, count, request_key=occasion.request_key)
