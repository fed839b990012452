"""CSV and Excel, a recipe to a row. Food.com's, RecipeNLG's and My Recipe Box's layouts need no mapping."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import values
from mealplanner.recipes.formats.nutrients import (
    NUTRIENT_NAMES,
    SALT,
    UNIT_BY_NAME,
    labelled_figures,
    set_nutrition,
)
from mealplanner.recipes.formats.results import ANYWHERE, Failure, RecipeFile, Result, Unread
from mealplanner.recipes.formats.table_columns import (
    DAILY_VALUES,
    FIELDS,
    REQUIRED_FIELDS,
    choices_for,
    optional_columns,
    recipe_table,
    recognised_columns,
    series_of,
)
from mealplanner.recipes.formats.values import text
from mealplanner.recipes.formats.yields import set_yield
from mealplanner.tabular import Limits, Sheet, Source, Table, TableError, clean_id, open_sheets, split_list
from mealplanner.tabular.errors import MissingColumnError
from mealplanner.tabular.grids import SheetGrid
from mealplanner.tabular.header import header_key
from mealplanner.tabular.numbers import MISSING

__all__ = [
    "DAILY_VALUES",
    "FIELDS",
    "REQUIRED_FIELDS",
    "RowReader",
    "open_recipe_table",
    "optional_columns",
    "read_spreadsheet",
    "recognised_columns",
]

_TIMES = ("minutes", "prep_time", "cook_time")
_HOURS_IN_HEADER = re.compile(r"[(\[](?:in )?(?:h|hrs?|hours?)[)\]]|in hours")
_COMMA_OR_BRACKETS = re.compile(r"\([^()]*\)|(,(?!\d)|(?<!\d),)")
_REMARK = re.compile(r"(?:\w+ly )?\w{3,}ed(?: and \w+| \w+ly)?|beaten|optional|(?:to|for|at|cut|plus|or) .*")
_NO_CREDIT = re.compile(r"^gathered\W*$", re.IGNORECASE)  # RecipeNLG's word for "from the web"
_UNIT_IN_HEADER = re.compile(r"(?<![a-z])(kj|kcal|mg|mcg|[uµμ]g|g|iu)(?![a-z])|%")


def open_recipe_table(source: Source, mapping: Mapping[str, str], limits: Limits | None = None) -> Table:
    """The first of the file's. `mapping` names the header of a field; an empty name leaves the field out."""
    errors = []
    for sheet in open_sheets(source, limits):
        try:
            return recipe_table(sheet, choices_for(sheet, mapping))
        except MissingColumnError as error:
            errors.append(error)
    raise errors[0]


def read_spreadsheet(file: RecipeFile) -> Iterator[Result]:
    """A sheet with other columns has failed only if it seems to hold recipes, or if no sheet does."""
    others: list[tuple[Sheet, str]] = []
    earlier_titles: dict[str, str] = {}
    has_table = False
    for sheet in open_sheets(file.source, Limits(file.limits.file_bytes, file.limits.unpacked_bytes)):
        try:
            choices = choices_for(sheet, file.mapping)
            if choices.get("title") == "":
                yield Unread(file.name, sheet.position(), "you chose to leave this table out.")
            else:
                yield from _SheetReader(file, sheet, recipe_table(sheet, choices), earlier_titles).results()
            has_table = True
        except MissingColumnError as error:
            others.append((sheet, error.reason))
        except TableError as error:
            yield Failure(file.name, sheet.position(error.line), error.reason)
    for other, reason in others:
        has_failed = not has_table or "ingredients" in recognised_columns(other.table().header)
        yield (Failure if has_failed else Unread)(file.name, other.position(), reason)
    if has_table and isinstance(grid := sheet.grids[0], SheetGrid):
        if grid.book.pictures:
            advice = "zip them beside it, and put their file names in a column named Photo"
            yield Unread(file.name, "", f"pictures inside the workbook ({grid.book.pictures:,}): {advice}.")
        if grid.book.has_comments:
            yield Unread(file.name, "", "comments on its cells.")


class _SheetReader:
    def __init__(self, file: RecipeFile, sheet: Sheet, table: Table, earlier_titles: dict[str, str]) -> None:
        """`earlier_titles` has, by id, the recipes of the sheets before this one."""
        self.file, self.sheet, self.table, self.earlier_titles = file, sheet, table, earlier_titles
        self.reader = RowReader(table)
        self.titles: dict[str, str] = {}
        self.series = {field: series_of(table, field) for field in ("ingredients", "steps")}
        self.read = {*table.positions.values(), *self.series["ingredients"], *self.series["steps"]}

    def results(self) -> Iterator[Result]:
        errors: list[TableError] = []

        def skipped_rows() -> Iterator[Failure]:
            yield from (Failure(self.file.name, self.sheet.position(e.line), e.reason) for e in errors)
            errors.clear()

        try:
            for number, cells in self.table.whole_rows(errors.append):
                yield from skipped_rows()
                yield self.file.result(self.sheet.position(number), self._draft, cells, number)
        except TableError as error:
            errors.append(error)
        yield from skipped_rows()
        self.earlier_titles |= self.titles

    def _draft(self, cells: tuple[str, ...], number: int) -> RecipeDraft:
        row = {field: cells[at] for field, at in self.table.positions.items() if cells[at]}
        for field, series in self.series.items():
            if len(series) > 1:
                row[field] = json.dumps(
                    [item for at in series for item in _listed({field: cells[at]}, field)]
                )
        draft = self.reader.draft(row, number)
        for at, cell in enumerate(cells):
            if cell and at not in self.read:
                self.file.leave_out(self._column_name(at))
        draft.photo = self._photo(draft, _listed(row, "image"))
        if self.sheet.name and (key := draft.external_id):
            if self.earlier_titles.get(key, draft.title) != draft.title:  # each sheet counts from 1
                draft.external_id = f"{self.sheet.name} {key}"
            self.titles.setdefault(draft.external_id, draft.title)
        return draft

    def _column_name(self, at: int) -> str:
        name = self.table.header[at] if at < len(self.table.header) else ""
        return f"the column “{text(name)[:60]}”" if name else f"column {at + 1}, which has no name"

    def _photo(self, draft: RecipeDraft, names: list[str]) -> bytes | None:
        """The one that the row names, wherever it lies, or else one that is named after the recipe."""
        if local := [name for name in names if not values.link(name)]:
            return self.file.named_photo(local)
        return self.file.photo(ANYWHERE + draft.title, ANYWHERE + draft.external_id)


