"""Finding the table in a file: its separator or sheet, its header and its first row."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from mealplanner.tabular.errors import MissingColumnError, TableError, quoted
from mealplanner.tabular.grids import Grid, SheetGrid, candidate_grids
from mealplanner.tabular.header import Column, is_units_row, likeliest_header, match_columns
from mealplanner.tabular.quoting import Damaged
from mealplanner.tabular.source import Limits, Source
from mealplanner.tabular.table import HEADER_CHARS, Table

_HEAD_ROWS = 50

_Head = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Sheet:
    """One sheet of a workbook, or a whole text file."""

    source: Source
    grids: Sequence[Grid]
    limits: Limits
    name: str = ""  # only where there are several

    @cached_property
    def _heads(self) -> list[tuple[Grid, _Head]]:
        return _heads(self.source, self.grids, self.limits)

    def table(self, columns: Sequence[Column] = (), *, headerless: Sequence[str] = ()) -> Table:
        """As `open_table`."""
        return _table(self.source, self._heads, columns, headerless)

    def position(self, row: int | None = None) -> str:
        """As a report gives it."""
        parts = (f"sheet “{self.name}”" if self.name else "", f"row {row}" if row else "")
        return ", ".join(filter(None, parts))


def open_sheets(source: Source, limits: Limits | None = None) -> Iterator[Sheet]:
    """All that are not empty. Their rows are numbered as a spreadsheet shows them."""
    limits = limits or Limits()
    return _sheets(source, candidate_grids(source, limits, by_row=True), limits)


def _sheets(source: Source, grids: Sequence[Grid], limits: Limits) -> Iterator[Sheet]:
    filled = [grid for grid in grids if not isinstance(grid, SheetGrid) or not _is_empty(grid)]
    if len(filled) > 1 and (several := [grid for grid in filled if isinstance(grid, SheetGrid)]):
        return (Sheet(source, [grid], limits, grid.name) for grid in several)
    return iter([Sheet(source, filled, limits)])


def _is_empty(grid: Grid) -> bool:
    try:
        with closing(grid.blocks()) as blocks:
            return not any(any(row) for block in blocks for _, row in block.rows)
    except TableError:
        return False


def open_table(
    file: Source | str | os.PathLike[str],
    columns: Sequence[Column] = (),
    *,
    headerless: Sequence[str] = (),
    limits: Limits | None = None,
) -> Table:
    """Find the one table in a CSV-like or Excel file, or raise TableError. Text is numbered by its lines.

    Without `columns`, all of the file's are read. `headerless` names the columns, in order, of a file that
    starts with numbers and has no header.
    """
    source = file if isinstance(file, Source) else Source.of_path(file)
    limits = limits or Limits()
    heads = _heads(source, candidate_grids(source, limits), limits)
    table = _table(source, heads, columns, headerless)
    alike = [
        quoted(grid.name)
        for grid, head in heads
        if isinstance(grid, SheetGrid)
        and columns
        and any(match_columns(row, columns).keys() == table.positions.keys() for _, row in head[:-1])
    ]
    if len(alike) > 1:
        reason = f"the sheets {' and '.join(alike[:2])} have the same columns; put all the rows on one sheet."
        raise TableError(source.name, reason)
    return table


def _table(
    source: Source, heads: list[tuple[Grid, _Head]], columns: Sequence[Column], headerless: Sequence[str]
) -> Table:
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
    raise MissingColumnError(
        source.name, f"no column is named {' or '.join(missing or names)}; the header has {found}."
    )


def _heads(source: Source, grids: Sequence[Grid], limits: Limits) -> list[tuple[Grid, _Head]]:
    """The first rows under each way of reading the file."""
    heads: list[tuple[Grid, _Head]] = []
    errors: list[TableError] = []
    for grid in grids:
        head: _Head = []
        with closing(grid.blocks()) as blocks:
            rows = chain.from_iterable(block.rows for block in blocks)
            try:
                for line, row in islice((found for found in rows if any(found[1])), _HEAD_ROWS):
                    if isinstance(row, Damaged):
                        errors.append(TableError(source.name, row[0], line))
                        continue
                    while not any(row[-2:]):  # one empty cell stays: it may head a column without a name
                        row.pop()
                    if len(_trimmed(row)) > limits.columns:
                        raise TableError(source.name, f"there are over {limits.columns:,} columns.", line)
                    if not row[0].startswith("```"):
                        head.append((line, [cell[:HEADER_CHARS] for cell in row]))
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
