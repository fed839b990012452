"""Telling the format of a file that is no archive from its content."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from mealplanner.recipes.formats import unread, yaml_file
from mealplanner.recipes.formats.cooklang import looks_like_cooklang, read_cooklang
from mealplanner.recipes.formats.copy_me_that import looks_like_copy_me_that, read_copy_me_that
from mealplanner.recipes.formats.json_file import read_json
from mealplanner.recipes.formats.markdown import read_markdown
from mealplanner.recipes.formats.mastercook import looks_like_mastercook, read_mastercook
from mealplanner.recipes.formats.mastercook_xml import looks_like_mx2, read_mx2
from mealplanner.recipes.formats.mealmaster import looks_like_mealmaster
from mealplanner.recipes.formats.recipemd import has_rule, read_recipemd
from mealplanner.recipes.formats.results import RecipeFile, Result, Unread
from mealplanner.recipes.formats.spreadsheet import open_recipe_table, read_spreadsheet
from mealplanner.recipes.formats.text_lines import section_named
from mealplanner.recipes.formats.values import as_typed
from mealplanner.recipes.formats.web_page import looks_like_html, read_web_page
from mealplanner.tabular import TableError, decode

Reader = Callable[[RecipeFile], Iterator[Result]]

_SAMPLE_BYTES = 64 * 1024
_JSON = re.compile(r'(?:\s+|```\w*|//.*)*+(?:\{\s*["}]|\[\s*[\[{\]"\d])')
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls")
_TEXT_SUFFIXES = (".md", ".markdown", ".txt", ".text", "")
_UNSUPPORTED = (
    "this is not a recipe file that can be read. Use schema.org JSON, HTML, CSV, Excel, Mealie, Tandoor, "
    "Nextcloud Cookbook, Paprika, Copy Me That, Crouton, MasterCook, Meal-Master, Cooklang, RecipeMD, YAML, "
    "Markdown or text, or a zip of these."
)


def reader_for(file: RecipeFile) -> Reader:
    """The content decides. The suffix only settles which reader's message a hopeless file gets."""
    sample, suffix = _sample(file), _suffix(file)
    if not sample.strip() and file.source.size <= _SAMPLE_BYTES:
        raise ValueError("the file is empty.")
    if _JSON.match(sample) or not sample.strip():
        return read_json
    if looks_like_mx2(sample):
        return read_mx2
    unread.refuse_other_xml(sample)
    if looks_like_html(sample):
        return read_copy_me_that if looks_like_copy_me_that(sample) else read_web_page
    if looks_like_mastercook(sample) or looks_like_mealmaster(sample):
        return read_mastercook
    unread.refuse_other_formats(sample)
    if yaml_file.looks_like_yaml(as_typed(sample), suffix):
        return yaml_file.read_yaml
    if suffix in yaml_file.SUFFIXES:  # such as the settings of a site of recipes
        return lambda file: iter([Unread(file.name, "", "this YAML has no ingredients.")])
    if _has_recipe_columns(file, sample):
        return read_spreadsheet
    has_heading = any(section_named(line.strip()) == "ingredients" for line in sample.split("\n"))
    if suffix == ".cook" or (looks_like_cooklang(sample) and not has_heading):
        return read_cooklang
    if suffix in _TABLE_SUFFIXES and (not has_heading or file.mapping):
        return read_spreadsheet
    if suffix in (".json", ".jsonl", ".crumb") and not has_heading:
        return read_json
    if suffix in (".html", ".htm") and "<" in sample:
        return read_web_page
    if sample.count("\0") * 200 <= len(sample) and (has_heading or suffix in _TEXT_SUFFIXES):
        return read_recipemd if has_rule(sample) else read_markdown
    raise ValueError(_UNSUPPORTED)


def _sample(file: RecipeFile) -> str:
    return decode(file.source.head(_SAMPLE_BYTES))


def _suffix(file: RecipeFile) -> str:
    return PurePosixPath(file.name).suffix.lower()


def _has_recipe_columns(file: RecipeFile, sample: str) -> bool:
    if not file.mapping and not re.search(
        r"(?im)^(?=.*[,;\t|])[^|\n].{0,2000}?(?:ingr|zutaten)", sample[:8000]
    ):
        return False
    try:
        return open_recipe_table(file.source, file.mapping).grid.separator != " "
    except TableError:
        return False
