"""YAML with a name and ingredients, as Paprika takes it and other apps export it: one recipe, or a list."""

import re
from collections.abc import Iterator
from itertools import repeat
from typing import Any

import yaml

from mealplanner.recipes.formats.blocks import Block, read_blocks
from mealplanner.recipes.formats.json_file import read_value
from mealplanner.recipes.formats.limits import MAX_JSON_DEPTH, MAX_YAML_VALUES
from mealplanner.recipes.formats.results import Failure, RecipeFile, Result
from mealplanner.recipes.formats.values import as_typed
from mealplanner.tabular.text import open_text

SUFFIXES = (".yml", ".yaml")

_OPENING = re.compile(r"(?:\s+|#.*|```\w*|---[ \t]*\n)*+(?P<item>- +)?[a-z_]+:\s")
_NAME = re.compile(r"(?m)^[ -]{0,8}name: ")
_INGREDIENTS = re.compile(r"(?im)^[ -]{0,8}(?:recipe_?)?ingredients?:")
_DOCUMENT = re.compile(r"(?m)^---[ \t]*$")
_DOCUMENT_OR_ITEM = re.compile(r"(?m)^(?:---[ \t]*$|-\s)")


_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # builds only strings, lists and dicts
_CONTROL = re.compile(r"[\x0b\x0c\x1c-\x1f\x80-\x9f]")


def looks_like_yaml(sample: str, suffix: str) -> bool:
    """Front matter and typed recipes have such lines too, so without the suffix it takes more."""
    if suffix in SUFFIXES:
        return bool(_INGREDIENTS.search(sample) or re.search(r"(?m)^[ -]{0,8}photo: \S{1000}", sample))
    has_front_matter = sample.lstrip().startswith("---") and len(_DOCUMENT.findall(sample)) == 2
    return bool(
        _OPENING.match(sample)
        and _NAME.search(sample)
        and re.search(r"(?m)^[ -]{0,8}ingredients: *(?:[|>]|\n *- )", sample)
        and re.search(r"(?m)^[ -]{0,8}(?:directions|instructions|steps): *(?:[|>]|\n *- )", sample)
        and not has_front_matter
    )


def read_yaml(file: RecipeFile) -> Iterator[Result]:
    def read(block: Block) -> Iterator[Result]:
        try:
            value = _load(_CONTROL.sub(" ", as_typed(block.text)))
        except yaml.YAMLError as error:
            mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", "it cannot be read")
            line = block.line + (mark.line if mark else 0)
            yield Failure(file.name, block.position, f"the YAML is broken at line {line}: {cause}.")
        except (ValueError, OverflowError) as error:
            yield Failure(file.name, block.position, str(error))
        else:
            if value:
                yield from read_value(file, value, repeat(block.position))

    with open_text(file.source) as stream:
        opening = _OPENING.match(stream.read(4096))
    start = _DOCUMENT_OR_ITEM if opening and opening["item"] else _DOCUMENT
    return read_blocks(file, open_text(file.source), start, read, file.limits.document_bytes)


def _load(content: str) -> Any:
    """Checked first, so that no more is built than the file spells out."""
    depth = count = 0
    for event in yaml.parse(content, _Loader):
        count += isinstance(event, yaml.NodeEvent)
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            raise ValueError("YAML aliases (*name) are not read; write the value out, or put it in quotes.")
        if count > MAX_YAML_VALUES:
            raise ValueError(f"one YAML document or item has over {MAX_YAML_VALUES:,} values.")
        if depth > MAX_JSON_DEPTH:
            raise ValueError(f"the YAML is nested more than {MAX_JSON_DEPTH} deep.")
    return yaml.load(content, _Loader)