class RowReader:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.numbers: dict[str, Callable[[str, int], float | None]] = {
            field: table.number_reader(field)
            for field in ("servings", "minutes", *NUTRIENT_NAMES, *DAILY_VALUES, SALT)
            if table.has(field)
        }
        headers = {field: table.header[at].lower() for field, at in table.positions.items()}
        self.in_hours = [field for field in _TIMES if _HOURS_IN_HEADER.search(headers.get(field, ""))]
        self.units = {
            field: _unit_in(header, UNIT_BY_NAME.get(field, {}))
            for field, header in headers.items()
            if field in (*NUTRIENT_NAMES, SALT)
        }

    def draft(self, cells: dict[str, str], line: int) -> RecipeDraft:
        row: dict[str, Any] = dict(cells)
        for field in self.numbers.keys() & row.keys():
            try:
                row[field] = self.numbers[field](row[field], line)
            except TableError:
                continue  # such as "4-6" or "350 kcal", which the field's own reader takes
        for field in self.in_hours:
            if hours := values.positive_number(row.get(field)):
                row[field] = hours * 60
        draft = RecipeDraft(
            title=text(row.get("title")),
            lines=list(filter(None, map(text, _ingredients(row.get("ingredients", ""))))),
            steps=[step for item in _listed(row, "steps") for step in values.steps_in(item)],
            description=values.prose(row.get("description"), row.get("notes")),
            categories=values.words(_listed(row, "course")),
            cuisine=text(row.get("cuisine")),
            tags=values.words(_listed(row, "tags")),
            minutes=values.total_minutes(row.get("minutes"), (row.get("prep_time"), row.get("cook_time"))),
            source_url=values.link([row.get("url"), row.get("credit")]),
            credit=_NO_CREDIT.sub("", text(row.get("credit"))),
            external_id=clean_id(text(row.get("id"))),
            photo_url=values.link(_listed(row, "image")),
        )
        set_nutrition(draft, _nutrition(row), self.units)
        # A table of figures per serving with no yield column at all leaves nothing to review.
        if self.table.has("servings") or "energy_kcal" not in draft.published_nutrition:
            set_yield(draft, row.get("servings"))
        return draft


def _unit_in(header: str, unit_by_name: Mapping[str, str]) -> str:
    stated = _UNIT_IN_HEADER.search(header)
    return unit_by_name.get(header_key(header)) or (stated[0] if stated else "kj" * header.endswith("kj"))


def _listed(row: dict[str, Any], field: str) -> list[str]:
    cell = row.get(field, "")
    try:
        return [] if len(cell) < 5 and cell.lower() in MISSING else split_list(cell)
    except ValueError as error:
        raise ValueError(f"in {field}, {error}") from None


def _ingredients(cell: str) -> list[str]:
    items = _listed({"ingredients": cell}, "ingredients")
    if items != [cell]:
        return items
    if ";" in cell:
        return cell.split(";")
    lines: list[str] = []
    for part in _COMMA_OR_BRACKETS.sub(lambda found: "\n" if found[1] else found[0], cell).split("\n"):
        if lines and _REMARK.fullmatch(part.strip().lower()):
            lines[-1] += "," + part
        else:
            lines.append(part)
    return lines


def _nutrition(row: dict[str, Any]) -> Any:
    cell = row.get("nutrition", "")
    if cell.startswith("[") and len(listed := cell.strip("[]").split(",")) == 1 + len(DAILY_VALUES):
        numbers = [float(number) if re.fullmatch(r" *\d+\.?\d* *", number) else None for number in listed]
        row = dict(zip(("energy_kcal", *DAILY_VALUES), numbers, strict=True)) | row
    published = {measure: row[measure] for measure in (*NUTRIENT_NAMES, SALT) if row.get(measure) is not None}
    for field, (measure, daily_value) in DAILY_VALUES.items():
        percent = row.get(field)
        if isinstance(percent, str):
            percent = values.positive_number(percent.rstrip("% ")) or percent + " %"
        if percent is not None:
            published.setdefault(
                measure, percent * daily_value / 100 if isinstance(percent, float) else percent
            )
    return labelled_figures(cell) | published if cell and not cell.startswith("[") else published
