"""How an export names recipes, so that its links lead to the same ones when it is imported."""

from collections.abc import Collection, Iterator

from mealplanner.recipes.formats.references import NOWHERE, STORED, Names
from mealplanner.recipes.models import Recipe


def address_of(recipe: Recipe) -> str:
    """What an export calls a recipe. With the moment of its making, the id means nothing on another site."""
    return f"{STORED}{recipe.pk}:{recipe.created_at.timestamp():.3f}"


def with_references(recipes: Collection[Recipe]) -> Iterator[tuple[Recipe, dict[str, Names]]]:
    """Each with what its links lead to, by link key. Select their `origin` with them."""
    linked = {pk for recipe in recipes for pk in recipe.links.values()}
    parts = Recipe.objects.only("created_at").in_bulk(linked)
    for recipe in recipes:
        given = recipe.origin.references if hasattr(recipe, "origin") else {}
        # A link that is still open keeps the source's id, so that no namesake is taken for it.
        references = {key: Names(**given[key]) for key in recipe.link_keys if key in given}
        for key, pk in recipe.links.items():
            references[key] = Names(address_of(parts[pk]) if pk in parts else NOWHERE)
        yield recipe, references
