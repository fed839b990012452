"""CSV and Excel, a recipe to a row. Food.com's and RecipeNLG's layouts need no mapping."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from mealplanner.foods.measures import MEASURE_BY_KEY
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import values
from mealplanner.recipes.formats.nutrients import NUTRIENT_NAMES, set_nutrition
from mealplanner.recipes.formats.results import Failure, RecipeFile, Result
from mealplanner.recipes.formats.values import text
from mealplanner.recipes.formats.yields import set_yield
from mealplanner.tabular import Column, Limits, Source, Table, TableError, clean_id, open_table, split_list
from mealplanner.tabular.header import header_key, match_columns
from mealplanner.tabular.numbers import MISSING

# Food.com's percentages are of these daily values, and its `nutrition` cell lists them in this order.
DAILY_VALUES = {
    "fat_pdv": ("fat_g", 65),
    "sugar_pdv": ("sugar_g", 25),
    "sodium_pdv": ("sodium_mg", 2400),
    "protein_pdv": ("protein_g", 50),
    "sat_fat_pdv": ("saturated_fat_g", 20),
    "carbs_pdv": ("carbohydrate_g", 300),
}
_ALIASES = {
    "title": ("name", "recipe name", "recipe title", "recipe", "dish", "titel", "titre"),
    "ingredients": (
        "ingredients list", "ingredient list", "ingredient lines", "recipe ingredient", "recipe ingredients",
        "recipe ingredient parts", "zutaten", "ingrédients", "ingredientes", "ingredient 1",
    ),
    "steps": ("directions", "instructions", "method", "recipe instructions", "preparation", "zubereitung",
              "step 1"),
    "servings": ("serves", "recipe servings", "portions", "yield", "yields", "recipe yield", "portionen"),
    "id": ("recipe id", "identifier"),
    "description": ("summary", "notes"),
    "course": ("category", "categories", "recipe category", "meal", "meal type"),
    "cuisine": ("recipe cuisine",),
    "tags": ("keywords",),
    "minutes": ("total time", "time", "total minutes"),
    "prep_time": ("preparation time", "prep"),
    "cook_time": ("cooking time",),
    "url": ("link", "source url"),
    "credit": ("author", "author name", "source"),
    "image": ("image url", "images", "photo"),
    "nutrition": (),
    "fat_pdv": ("total fat pdv",),
    "sugar_pdv": (),
    "sodium_pdv": (),
    "protein_pdv": (),
    "sat_fat_pdv": ("saturated fat pdv",),
    "carbs_pdv": ("carbohydrates pdv",),
    **NUTRIENT_NAMES,
}  # fmt: skip
FIELDS = tuple(_ALIASES)
# Some sheets give each line or step a column of its own.
_NUMBERED = {field: [f"{field[:-1]} {n}" for n in range(2, 41)] for field in ("ingredients", "steps")}
REQUIRED_FIELDS = ("title", "ingredients")

_COMMA_OR_BRACKETS = re.compile(r"\([^()]*\)|(,(?!\d)|(?<!\d),)")
_REMARK = re.compile(r"(?:\w+ly )?\w{3,}ed(?: and \w+| \w+ly)?|beaten|optional|(?:to|for|at|cut|plus|or) .*")
_NO_CREDIT = re.compile(r"^gathered\W*$", re.IGNORECASE)  # RecipeNLG's word for "from the web"
_UNIT_IN_HEADER = re.compile(r"(?<![a-z])(kj|kcal|mg|g|%)(?![a-z])")


def open_recipe_table(source: Source, mapping: Mapping[str, str], limits: Limits | None = None) -> Table:
    """`mapping` names the header of a field; an empty name leaves the field out."""
    if unknown := sorted(mapping.keys() - set(FIELDS)):
        raise TableError(source.name, f"{unknown[0]!r} is no field to map; choose from {', '.join(FIELDS)}.")
    columns = [
        Column(field, required=bool(mapping[field]), header=mapping[field])
        if field in mapping
        else Column(field, aliases, required=field in REQUIRED_FIELDS)
        for field, aliases in _ALIASES.items()
    ]
    columns += [Column(name, required=False) for names in _NUMBERED.values() for name in names]
    return open_table(source, sorted(columns, key=lambda column: column.header is None), limits=limits)


def optional_columns(*fields: str) -> list[Column]:
    """For a table that is opened elsewhere, and then given to `RowReader`."""
    return [Column(field, _ALIASES[field], required=False) for field in fields]


def recognised_columns(header: Sequence[str]) -> dict[str, str]:
    positions = match_columns(header, [Column(field, aliases) for field, aliases in _ALIASES.items()])
    return {field: header[at] for field, at in positions.items()}


def read_spreadsheet(file: RecipeFile) -> Iterator[Result]:
    limits = Limits(file.limits.file_bytes, file.limits.unpacked_bytes)
    table = open_recipe_table(file.source, file.mapping, limits)
    reader = RowReader(table)
    errors: list[TableError] = []

    def skipped_rows() -> Iterator[Failure]:
        yield from (Failure(file.name, f"line {error.line}", error.reason) for error in errors)
        errors.clear()

    for line, cells in table.rows(errors.append):
        yield from skipped_rows()
        row = {field: cell for field, cell in zip(table.columns, cells, strict=True) if cell}
        yield file.result(f"line {line}", reader.draft, row, line)
    yield from skipped_rows()


class RowReader:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.numbers: dict[str, Callable[[str, int], float | None]] = {
            field: table.number_reader(field)
            for field in ("servings", "minutes", *NUTRIENT_NAMES, *DAILY_VALUES)
            if table.has(field)
        }
        headers = {field: table.header[at].lower() for field, at in table.positions.items()}
        self.units = {
            field: "kj" if header_key(header).endswith("kj") else unit[1]
            for field, header in headers.items()
            if field in MEASURE_BY_KEY
            and (unit := _UNIT_IN_HEADER.search(header) or re.search("(kj)$", header))
        }

    def draft(self, cells: dict[str, str], line: int) -> RecipeDraft:
        row: dict[str, Any] = dict(cells)
        for field, names in _NUMBERED.items():
            if self.table.has(names[0]):
                row[field] = json.dumps([row[name] for name in (field, *names) if name in row])
        for field in self.numbers.keys() & row.keys():
            try:
                row[field] = self.numbers[field](row[field], line)
            except TableError:
                continue  # such as "4-6" or "350 kcal", which the field's own reader takes
        draft = RecipeDraft(
            title=text(row.get("title")),
            lines=list(filter(None, map(text, _ingredients(row.get("ingredients", ""))))),
            steps=[step for item in _listed(row, "steps") for step in values.steps_in(item)],
            description=values.prose(row.get("description")),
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
    published = {measure: row[measure] for measure in NUTRIENT_NAMES if row.get(measure) is not None}
    for field, (measure, daily_value) in DAILY_VALUES.items():
        percent = row.get(field)
        if isinstance(percent, str):
            percent = values.positive_number(percent.rstrip("% ")) or percent + " %"
        if percent is not None:
            published.setdefault(
                measure, percent * daily_value / 100 if isinstance(percent, float) else percent
            )
    return published or cell
