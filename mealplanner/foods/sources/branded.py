"""Reads FoodData Central's branded_food.csv, in which each change to a product's label is a new food."""

import datetime as dt
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeVar

from mealplanner.foods.food import Portion
from mealplanner.foods.language.typed_numbers import read_amount
from mealplanner.foods.packaged import barcodes
from mealplanner.foods.packaged.labels import MOST_GRAMS, with_net_carbohydrate
from mealplanner.foods.sources.usda import UsdaRow
from mealplanner.tabular import Column, Source, TableError, clean_id, open_table
from mealplanner.tabular.table import OnError

_Value = TypeVar("_Value")

_COLUMNS = (
    *("gtin_upc", "brand_name", "brand_owner", "package_weight", "preparation_state_code", "market_country"),
    *("serving_size", "serving_size_unit", "household_serving_fulltext", "modified_date", "available_date"),
)
# Figures are for 100 g or 100 ml, as the serving is, so a millilitre stands for a gram.
_SERVING_UNITS = frozenset({"g", "gm", "grm", "ml", "mlt"})
_HOUSEHOLD_MEASURE = re.compile(r"([\d./ ¼-¾⅐-⅞]+)([a-z][a-z ]{1,30}?)\.? *(?:[(|].*)?")
_WORD = re.compile(r"\w+")
_WEIGHTS = frozenset({"g", "grm", "ml", "mlt", "onz", "oza", "oz", "serving"})
_FIBRE_IS_CARBOHYDRATE_IN = frozenset({"", "united states", "us", "usa", "canada"})
_SHORTEST_BARCODE = 5  # without its leading zeros; a shorter number is a placeholder
_ROWS_BETWEEN_REPORTS = 20_000


@dataclass(frozen=True, slots=True)
class Revision:
    fdc_id: int
    barcode: str
    revised: dt.date | None
    details: tuple[str, ...]  # the brand, the pack's size, and whether the figures are as prepared
    portions: tuple[Portion, ...]
    carbohydrate_includes_fibre: bool

    def applied_to(self, row: UsdaRow) -> UsdaRow:
        said = _words(row.description)
        new = (text for text in self.details if _words(text) not in said)
        return UsdaRow(
            row.category,
            ", ".join([row.description, *new])[:300],
            with_net_carbohydrate(row.nutrients, self.carbohydrate_includes_fibre),
            (*self.portions, *row.portions),
        )


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.casefold()))} "


def recency(revised: dt.date | None, fdc_id: int) -> tuple[dt.date, int]:
    """Of two revisions, the greater is the later. USDA gives out its ids in order."""
    return revised or dt.date.min, fdc_id


@dataclass
class Products:
    """The latest revision of each product, and the ids of the earlier ones."""

    latest: dict[int, Revision] = field(default_factory=dict)
    outdated: set[int] = field(default_factory=set)

    def read(self, source: Source, most: int, on_error: OnError, progress: Callable[[str], None]) -> None:
        """A cell that cannot be read goes to `on_error`, and is unknown."""
        table = open_table(source, [Column("fdc_id"), *(Column(name, required=False) for name in _COLUMNS)])
        read_size = table.number_reader("serving_size")
        read_dates = table.time_reader("modified_date"), table.time_reader("available_date")
        by_barcode: dict[str, Revision] = {}

        def cell(read: Callable[[str, int], _Value | None], text: str, line: int) -> _Value | None:
            try:
                return read(text, line)
            except TableError as error:
                on_error(error)
                return None

        for count, (line, cells) in enumerate(table.rows(on_error), 1):
            text, code, brand, owner, pack, state, country, size, unit, household, *dates = cells
            if count > most:
                raise table.error(f"there are over {most:,} products.")
            if count % _ROWS_BETWEEN_REPORTS == 0:
                progress(f"Read {count:,} branded products")
            if (fdc_id := fdc_id_of(text)) is None:
                on_error(table.error("a product needs a whole number as its fdc_id.", line))
                continue
            times = (cell(read, date, line) for read, date in zip(read_dates, dates, strict=True))
            grams = cell(read_size, size, line) if unit.lower() in _SERVING_UNITS else None
            details = brand or owner, pack, "as prepared" if state.lower() == "prepared" else ""
            revision = Revision(
                fdc_id,
                _barcode(code),
                max((time.date() for time in times if time), default=None),
                tuple(sys.intern(" ".join(detail.split())[:80]) for detail in details if detail),
                _portions(grams, household) if grams and 0 < grams <= MOST_GRAMS else (),
                country.lower() in _FIBRE_IS_CARBOHYDRATE_IN,
            )
            self._add(revision, by_barcode)

    def _add(self, revision: Revision, by_barcode: dict[str, Revision]) -> None:
        other = by_barcode.get(revision.barcode)
        if other and other.fdc_id != revision.fdc_id:
            earlier, revision = sorted((other, revision), key=lambda each: recency(each.revised, each.fdc_id))
            self.latest.pop(earlier.fdc_id, None)
            self.outdated.add(earlier.fdc_id)
        self.latest[revision.fdc_id] = revision
        if revision.barcode:
            by_barcode[revision.barcode] = revision


def fdc_id_of(text: str) -> int | None:
    digits = text.removesuffix(".0")
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 18 else None


def _barcode(text: str) -> str:
    """Even with a wrong check digit, since it still tells which rows are one product.

    A number that a spreadsheet has rounded, such as 8.947E+11, does not.
    """
    digits = "" if "e" in text.lower() else barcodes.digits_of(clean_id(text)).lstrip("0")
    return barcodes.padded(digits) if _SHORTEST_BARCODE <= len(digits) <= barcodes.LENGTH else ""


@lru_cache(maxsize=20_000)
def _portions(grams: float, household: str) -> tuple[Portion, ...]:
    serving = Portion("serving", round(grams, 2))
    measure = _HOUSEHOLD_MEASURE.fullmatch(household[:100].lower())
    if not measure or measure[2] in _WEIGHTS:
        return (serving,)
    try:
        count = read_amount(measure[1], {})
    except ValueError:
        return (serving,)
    return (
        (serving, Portion(measure[2], round(grams / count, 2))) if 0.01 < count < grams * 100 else (serving,)
    )
