"""A table with named columns, read row by row."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache
from itertools import chain, islice
from typing import TypeVar

from mealplanner.tabular.errors import AmbiguousTableError, AmbiguousValueError, TableError
from mealplanner.tabular.grids import Block, Grid, plain_columns
from mealplanner.tabular.header import filled
from mealplanner.tabular.numbers import MISSING, decimal_mark, parse_number
from mealplanner.tabular.quoting import Damaged
from mealplanner.tabular.times import DateOrder, date_order, parse_time

OnError = Callable[[TableError], None]
Row = tuple[int, tuple[str, ...]]
_Value = TypeVar("_Value")

HEADER_CHARS = 300  # of a column's name that are kept

_BATCH_ROWS = 2000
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
        return chain.from_iterable(
            enumerate(zip(*run[1], strict=True), run[0]) if isinstance(run, tuple) else run
            for run in self._runs(on_error)
        )

    def column_batches(self) -> Iterator[tuple[Sequence[int], Sequence[Sequence[str]]]]:
        """The same rows by the batch, for work on whole columns: line numbers, and each column's cells."""
        for run in self._runs(None):
            if isinstance(run, tuple):
                line, columns = run
                yield range(line, line + len(columns[0])), columns
            else:
                while batch := list(islice(run, _BATCH_ROWS)):
                    yield [line for line, _ in batch], list(zip(*(cells for _, cells in batch), strict=True))

    def _runs(self, on_error: OnError | None) -> Iterator[tuple[int, list[list[str]]] | Iterator[Row]]:
        """A plain block as its first line and its columns; any other as rows."""
        width = len(self.header)
        indexes = [self.positions.get(column, width) for column in self.columns]
        unusual = {"", "```", self.header[0], *_FOOTERS}
        held: list[Row] = []
        for block in self.grid.blocks():
            columns = None if held else plain_columns(block, self.grid.separator, width)
            if columns and block.line >= self.first_line and unusual.isdisjoint(columns[0]):
                columns.append([""] * len(columns[0]))
                yield block.line, [columns[at] for at in indexes]
            else:
                yield self._one_by_one(block, indexes, held, on_error)

    def _one_by_one(
        self, block: Block, indexes: list[int] | None, held: list[Row], on_error: OnError | None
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
            row += [""] * (width + 1 - len(row))
            if indexes is not None:
                row[width] = ""
            cells = tuple(row if indexes is None else map(row.__getitem__, indexes))
            if row[0] in _FOOTERS:
                held.append((line, cells))
            else:
                yield line, cells

    def _fault(self, row: list[str]) -> str:
        width, separator = len(self.header), self.grid.separator
        if isinstance(row, Damaged):
            return row[0]
        if separator and any(row[width:]):  # beside a sheet's table, people write notes
            advice = f"put quotes around cells that hold {separator!r}"
            return f"the row has {len(row)} cells but the header has {width}; {advice}."
        return "there is a NUL byte, so the row is damaged." if "\0" in "".join(row) else ""

    def whole_rows(self, on_error: OnError) -> Iterator[Row]:
        """As `rows`, with every cell in its place: those of other columns and beside the table too."""
        held: list[Row] = []
        for block in self.grid.blocks():
            yield from self._one_by_one(block, None, held, on_error)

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
