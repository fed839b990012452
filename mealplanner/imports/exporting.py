"""Stored recipes as schema.org JSON."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet

from mealplanner.imports.updating import stored_photo
from mealplanner.recipes.addresses import address_of, with_references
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
    batches = in_batches(recipes.filter(archived=False).select_related("origin"))
    return json_list(node for batch in batches for node in _nodes(batch))


def _nodes(batch: list[Recipe]) -> Iterator[dict[str, Any]]:
    for recipe, references in with_references(batch):
        draft = replace(draft_of(recipe), photo=stored_photo(recipe))
        yield node_of(draft, recipe.corrections, list(recipe.not_in_dish), address_of(recipe), references)
