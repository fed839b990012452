"""A JSON file: each value goes to the reader of the app that wrote it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import mealie, paprika, schema_org, tandoor
from mealplanner.recipes.formats.export import EXTENSION, corrections_in, restore_exact
from mealplanner.recipes.formats.json_stream import json_items
from mealplanner.recipes.formats.results import Failure, Found, RecipeFile, Result
from mealplanner.recipes.formats.values import keyed
from mealplanner.tabular.text import open_text

_Builder = Callable[[dict[str, Any], RecipeFile], RecipeDraft]
_NEXTCLOUD_PHOTOS = ("full.jpg", "full.jpeg", "full.png", "full.webp")


def read_json(file: RecipeFile) -> Iterator[Result]:
    count = 0
    with open_text(file.source) as stream:
        for item in json_items(stream, file.limits.json_value_chars):
            reason, nodes = item.error, []
            if not reason:
                try:
                    nodes = _recipe_nodes(item.value)
                except ValueError as error:
                    reason = str(error)
            if not nodes and (reason or not item.after_error):
                count += 1
                reason = reason or "this is not a recipe: it has neither the type Recipe nor ingredients."
                yield Failure(file.name, f"recipe {count} (line {item.line})", reason)
            for node in nodes:
                count += 1
                result = file.result(f"recipe {count} (line {item.line})", _builder(node), node, file)
                if isinstance(result, Found) and isinstance(node.get(EXTENSION), dict):
                    result = replace(result, corrections=corrections_in(node[EXTENSION], result.draft.lines))
                yield result


def _recipe_nodes(value: Any) -> list[dict[str, Any]]:
    if mealie.is_backup(value):
        return mealie.recipes_in_backup(value)
    return schema_org.recipes_in(value) or list(_untyped_recipes(value))


def _untyped_recipes(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        keys = keyed(value).keys()
        if keys & {*schema_org.LINE_KEYS, *schema_org.STEP_KEYS}:
            yield value
            return
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _untyped_recipes(item)


def _builder(node: dict[str, Any]) -> _Builder:
    if not schema_org.is_recipe(node):
        fields = keyed(node)
        for app in (mealie, tandoor, paprika):
            if app.wrote(fields):
                builder: _Builder = app.draft_from
                return builder
    return _schema_org_draft


def _schema_org_draft(node: dict[str, Any], file: RecipeFile) -> RecipeDraft:
    draft = schema_org.draft_from_node(node)
    if isinstance(node.get(EXTENSION), dict):
        restore_exact(draft, node[EXTENSION])
    if not draft.photo and file.stem.lower() == "recipe":
        draft.photo = file.photo(*_NEXTCLOUD_PHOTOS)
    return draft
