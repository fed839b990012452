"""A recipes file: each rated recipe's title, ingredients, nutrition, minutes and tags."""

import sys
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from evaluation.offline.bad_rows import BadRows
from evaluation.offline.data import Data
from mealplanner.measures import MEASURES
from mealplanner.recipes.formats.nutrients import NUTRIENT_NAMES
from mealplanner.recipes.formats.spreadsheet import RowReader
from mealplanner.recipes.formats.table_columns import DAILY_VALUES, optional_columns
from mealplanner.tabular import Column, Source, Table, TableError, clean_id, open_table, split_list

_COLUMNS = (
    Column("recipe_id", ("id", "recipe", "item_id", "movie_id")),
    Column("title", ("name", "recipe_name"), required=False),
    Column("ingredients", ("ingredients_list", "ingredient_list", "features", "genres"), required=False),
)
# These are read as an import reads them, so that a file gives the same figures offline and on the site.
_IMPORTED = (
    "minutes",
    "prep_time",
    "cook_time",
    "cuisine",
    "tags",
    "nutrition",
    *NUTRIENT_NAMES,
    *DAILY_VALUES,
)
_BY_KEY = tuple(measure for measure in MEASURES if measure not in NUTRIENT_NAMES)


@dataclass
class RecipeBook:
    """Every mapping is by recipe id."""

    titles: dict[str, str] = field(default_factory=dict)
    lines: dict[str, list[str]] = field(default_factory=dict)
    features: dict[str, list[str]] = field(default_factory=dict)
    measures: dict[str, dict[str, float]] = field(default_factory=dict)
    tags: dict[str, tuple[str, ...]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def described(self, data: Data) -> Data:
        """`data` with its items' measures, tags and lines."""
        ids = [str(item) for item in data.items.ids]
        known = [self.measures.get(item, {}) for item in ids]
        measures = {
            key: np.array([amounts.get(key, np.nan) for amounts in known])
            for key in sorted({key for amounts in known for key in amounts})
        }
        tags = [self.tags.get(item, ()) for item in ids]
        lines = [self.lines.get(item, []) for item in ids]
        items = replace(data.items, measures=measures, tags=tags if any(tags) else None)
        return replace(data, items=items, lines=lines if any(lines) else None)


def read_recipes(source: Source, rated: Collection[str], bad: BadRows, resolve_foods: bool) -> RecipeBook:
    by_key = (Column(measure, required=False) for measure in _BY_KEY)
    table = open_table(source, [*_COLUMNS, *optional_columns(*_IMPORTED), *by_key])
    book, details, features_of = RecipeBook(), _Details(table), _naming(resolve_foods)
    for line, cells in table.rows(bad.add):
        recipe = clean_id(cells[0])
        if not recipe:
            bad.add(table.error("recipe_id is missing.", line))
        elif recipe in rated:
            try:
                lines = [sys.intern(_plain(name)) for name in split_list(cells[2])]
            except ValueError as error:
                bad.add(table.error(f"ingredients: {error}", line))
            else:
                book.titles[recipe], book.lines[recipe] = _plain(cells[1]), lines
                book.features[recipe] = [feature for name in lines for feature in features_of(name)]
                book.measures[recipe], book.tags[recipe] = details.read(cells, line)
    bad.check()
    if missing := len(rated) - sum(map(bool, book.features.values())):
        book.notes.append(f"Rated recipes with no ingredients: {missing:,} of {len(rated):,}.")
    if faults := details.faults:
        book.notes.append(
            f"Figures or tags that could not be read, and are unknown: {len(faults):,}. {faults[0]}"
        )
    return book


class _Details:
    """Measures and tags. Most runs need neither, so a cell that makes no sense is unknown, not a bad row."""

    def __init__(self, table: Table) -> None:
        self.faults: list[TableError] = []
        self._table, self._reader = table, RowReader(table)
        self._places = {name: table.columns.index(name) for name in _IMPORTED if table.has(name)}
        self._numbers = [
            (key, table.columns.index(key), table.number_reader(key)) for key in _BY_KEY if table.has(key)
        ]

    def read(self, cells: tuple[str, ...], line: int) -> tuple[dict[str, float], tuple[str, ...]]:
        row = {name: cells[place] for name, place in self._places.items() if cells[place]}
        amounts, tags = self._as_imported(row, line) if row else ({}, ())
        for key, place, number in self._numbers:
            try:
                amount = number(cells[place], line)
                if amount is not None and amount < 0:
                    raise self._table.error(f"{key} is below 0.", line)
            except TableError as error:
                self.faults.append(error)
            else:
                amounts |= {} if amount is None else {key: amount}
        return amounts, tags

    def _as_imported(self, row: dict[str, str], line: int) -> tuple[dict[str, float], tuple[str, ...]]:
        try:
            draft = self._reader.draft(row, line)
        except ValueError as error:  # a list of tags that is cut short
            self.faults.append(self._table.error(str(error), line))
            draft = self._reader.draft(row | {"tags": ""}, line)
        left_out = (note for note in draft.review_notes if note.startswith("The published"))
        self.faults += (self._table.error(note, line) for note in left_out)
        minutes = {"minutes": float(draft.minutes)} if draft.minutes else {}
        tags = (sys.intern(_plain(tag).lower()) for tag in (draft.cuisine, *draft.tags) if tag)
        return {**draft.published_nutrition, **minutes}, tuple(dict.fromkeys(tags))


def _plain(text: str) -> str:
    """One spelling for texts that look the same."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\xa0", " ")


def _naming(resolve_foods: bool) -> Callable[[str], Collection[str]]:
    if not resolve_foods:
        return lambda name: (name.lower(),)
    from mealplanner.foods.whole_recipe.analysis import features_for  # slow to import, and seldom needed

    return cache(features_for)
