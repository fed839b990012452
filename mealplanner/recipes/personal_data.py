from collections.abc import Iterable
from typing import Any

from mealplanner.accounts.models import User
from mealplanner.accounts.personal_data import before_deletion, exports, owns_files
from mealplanner.recipes.addresses import address_of, with_references
from mealplanner.recipes.formats.export import EXTENSION, settled
from mealplanner.recipes.formats.references import Names
from mealplanner.recipes.models import STATED_AS, PhotoChange, Recipe
from mealplanner.recipes.own_photos import in_use
from mealplanner.recipes.store import update_recipes


@exports("my_recipes")
def own_recipes(user: User) -> list[dict[str, Any]]:
    """As schema.org JSON, which this and other recipe managers import."""
    own = Recipe.objects.filter(owner=user, archived=False).select_related("origin").order_by("pk")
    return [_schema_org(recipe, references) for recipe, references in with_references(own)]


@owns_files
def photos(user: User) -> Iterable[str]:
    return Recipe.objects.filter(owner=user).exclude(photo="").values_list("photo", flat=True)


@owns_files
def replaced_photos(user: User) -> Iterable[str]:
    """Those that only this person's undo still keeps."""
    names = set(user.photo_changes.values_list("before", flat=True))
    return names - in_use(names, PhotoChange.objects.exclude(user=user))


@before_deletion
def take_out_of_dishes(user: User) -> None:
    """Other people's dishes that hold one of these recipes become unknown."""
    update_recipes(Recipe.objects.filter(owner=user), archived=True)


def _stated_keeping(recipe: Recipe) -> dict[str, Any]:
    stated = {name: getattr(recipe, stored_as) for name, stored_as in STATED_AS.items()}
    stated["model_labelled"] = recipe.model_labelled or None
    return {name: value for name, value in stated.items() if value is not None}


def _schema_org(recipe: Recipe, references: dict[str, Names]) -> dict[str, Any]:
    described = {
        "@context": "https://schema.org",
        "@type": "Recipe",
        "name": recipe.title,
        "description": recipe.description,
        "recipeYield": recipe.servings and f"{recipe.servings:g} servings",
        "totalTime": recipe.minutes and f"PT{recipe.minutes}M",
        "recipeCategory": recipe.categories,
        "recipeCuisine": recipe.cuisine,
        "keywords": recipe.tags,
        "recipeIngredient": recipe.lines,
        "recipeInstructions": recipe.steps,
        "url": recipe.source_url,
        "author": recipe.credit,
        EXTENSION: _stated_keeping(recipe)
        | settled(recipe.corrections, list(recipe.not_in_dish), address_of(recipe), references),
    }
    return {name: value for name, value in described.items() if value}
