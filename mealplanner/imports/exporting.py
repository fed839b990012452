"""Stored recipes as schema.org JSON."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet

from mealplanner.imports.importing import stored_photo
from mealplanner.recipes.formats.export import json_list, node_of
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import draft_of

_BATCH_RECIPES = 200


def in_batches(recipes: QuerySet[Recipe]) -> Iterator[list[Recipe]]:
    """No cursor stays open between batches, so the caller may write, or take its time."""
    last = 0
    while batch := list(recipes.filter(pk__gt=last).order_by("pk")[:_BATCH_RECIPES]):
        last = batch[-1].pk
        yield batch


def export_json(recipes: QuerySet[Recipe]) -> Iterator[str]:
    return json_list(
        _node(recipe) for batch in in_batches(recipes.filter(archived=False)) for recipe in batch
    )


def _node(recipe: Recipe) -> dict[str, Any]:
    return node_of(replace(draft_of(recipe), photo=stored_photo(recipe)), recipe.corrections)
