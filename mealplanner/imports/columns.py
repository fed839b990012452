"""The tables among an import's uploads, whose columns a person can choose."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath
from typing import IO, cast

from django.core.files.storage import default_storage

from mealplanner.imports.models import ImportRun
from mealplanner.recipes.formats.reader import tables_in
from mealplanner.recipes.formats.table_columns import choices_for, layout_of, recipe_table, recognised_columns
from mealplanner.tabular import Sheet, Source, TableError, open_sheets
from mealplanner.tabular.errors import MissingColumnError

MOST_FILES = 50  # that a request looks into. The preview reports any others that cannot be read

_SAMPLE_ROWS = 3
_SAMPLE_CHARS = 100


@dataclass
class Layout:
    """The tables that have one header. One choice holds for them all."""

    key: str
    label: str
    names: list[str]
    header: tuple[str, ...]
    rows: list[list[str]]
    choices: dict[str, str]  # what was chosen, or else what is recognised
    is_settled: bool  # it can be read, or was left out
    holds_up: bool = False  # nothing in its file could be read without a choice

    @property
    def is_left_out(self) -> bool:
        return self.choices.get("title") == ""


def table_sources(run: ImportRun) -> Iterator[Source]:
    """The uploads that are tables, and the tables in those that are zips."""
    for upload in [] if run.url else run.uploads:
        yield from tables_in(_stored(upload["name"], upload["key"], upload["size"]))


def _stored(name: str, key: str, size: int) -> Source:
    return Source(name, lambda: cast(IO[bytes], default_storage.open(key)), size)


def layouts_of(run: ImportRun) -> list[Layout]:
    layouts: dict[str, Layout] = {}
    for source in islice(table_sources(run), MOST_FILES):
        in_file = []
        with suppress(TableError):  # any other fault is the preview's to report
            for sheet in open_sheets(source):
                with suppress(TableError):
                    layout = _layout(sheet, run.mapping)
                    in_file.append(layouts.setdefault(layout.key, layout))
                    in_file[-1].names.append(", ".join(filter(None, (source.name, sheet.position()))))
        can_be_read = any(layout.is_settled and not layout.is_left_out for layout in in_file)
        for layout in in_file:
            layout.holds_up |= not (layout.is_settled or can_be_read)
    return list(layouts.values())


def _layout(sheet: Sheet, mapping: dict[str, str]) -> Layout:
    table, choices = sheet.table(), choices_for(sheet, mapping)
    key, is_settled = layout_of(table.header), True
    try:
        if choices.get("title") != "":
            table = recipe_table(sheet, choices)
    except MissingColumnError:
        is_settled = False
    first_rows = islice(table.whole_rows(lambda error: None), _SAMPLE_ROWS)
    rows = [[cell[:_SAMPLE_CHARS] for cell in cells[: len(table.header)]] for _, cells in first_rows]
    label = sheet.name or PurePosixPath(sheet.source.name).name
    return Layout(key, label, [], table.header, rows, choices or recognised_columns(table.header), is_settled)
