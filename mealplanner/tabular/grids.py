"""A file as numbered rows of text: delimited text with a given separator, or one sheet of a workbook."""

import io
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain, islice, repeat
from typing import IO, NamedTuple, Protocol

from mealplanner.tabular.errors import TableError
from mealplanner.tabular.quoting import Damaged, QuotedRows
from mealplanner.tabular.source import Limits, Source
from mealplanner.tabular.text import open_text
from mealplanner.tabular.workbooks import Workbook

Rows = Generator[tuple[int, list[str]], None, None]

_CHUNK_CHARS = 64 * 1024
_SEPARATORS = (",", ";", "\t", "|", "::", " ")
_SEP_LINE = re.compile(r'\s*"?sep=(.)', re.IGNORECASE)


class Block(NamedTuple):
    """A run of rows. Where no cell is quoted or padded, `plain` holds its lines, to be split in bulk."""

    line: int
    rows: Iterator[tuple[int, list[str]]]
    plain: list[str] | None = None


class Grid(Protocol):
    separator: str

    def blocks(self) -> Generator[Block, None, None]: ...


def plain_columns(block: Block, separator: str, width: int) -> list[list[str]] | None:
    """The block's cells by column, if each of its lines has `width` of them."""
    if not block.plain or set(map(str.count, block.plain, repeat(separator))) != {width - 1}:
        return None
    cells = separator.join(block.plain).split(separator)
    return [cells[at::width] for at in range(width)]


class DelimitedGrid:
    """Rows are numbered by their first line. With `first_row`, they are counted from that number."""

    def __init__(self, source: Source, separator: str, limits: Limits, first_row: int | None = None) -> None:
        self.source, self.separator, self.limits, self.first_row = source, separator, limits, first_row

    def blocks(self) -> Generator[Block, None, None]:
        separator, line, width = self.separator, 1, 0
        shift = 0 if self.first_row is None else self.first_row - 1
        unplain = {'"', "\0", "\xa0", "\t"} - {separator}
        padding = {" \n", "\n ", f" {separator}", f"{separator} "}
        with closing(self._chunks()) as chunks:
            for chunk in chunks:
                marks = unplain | padding if " " in chunk else unplain  # one character is far quicker to find
                if chunk[:1] == " " or chunk[-1:] == " " or any(mark in chunk for mark in marks):
                    rows = self._parsed(chain([chunk], chunks), line, width)
                    if self.first_row is not None:
                        rows = enumerate((row for _, row in rows), line + shift)
                    yield Block(line + shift, rows)
                    return
                lines = chunk.removesuffix("\n").split("\n")
                rows = enumerate(map(str.split, lines, repeat(separator)), line + shift)
                yield Block(line + shift, rows, lines)
                line, width = line + len(lines), lines[-1].count(separator) + 1

    def _parsed(self, chunks: Iterator[str], line: int, width: int) -> Iterator[tuple[int, list[str]]]:
        def lines_from(first: int) -> Iterator[str]:
            return islice(self._lines(self._chunks()), first - 1, None)

        delimiter = self.separator.replace("::", "\t")
        rows = QuotedRows(self.source, lines_from, delimiter, self.limits.line_chars)
        return rows.read(self._lines(chunks), line, width, "line" if self.first_row is None else "row")

    def _lines(self, chunks: Iterator[str]) -> Iterator[str]:
        if self.separator == "::":
            chunks = (chunk.replace("::", "\t") for chunk in chunks)
        return chain.from_iterable(map(io.StringIO, chunks))

    def _chunks(self) -> Generator[str, None, None]:
        limit, is_first = self.limits.line_chars, True
        with open_text(self.source) as stream:
            while chunk := stream.read(min(_CHUNK_CHARS, limit)):
                chunk += "" if chunk.endswith("\n") else stream.readline(limit + 1)
                if is_first and "\0" in chunk.partition("\n")[0]:
                    raise TableError(self.source.name, "there is a NUL byte, so this is not a text file.", 1)
                is_first, last_line = False, chunk.rfind("\n", 0, -1) + 1
                if len(chunk) - last_line - chunk.endswith("\n") > limit:
                    chunk = chunk[:last_line] + self._stand_in(chunk[last_line:], stream)
                yield chunk.replace("\ufeff", "").rstrip("\x1a")

    def _stand_in(self, start: str, stream: IO[str]) -> str:
        """For a line of any length: one that is just too long, and opens or closes a quote as it does."""
        piece, quotes = start, start.count('"')
        while piece and not piece.endswith("\n"):
            piece = stream.readline(_CHUNK_CHARS)
            quotes += piece.count('"')
        return "x" * self.limits.line_chars + self.separator + ('"\n' if quotes % 2 else '""\n')


class SheetGrid:
    """`sheet` counts from 0. Sheets of one workbook share its `book`."""

    separator = ""

    def __init__(
        self, source: Source, sheet: int, book: Workbook | None = None, limits: Limits | None = None
    ) -> None:
        self.source, self.sheet, self.limits = source, sheet, limits or Limits()
        self.book = book or Workbook.load(source, self.limits)
        self.name = list(self.book.sheets)[sheet]

    def blocks(self) -> Generator[Block, None, None]:
        limit = self.limits.line_chars
        reason = f"the row is over the limit of {limit:,} characters."
        with closing(self.book.rows(self.name)) as rows:
            yield Block(
                1, ((at, Damaged([reason]) if sum(map(len, row)) > limit else row) for at, row in rows)
            )


def candidate_grids(source: Source, limits: Limits, by_row: bool = False) -> list[Grid]:
    """The ways to read this file as rows, the likeliest first. `by_row` counts as a spreadsheet does."""
    source.refuse_over(limits.file_bytes)
    magic = source.head(4)
    if magic == b"PK\x03\x04":
        book = Workbook.load(source, limits)
        return [SheetGrid(source, sheet, book, limits) for sheet in range(len(book.sheets))]
    if magic == b"\xd0\xcf\x11\xe0":
        raise TableError(source.name, "this is an old or encrypted Excel file; save it as .xlsx or CSV.")
    if magic.startswith(b"\x1f\x8b"):
        raise TableError(source.name, "the file is compressed with gzip; unpack it first.")
    with open_text(source) as stream:
        sample = stream.read(_CHUNK_CHARS)
    if declared := _SEP_LINE.match(sample):
        separators = [declared[1] if declared[1] != '"' else ","]
    else:
        separators = [separator for separator in _SEPARATORS if separator in sample or separator == ","]
    first_row = (0 if declared else 1) if by_row else None  # Excel does not show a sep= line
    return [DelimitedGrid(source, separator, limits, first_row) for separator in separators]
