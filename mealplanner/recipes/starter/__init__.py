"""The recipes that a new install starts with."""

import tomllib
from pathlib import Path

from django.db import transaction

from mealplanner.foods.current import current_table
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.models import Collection, Recipe
from mealplanner.recipes.store import apply_draft, save_recipes

COLLECTION_NAME = "Starter recipes"
COLLECTION_NOTE = "Model-written and untested in a kitchen. Use your own judgement on cooking times."


def starter_drafts() -> list[RecipeDraft]:
    files = sorted((Path(__file__).parent / "data").glob("*.toml"))
    return [
        RecipeDraft(
            external_id=written["id"],
            title=written["title"],
            description=written["description"],
            categories=[written["course"], *written.get("also", [])],
            cuisine=written["cuisine"],
            servings=float(written["servings"]),
            minutes=written["minutes"],
            lines=written["ingredients"],
            steps=written["steps"],
            credit="Model-written and untested in a kitchen",
        )
        for file in files
        for written in tomllib.loads(file.read_text(encoding="utf-8"))["recipe"]
    ]


def load_starter() -> int:
    """Add the starter recipes that are not there yet, and say how many those were."""
    table = current_table()
    recipes = [apply_draft(Recipe(), draft, table) for draft in starter_drafts()]
    with transaction.atomic():
        collection, _ = Collection.objects.get_or_create(
            name=COLLECTION_NAME, defaults={"note": COLLECTION_NOTE}
        )
        present = set(collection.recipes.values_list("external_id", flat=True))
        missing = [recipe for recipe in recipes if recipe.external_id not in present]
        for recipe in missing:
            recipe.collection = collection
        save_recipes(missing)
    return len(missing)


def load_starter_if_empty() -> int:
    return 0 if Recipe.objects.exists() else load_starter()
