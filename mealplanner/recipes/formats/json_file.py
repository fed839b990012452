"""A JSON file: each value goes to the reader of the app that wrote it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import crouton, mealie, paprika, schema_org, tandoor
from mealplanner.recipes.formats.export import EXTENSION, restore_exact, restore_links, with_rulings
from mealplanner.recipes.formats.json_stream import json_items
from mealplanner.recipes.formats.left_out import name_extras
from mealplanner.recipes.formats.limits import MAX_JSON_DEPTH
from mealplanner.recipes.formats.references import Links
from mealplanner.recipes.formats.results import Failure, Found, RecipeFile, Result
from mealplanner.recipes.formats.values import first, keyed
from mealplanner.tabular.text import open_text

_Builder = Callable[[dict[str, Any], RecipeFile, Links], RecipeDraft]


def read_json(file: RecipeFile) -> Iterator[Result]:
    numbers = count(1)
    with open_text(file.source) as stream:
        for item in json_items(stream, file.limits.json_value_chars):
            positions = (f"recipe {number} (line {line})" for line in [item.line] for number in numbers)
            if item.error:
                yield Failure(file.name, next(positions), item.error)
            else:
                yield from read_value(file, item.value, positions, may_be_fragment=item.after_error)


def read_value(
    file: RecipeFile, value: Any, positions: Iterator[str], *, may_be_fragment: bool = False
) -> Iterator[Result]:
    """The recipes in one value of a JSON or YAML file."""
    try:
        nodes = _recipe_nodes(value)
    except ValueError as error:
        yield Failure(file.name, next(positions), str(error))
        return
    if not (nodes or may_be_fragment):
        reason = "this is not a recipe: it has neither the type Recipe nor ingredients."
        yield Failure(file.name, next(positions), reason)
    for node in nodes:
        yield _result(file, next(positions), _builder(node), node)


def _result(file: RecipeFile, position: str, build: _Builder, node: dict[str, Any], depth: int = 0) -> Result:
    links = Links()
    result = file.result(position, build, node, file, links, links=links)
    if isinstance(result, Failure):
        return result
    if isinstance(node.get(EXTENSION), dict):
        result = with_rulings(result, node[EXTENSION])
    if not links.written_out or depth > MAX_JSON_DEPTH:
        return result
    # The photos beside the file are the outer recipe's. A copy that cannot be read leaves its link open.
    alone = RecipeFile(file.source, file.limits, file.mapping)
    inner = (_result(alone, position, build, copy, depth + 1) for copy in links.written_out)
    return replace(result, copies=tuple(copy for copy in inner if isinstance(copy, Found)))


def _recipe_nodes(value: Any) -> list[dict[str, Any]]:
    if mealie.is_backup(value):
        return mealie.recipes_in_backup(value)
    if isinstance(value, dict) and not schema_org.is_recipe(value):
        fields = keyed(value)
        if first(fields, "name", "title") and first(fields, *schema_org.LINE_KEYS):
            return [value]  # and not only a typed recipe inside it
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
        for app in (mealie, crouton, tandoor, paprika):
            if app.wrote(fields):
                return partial(_app_draft, app.draft_from)
    return _schema_org_draft


def _app_draft(build: _Builder, node: dict[str, Any], file: RecipeFile, links: Links) -> RecipeDraft:
    name_extras(file, keyed(node))
    return build(node, file, links)


def _schema_org_draft(node: dict[str, Any], file: RecipeFile, links: Links) -> RecipeDraft:
    draft = schema_org.draft_from(node, file, links)
    if isinstance(node.get(EXTENSION), dict):
        restore_exact(draft, node[EXTENSION])
        restore_links(links, node[EXTENSION])
    return draft
