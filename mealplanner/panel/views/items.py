"""What can be dragged into a meal: a recipe or a single food, at a portion."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from mealplanner.accounts.models import User
from mealplanner.foods.food import Food
from mealplanner.foods.measures import ALLERGEN_LABELS
from mealplanner.foods.nutrition import Nutrition
from mealplanner.recipes.models import Recipe
from mealplanner.web.templatetags import ui


@dataclass(frozen=True)
class Item:
    title: str
    amount: str
    nutrition: dict[str, float | None]  # of the portion, for the meters' preview
    fields: dict[str, Any]  # of the action that adds it
    warning: str = ""
    url: str = ""


def amount_of(servings: float, grams: float | None, user: User) -> str:
    return ui.servings(servings) if grams is None else ui.weight(servings * grams, user)


def for_preview(nutrition: Nutrition) -> dict[str, float | None]:
    return nutrition.as_dict(6)


def recipe_item(recipe: Recipe, exclude: Collection[str], servings: float = 1, token: str = "") -> Item:
    return Item(
        recipe.title,
        ui.servings(servings),
        for_preview(recipe.per_serving * servings),
        {"recipe": recipe.pk, "servings": servings, "token": token},
        allergen_warning(recipe.seen_allergens, recipe.allergens_known, exclude),
        recipe.get_absolute_url() + (f"?token={token}" if token else ""),
    )


def food_item(food: Food, exclude: Collection[str], grams: float, amount: str) -> Item:
    return Item(
        food.name,
        amount,
        for_preview(food.nutrition(grams)),
        {"food": food.key, "grams": round(grams, 2)},
        allergen_warning(food.allergens or (), food.allergens is not None, exclude),
    )


def allergen_warning(seen: Iterable[str], known: bool, exclude: Collection[str]) -> str:
    held = sorted(ALLERGEN_LABELS[allergen].lower() for allergen in seen if allergen in exclude)
    if held:
        return f"Contains {', '.join(held)}"
    return "Allergens unknown" if exclude and not known else ""
