"""An edit that names only the corrections, links and rulings that it changes, as the API's does."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError

from mealplanner.foods.reading.links import link_key
from mealplanner.recipes import editing
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.rulings import wording_of
from mealplanner.recipes.store import writing


def amend_recipe(
    recipe: Recipe,
    user_id: int,
    *,
    corrections: Mapping[str, Mapping[str, Any] | None] | None = None,
    links: Mapping[str, int] | None = None,
    not_in_dish: Mapping[str, bool] | None = None,
    **changes: Any,
) -> Recipe:
    """All of it is saved, or none. The other arguments are those of `edit_recipe`."""
    with writing():
        editing.catch_up(recipe)
        texts = ("title", "lines", "steps", "description")
        after = Recipe(**{name: changes.get(name, getattr(recipe, name)) for name in texts})
        with _faults_of("corrections"):
            changes["corrections"] = _corrections(recipe, after, corrections or {}, user_id)
        with _faults_of("links"):
            changes["links"] = recipe.links | _links(after, links or {}, user_id)
        said = not_in_dish or {}
        if said:
            kept = {name: wording for name, wording in dict(recipe.not_in_dish).items() if name not in said}
            changes["not_in_dish"] = kept | {name: wording_of(after) for name in said if said[name]}
        editing.edit_recipe(recipe, typed_by=user_id, **changes)
        for name in said:
            if said[name] and name not in recipe.not_in_dish:
                raise ValidationError({"not_in_dish": f"“{name}” is not among this recipe's mentions."})
    return recipe


def _corrections(
    recipe: Recipe, after: Recipe, given: Mapping[str, Mapping[str, Any] | None], user_id: int
) -> dict[str, Any]:
    corrections = {line: fix for line, fix in recipe.corrections.items() if line not in given}
    for line, fix in given.items():
        if line not in after.lines:
            raise ValidationError(f"“{line}” is not one of the recipe's lines.")
        if fix and any(value is not None and value is not False for value in fix.values()):
            corrections[line] = editing.checked_correction(line, fix, user_id)
    return corrections


def _links(after: Recipe, given: Mapping[str, int], user_id: int) -> dict[str, int]:
    written = after.link_keys
    for title, recipe_id in given.items():
        if link_key(title) not in written:
            raise ValidationError(f"No line or step has [recipe:{title}].")
        editing.check_link(title, recipe_id, user_id)
    return {link_key(title): recipe_id for title, recipe_id in given.items()}


@contextmanager
def _faults_of(field: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise ValidationError({field: error.messages}) from None
