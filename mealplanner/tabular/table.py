"""A table with named columns, read row by row."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache
from itertools import chain, islice
from typing import TypeVar

from mealplanner.tabular.errors import AmbiguousTableError, AmbiguousValueError, TableError, quoted
from mealplanner.tabular.grids import Block, Grid, candidate_grids, plain_columns
from mealplanner.tabular.header import Column, filled, is_units_row, likeliest_header, match_columns
from mealplanner.tabular.numbers import MISSING, decimal_mark, parse_number
from mealplanner.tabular.source import Limits, Source
from mealplanner.tabular.times import DateOrder, date_order, parse_time

OnError = Callable[[TableError], None]
Row = tuple[int, tuple[str, ...]]
_Value = TypeVar("_Value")

_HEAD_ROWS = 50
_CACHED_VALUES = 1 << 15
_FOOTERS = frozenset(
    spelling + colon
    for word in ("Total", "Totals", "Grand Total", "Grand total", "Sum")
    for spelling in (word, word.lower(), word.upper())
    for colon in ("", ":")
)


@dataclass(frozen=True)
class Table:
    """Iterating gives `(line, cells)`: trimmed text in the order of `columns`, "" where one is absent.

    Each iteration reads the file again from its start, so memory does not grow with its size.
    """

    name: str
    header: tuple[str, ...]  # as the file spells it
    columns: tuple[str, ...]
    positions: dict[str, int]  # of the columns that were found
    grid: Grid
    first_line: int

    def __iter__(self) -> Iterator[Row]:
        return self.rows()

    def has(self, column: str) -> bool:
        return column in self.positions

    def error(self, reason: str, line: int | None = None) -> TableError:
        return TableError(self.name, reason, line)

    def rows(self, on_error: OnError | None = None) -> Iterator[Row]:
        """With `on_error`, a damaged or over-long row is passed to it and skipped, instead of raised."""
        return chain.from_iterable(self._runs(on_error))

    def _runs(self, on_error: OnError | None) -> Iterator[Iterator[Row]]:
        width = len(self.header)
        indexes = [self.positions.get(column, width) for column in self.columns]
        unusual = {"", "```", self.header[0], *_FOOTERS}
        held: list[Row] = []
        for block in self.grid.blocks():
            columns = None if held else plain_columns(block, self.grid.separator, width)
            if columns and block.line >= self.first_line and unusual.isdisjoint(columns[0]):
                columns.append([""] * len(columns[0]))
                yield enumerate(zip(*(columns[at] for at in indexes), strict=True), block.line)
            else:
                yield self._one_by_one(block, indexes, held, on_error)

    def _one_by_one(
        self, block: Block, indexes: list[int], held: list[Row], on_error: OnError | None
    ) -> Iterator[Row]:
        """`held` keeps back a row that looks like a total, until another shows that it was data."""
        header, width = list(self.header), len(self.header)
        for line, row in block.rows:
            if line < self.first_line or not any(row) or row[:width] == header:
                continue
            if row[0] == "```" and filled(row) == 1:
                continue
            if held:
                yield held.pop()
            if reason := self._fault(row):
                error = self.error(reason, line)
                if on_error is None:
                    raise error
                on_error(error)
                continue
            row[width:] = []
            row += [""] * (width + 1 - len(row))
            cells = tuple(map(row.__getitem__, indexes))
            if row[0] in _FOOTERS:
                held.append((line, cells))
            else:
                yield line, cells

    def _fault(self, row: list[str]) -> str:
        width, separator = len(self.header), self.grid.separator
        if separator and any(row[width:]):  # beside a sheet's table, people write notes
            advice = f"put quotes around cells that hold {separator!r}"
            return f"the row has {len(row)} cells but the header has {width}; {advice}."
        return "there is a NUL byte, so the row is damaged." if "\0" in "".join(row) else ""

    def values(self, column: str) -> Iterator[str]:
        index = self.columns.index(column)
        return (cells[index] for _, cells in self.rows(on_error=lambda error: None))

    def number_reader(self, column: str) -> Callable[[str, int], float | None]:
        """A function of a cell and its line: a finite number, None if empty or n/a, or TableError."""

        @cache
        def column_mark() -> str | None:
            nearby = chain.from_iterable(cells for _, cells in islice(self.rows(lambda error: None), 1000))
            return decimal_mark(self.values(column)) or decimal_mark(nearby)

        def parse(text: str) -> float:
            try:
                return parse_number(text, "." if "," not in text and self.grid.separator != ";" else None)
            except AmbiguousValueError:
                return parse_number(text, column_mark() or ("." if self.grid.separator == "," else None))

        return self._cell_reader(column, parse)

    def time_reader(
        self, column: str, order: DateOrder | None = None
    ) -> Callable[[str, int], datetime | None]:
        """The same for instants in UTC. Day or month first is decided once, from the whole column."""

        @cache
        def column_order() -> DateOrder | None:
            return date_order(self.values(column))

        def parse(text: str) -> datetime:
            try:
                return parse_time(text, order)
            except AmbiguousValueError:
                return parse_time(text, column_order())

        return self._cell_reader(column, parse)

    def _cell_reader(
        self, column: str, parse: Callable[[str], _Value]
    ) -> Callable[[str, int], _Value | None]:
        @lru_cache(_CACHED_VALUES)
        def remembered(text: str) -> _Value | None:
            return None if text.lower() in MISSING else parse(text)

        def read(text: str, line: int) -> _Value | None:
            try:
                return remembered(text)
            except TableError:
                raise
            except AmbiguousValueError as error:
                raise AmbiguousTableError(self.name, f"{column} {error}", line) from None
            except ValueError as error:
                raise self.error(f"{column} {error}", line) from None

        return read


def open_table(
    file: Source | str | os.PathLike[str],
    columns: Sequence[Column] = (),
    *,
    headerless: Sequence[str] = (),
    limits: Limits | None = None,
) -> Table:
    """Find the table in a CSV-like or Excel file, or raise TableError.

    Without `columns`, all of the file's are read. `headerless` names the columns, in order, of a file that
    starts with numbers and has no header.
    """
    source = file if isinstance(file, Source) else Source.of_path(file)
    limits = limits or Limits()
    heads = _heads(source, limits)
    if not columns:
        return _any_table(source.name, heads)
    names = tuple(column.name for column in columns)
    grid, head, index, positions = max(
        (
            (grid, head, index, match_columns(row, columns))
            for grid, head in heads
            for index, (_, row) in enumerate(head)
            # Split at spaces, any title or sentence might pass for a header.
            if grid.separator != " " or (index == 0 and len(row) == len(head[-1][1]))
        ),
        key=lambda found: (all(c.name in found[3] for c in columns if c.required), len(found[3])),
    )
    missing = [c.spellings[0] for c in columns if c.required and c.name not in positions]
    if positions and not missing:
        return Table(source.name, tuple(head[index][1]), names, positions, grid, _first_line(head, index))
    if headerless and not positions and (table := _headerless_table(source.name, heads, columns, headerless)):
        return table
    header = head[index][1] if positions else _any_table(source.name, heads).header
    found = ", ".join(quoted(cell) for cell in header[:12] if cell)
    raise TableError(
        source.name, f"no column is named {' or '.join(missing or names)}; the header has {found}."
    )


_Head = list[tuple[int, list[str]]]


def _heads(source: Source, limits: Limits) -> list[tuple[Grid, _Head]]:
    """The first rows under each way of reading the file."""
    heads: list[tuple[Grid, _Head]] = []
    errors: list[TableError] = []
    for grid in candidate_grids(source, limits):
        head: _Head = []
        with closing(grid.blocks()) as blocks:
            rows = chain.from_iterable(block.rows for block in blocks)
            try:
                for line, row in islice((found for found in rows if any(found[1])), _HEAD_ROWS):
                    while not any(row[-2:]):  # one empty cell stays: it may head a column without a name
                        row.pop()
                    if len(row) > limits.columns:
                        raise TableError(source.name, f"there are over {limits.columns:,} columns.", line)
                    if not row[0].startswith("```"):
                        head.append((line, row))
            except TableError as error:
                errors.append(error)
        if head:
            heads.append((grid, head))
    if all(grid.separator == " " for grid, _ in heads):
        raise errors[0] if errors else TableError(source.name, "the file is empty.")
    return heads


def _trimmed(row: list[str]) -> list[str]:
    return row if row[-1] else row[:-1]


def _first_line(head: _Head, header_index: int) -> int:
    below = head[header_index + 1 : header_index + 2]
    return (below[0] if below and is_units_row(below[0][1]) else head[header_index])[0] + 1


def _any_table(name: str, heads: list[tuple[Grid, _Head]]) -> Table:
    def regularity(found: tuple[Grid, _Head]) -> tuple[bool, float]:
        grid, head = found
        rows = [_trimmed(row) for _, row in head]
        index = likeliest_header(rows)
        width = len(rows[index])
        return grid.separator != " " and width > 1, sum(1 < len(row) <= width for row in rows[index:]) - index

    grid, head = max(heads, key=regularity)
    index = likeliest_header([row for _, row in head])
    header = tuple(head[index][1])
    if not header[-1] and all(len(_trimmed(row)) < len(header) for _, row in head[index:]):
        header = header[:-1]
    names = tuple(
        cell if cell and cell not in header[:at] else f"Column {at + 1}" for at, cell in enumerate(header)
    )
    return Table(
        name, header, names, {name: at for at, name in enumerate(names)}, grid, _first_line(head, index)
    )


def _headerless_table(
    name: str, heads: list[tuple[Grid, _Head]], columns: Sequence[Column], order: Sequence[str]
) -> Table | None:
    for grid, head in heads:
        line, row = head[0][0], _trimmed(head[0][1])
        present = tuple(order[: len(row)])
        whole = all(column.name in present for column in columns if column.required)
        if whole and len(row) <= len(order) and any(cell.replace(".", "", 1).isdigit() for cell in row):
            positions = {column: at for at, column in enumerate(present)}
            return Table(name, present, tuple(column.name for column in columns), positions, grid, line)
    return None
