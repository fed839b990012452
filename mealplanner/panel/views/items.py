"""What can be dragged into a meal: a recipe or a single food, at a portion."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import urlencode

from mealplanner.accounts.models import User
from mealplanner.foods.findings import Findings
from mealplanner.foods.food import Food
from mealplanner.foods.nutrition import Nutrition
from mealplanner.recipes.exclusions import Exclusions
from mealplanner.recipes.models import Recipe
from mealplanner.search.offers import Offer
from mealplanner.web.templatetags import ui


@dataclass(frozen=True)
class Item:
    title: str
    amount: str
    nutrition: dict[str, float | None]  # of the portion, for the meters' preview
    fields: dict[str, Any]  # of the action that adds it
    warning: str = ""
    url: str = ""
    recipe: Recipe | None = None  # for its picture


def amount_of(servings: float, grams: float | None, user: User) -> str:
    return ui.servings(servings) if grams is None else ui.weight(servings * grams, user)


def for_preview(nutrition: Nutrition) -> dict[str, float | None]:
    return nutrition.as_stored(6)


def recipe_item(
    recipe: Recipe,
    exclude: Collection[str],
    servings: float = 1,
    token: str = "",
    *,
    day: date | None = None,
    meal: str = "",
) -> Item:
    query = {name: value for name, value in (("token", token), ("day", day), ("meal", meal)) if value}
    return Item(
        recipe.title,
        ui.servings(servings),
        for_preview(recipe.per_serving * servings),
        {"recipe": recipe.pk, "servings": servings, "token": token},
        Exclusions.of(exclude).warning(recipe.findings),
        recipe.get_absolute_url() + (f"?{urlencode(query, safe=':')}" if query else ""),
        recipe,
    )


def food_item(food: Food, exclude: Collection[str], grams: float, amount: str) -> Item:
    return Item(
        food.name,
        amount,
        for_preview(food.nutrition(grams)),
        {"food": food.key, "grams": round(grams, 2)},
        Exclusions.of(exclude).warning(food.findings),
    )


def offered_items(offer: Offer, exclude: Collection[str]) -> list[Item]:
    """One for each of its amounts."""
    warning = Exclusions.of(exclude).warning(offer.findings)
    url = offer.recipe.get_absolute_url() if offer.recipe else ""
    return [
        Item(offer.title, amount.label, for_preview(amount.nutrition), offer.fields(amount), warning, url)
        for amount in offer.amounts
    ]


def offered_rows(offers: Iterable[Offer], exclude: Collection[str]) -> list[dict[str, Any]]:
    return [{"offer": offer, "amounts": offered_items(offer, exclude)} for offer in offers]


def allergen_warning(seen: Iterable[str], known: bool, exclude: Collection[str]) -> str:
    """For a food whose allergens do not depend on the brand."""
    return Exclusions.of(exclude).warning(Findings(frozenset(seen), known=known))
