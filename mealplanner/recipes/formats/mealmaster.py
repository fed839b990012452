"""Meal-Master: many recipes to a file, with ingredients in fixed columns, one or two to a line."""

import re
from collections.abc import Iterator
from functools import partial

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import values
from mealplanner.recipes.formats.blocks import Block, read_blocks
from mealplanner.recipes.formats.left_out import name_other_text
from mealplanner.recipes.formats.results import RecipeFile, Result
from mealplanner.recipes.formats.values import text
from mealplanner.recipes.formats.yields import set_yield
from mealplanner.tabular.text import open_text

START = re.compile(r"^ {0,8}(?:MMMMM|-----).{0,60}meal-?master", re.IGNORECASE | re.MULTILINE)
_END = re.compile(r"^[^\S\n]*(?:M{5}|-{5})[^\S\n]*$", re.IGNORECASE | re.MULTILINE)
_FACT = re.compile(r" *(title|categories|yield|servings) *:(.*)", re.IGNORECASE)
_HEADING = re.compile(r"(?:MMMMM|-----)-*+([^-].*)")
_COLUMNS = re.compile(r"(?P<amount>[\d ./,\-½¼¾]{7}) (?P<unit>[A-Za-z ]{2})(?: (?P<food>.*))?")
_SECOND_COLUMN = 41
UNITS = {
    "": "", "x": "", "ea": "", "sm": "small", "md": "medium", "lg": "large", "cn": "can", "pk": "package",
    "pn": "pinch", "dr": "drop", "ds": "dash", "ct": "carton", "bn": "bunch", "sl": "slice", "t": "tsp",
    "ts": "tsp", "T": "tbsp", "tb": "tbsp", "fl": "fl oz", "c": "cup", "pt": "pint", "qt": "quart",
    "ga": "gallon", "oz": "oz", "lb": "lb", "ml": "ml", "cb": "ml", "cl": "cl", "dl": "dl", "l": "l",
    "mg": "mg", "cg": "cg", "dg": "dg", "g": "g", "kg": "kg",
}  # fmt: skip


def looks_like_mealmaster(sample: str) -> bool:
    return bool(START.search(sample))


def read_mealmaster(file: RecipeFile) -> Iterator[Result]:
    """Imports go through `mastercook.read_mastercook`, which reads both formats."""
    return read_blocks(file, open_text(file.source), START, partial(read_block, file))


def read_block(file: RecipeFile, block: Block) -> Iterator[Result]:
    """A recipe with whatever follows it, or what comes before the first."""
    is_recipe = START.match(block.text)
    inside, *outside = _END.split(block.text, maxsplit=1) if is_recipe else ("", block.text)
    name_other_text(file, "".join(outside))
    if is_recipe:
        yield file.result(block.position, _draft, block._replace(text=inside))


def _draft(block: Block) -> RecipeDraft:
    facts: dict[str, str] = {}
    lines: list[str] = []
    right_column: list[str] = []
    method: list[str] = []
    in_list = True
    for row in block.rows()[1:]:
        if not lines and (fact := _FACT.match(row)):
            facts[fact[1].lower()] = fact[2]
        elif group := _HEADING.match(row):
            _add(lines, right_column)
            lines += values.heading(group[1].rstrip("-").strip().capitalize())
            in_list = True
        elif row and in_list and (cells := _cells(row)):
            _add(lines, cells[:1])
            right_column += cells[1:]
        elif in_list and re.match(r" {3,}\d(?![.)] )", row):
            _add(lines, [text(row)])
        else:
            method.append(row)
            in_list = in_list and not (row and lines)
    _add(lines, right_column)
    while lines and lines[-1].endswith(":"):  # a heading within the method
        lines.pop()
    paragraphs = re.sub(r"~?-{5,}", "\n\n", "\n".join(method)).split("\n\n")
    draft = RecipeDraft(
        title=text(facts.get("title")),
        lines=lines,
        steps=[step for paragraph in paragraphs for step in values.steps_in(text(paragraph))],
        categories=[name for name in values.words(facts.get("categories")) if name != "None"],
    )
    set_yield(draft, facts.get("yield") or facts.get("servings"))
    return draft


def _cells(row: str) -> list[str]:
    """The one or two ingredients on a row; none where it is prose."""
    left, right = row[:_SECOND_COLUMN], row[_SECOND_COLUMN:]
    if left.endswith(" ") and (first := _ingredient(left)) and (second := _ingredient(right)):
        return [first, second]
    if not left.strip() and (second := _ingredient(right)):
        return ["", second]
    return [whole] if (whole := _ingredient(row)) else []


def _ingredient(cell: str) -> str:
    found = _COLUMNS.fullmatch(cell.ljust(11))
    if not found:  # moved by a column or two, as after e-mail or an editor
        found = re.fullmatch(
            r" {0,8}(?P<amount>\d[\d./,\- ]{0,8}?) (?P<unit>[A-Za-z]{1,2}|  ) +(?P<food>\S.*)", cell
        )
    if not found:
        return ""
    unit = found["unit"].strip()
    word = UNITS.get(unit, UNITS.get(unit.lower()))
    return "" if word is None else text(f"{found['amount']} {word} {found['food'] or ''}")


def _add(lines: list[str], cells: list[str]) -> None:
    """Move the cells to the lines. One that starts with a dash continues the one before."""
    for cell in filter(None, cells):
        if cell.startswith("-") and lines:
            lines[-1] += " " + cell.lstrip("- ")
        else:
            lines.append(cell)
    cells.clear()
