"""Naming what other apps keep with a recipe and this one does not, for the import's report."""

from collections.abc import Iterable, Mapping
from typing import Any

from mealplanner.recipes.formats.results import RecipeFile
from mealplanner.recipes.formats.values import as_list

# Taking these in would make every earlier import look changed.
SECTION_NAMES = "the names of the steps' sections"

_KEYS = {
    "ratings": ("rating", "aggregaterating", "reciperating"),
    "comments and reviews": ("comment", "comments", "review", "reviews"),
    "favourites": ("favorite", "favourite", "onfavorites", "recipeisfavourite"),
    "equipment": ("tool", "tools", "equipment"),
    "difficulty": ("difficulty", "rawdifficulty"),
    "videos": ("video",),
    "further photos": ("photos",),
    "attachments": ("assets",),
    "custom properties": ("extras", "properties"),
    "the source's diet labels": ("suitablefordiet",),
}
_NAMES = {key: name for name, keys in _KEYS.items() for key in keys}
_NOTHING: tuple[Any, ...] = (None, "", {}, 0, "0", "no", "false", "False")


def name_extras(file: RecipeFile, fields: Mapping[str, Any], unread: Iterable[str] = ()) -> None:
    """`unread` has further keys, for a file that no app wrote and whose every field may matter."""
    for key in [*(key for key in fields if key in _NAMES), *unread]:
        if any(item not in _NOTHING for item in as_list(fields[key])):
            file.leave_out(_NAMES.get(key) or f"the field “{key[:40]}”")


def name_other_text(file: RecipeFile, content: str) -> None:
    """Such as the messages around recipes that were sent by e-mail."""
    if any(map(str.isalpha, content)):
        file.leave_out("text outside the recipes")
