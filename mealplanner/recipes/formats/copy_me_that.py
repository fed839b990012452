"""Copy Me That's HTML export: one page of all recipes, beside a folder of their photos."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import values
from mealplanner.recipes.formats.blocks import Block, read_blocks
from mealplanner.recipes.formats.limits import MAX_BLOCK_LINES
from mealplanner.recipes.formats.line_kinds import has_amount
from mealplanner.recipes.formats.markup import classes_of, open_markup, parse_html, rows_of
from mealplanner.recipes.formats.results import RecipeFile, Result
from mealplanner.recipes.formats.yields import set_yield

_START = re.compile(r"""<div\s{1,9}class\s{0,9}=\s{0,9}["']?recipe["']?\s{0,9}>""", re.IGNORECASE)
_NAME = re.compile(_START.pattern + r"""\s*<div\s+id\s*=\s*["']?name\b""", re.IGNORECASE)


def looks_like_copy_me_that(sample: str) -> bool:
    return "copymethat_class_id_version" in sample or bool(
        _NAME.search(sample) and "recipeIngredient" in sample
    )


def read_copy_me_that(file: RecipeFile) -> Iterator[Result]:
    def read(block: Block) -> Iterator[Result]:
        if _START.match(block.text):
            yield file.result(block.position, _draft, block.text, file)

    return read_blocks(file, open_markup(file), _START, read)


def _draft(content: str, file: RecipeFile) -> RecipeDraft:
    if content.count("<") > MAX_BLOCK_LINES:
        raise ValueError(f"the recipe has over {MAX_BLOCK_LINES:,} tags.")
    marked: defaultdict[str, list[Any]] = defaultdict(list)  # versions differ in what is an id or a class
    for element in parse_html(content).root.iter("*"):
        for name in {element.get("id", "").lower(), *classes_of(element)}:
            marked[name].append(element)

    def rows(name: str) -> list[str]:
        return [row for element in marked[name] for row in rows_of(element)]

    source = [link.get("href") or link.text_content() for link in marked["original_link"]]
    images = [image.get("src", "") for image in marked["recipeimage"]]
    draft = RecipeDraft(
        title=" ".join(rows("name")),
        lines=[
            line
            for row, is_heading in _items(marked["recipeingredients"])
            for line in (values.part_heading(row) if is_heading and not has_amount(row) else [row])
        ],
        steps=values.sectioned_steps(_items(marked["recipeinstructions"])),
        description=values.prose(rows("description"), rows("recipenotes") or rows("recipenote")),
        tags=[tag for tag in rows("recipecategory") if tag != "Tags:"],
        source_url=values.link(source),
        credit="" if values.link(source) else " ".join(rows("link")).removeprefix("Adapted from").strip(),
        photo=file.named_photo(images),
        photo_url=values.link(images),
    )
    stated = " ".join(rows("recipeyield")) or " ".join(rows("servings")).removeprefix("Servings:")
    set_yield(draft, stated)
    for name, what in (("rating", "ratings"), ("made_this", "“I made this”"), ("starred", "favourites")):
        if rows(name):
            file.leave_out(what)
    return draft


def _items(lists: list[Any]) -> Iterator[tuple[str, bool]]:
    """Each row, with whether it names a group."""
    for item in (item for each in lists for item in each):
        is_heading = any(name.endswith("_subheader") for name in classes_of(item))
        if row := " ".join(rows_of(item)):
            yield row, is_heading
