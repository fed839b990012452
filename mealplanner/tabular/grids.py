"""A file as numbered rows of text: delimited text with a given separator, or one sheet of a workbook."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from datetime import date, datetime, time
from itertools import chain, repeat
from typing import Any, NamedTuple, Protocol

from mealplanner.tabular.errors import TableError
from mealplanner.tabular.source import Limits, Source, size_text
from mealplanner.tabular.text import open_text

Rows = Generator[tuple[int, list[str]], None, None]

_CHUNK_CHARS = 64 * 1024
# No decoded text holds this. It is fed after the last line: a row that swallows it has an unclosed quote.
_END = "\ud800"
_SEPARATORS = (",", ";", "\t", "|", "::", " ")
_SEP_LINE = re.compile(r'\s*"?sep=(.)', re.IGNORECASE)
_LONGEST_ROW_IN_LINES = 4
_MAX_SHEETS = 20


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
    def __init__(self, source: Source, separator: str, limits: Limits) -> None:
        self.source, self.separator, self.limits = source, separator, limits

    def blocks(self) -> Generator[Block, None, None]:
        separator, line = self.separator, 1
        unplain = {'"', "\0", "\xa0", "\t"} - {separator}
        padding = {" \n", "\n ", f" {separator}", f"{separator} "}
        with closing(self._chunks()) as chunks:
            for chunk in chunks:
                marks = unplain | padding if " " in chunk else unplain  # one character is far quicker to find
                if chunk[:1] == " " or chunk[-1:] == " " or any(mark in chunk for mark in marks):
                    yield Block(line, self._parsed(chain([chunk], chunks), line))
                    return
                lines = chunk.removesuffix("\n").split("\n")
                yield Block(line, enumerate(map(str.split, lines, repeat(separator)), line), lines)
                line += len(lines)

    def _parsed(self, chunks: Iterable[str], first_line: int) -> Rows:
        if csv.field_size_limit() < self.limits.line_chars:
            csv.field_size_limit(self.limits.line_chars)
        delimiter, line = self.separator, first_line
        if delimiter == "::":
            delimiter, chunks = "\t", (chunk.replace("::", "\t") for chunk in chunks)

        def bounded() -> Iterator[str]:
            """Under a wrong separator, quotation marks can join every line of a file into one row."""
            row_line, size, most = line, 0, _LONGEST_ROW_IN_LINES * self.limits.line_chars
            for chunk in chunks:
                row_line, size = line, size + len(chunk) if line == row_line else 0
                if size > most:
                    reason = f"the row is over {most:,} characters; is a quotation mark left open?"
                    raise TableError(self.source.name, reason, line)
                yield chunk

        lines = chain(chain.from_iterable(map(io.StringIO, bounded())), [_END])
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            for row in reader:
                if row and _END in row[-1]:
                    if row != [_END]:
                        raise TableError(self.source.name, "a quotation mark is never closed.", line)
                    return
                yield line, list(map(str.strip, row))
                line = first_line + reader.line_num
        except csv.Error:
            reason = f"a cell is over {self.limits.line_chars:,} characters; is a quotation mark left open?"
            raise TableError(self.source.name, reason, line) from None

    def _chunks(self) -> Generator[str, None, None]:
        limit, line = self.limits.line_chars, 1
        with open_text(self.source) as stream:
            while chunk := stream.read(min(_CHUNK_CHARS, limit)):
                chunk += stream.readline(limit + 1)
                last_line = chunk.rfind("\n", 0, -1) + 1
                if len(chunk) - last_line > limit:
                    line += chunk.count("\n", 0, last_line)
                    raise TableError(self.source.name, f"the line is over {limit:,} characters.", line)
                if line == 1 and "\0" in chunk.partition("\n")[0]:
                    raise TableError(
                        self.source.name, "there is a NUL byte, so this is not a text file.", line
                    )
                line += chunk.count("\n")
                yield chunk.replace("\ufeff", "").rstrip("\x1a")


class SheetGrid:
    separator = ""

    def __init__(self, source: Source, sheet: int) -> None:
        self.source, self.sheet = source, sheet

    def blocks(self) -> Generator[Block, None, None]:
        with closing(self._rows()) as rows:
            yield Block(1, rows)

    def _rows(self) -> Rows:
        import openpyxl

        try:
            with self.source.open() as stream:
                with warnings.catch_warnings(action="ignore"):
                    book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
                if self.sheet < len(book.worksheets):
                    sheet = book.worksheets[self.sheet]
                    sheet.reset_dimensions()  # some programs write wrong ones
                    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
                        yield line, [_cell_text(value) for value in values]
        except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
            raise TableError(self.source.name, f"the Excel workbook is damaged ({error}).") from None


def _cell_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return value.isoformat() if isinstance(value, date) else str(value).replace("_x000D_", "").strip()


def candidate_grids(source: Source, limits: Limits) -> list[Grid]:
    """The ways to read this file as rows, the likeliest first."""
    source.refuse_over(limits.file_bytes)
    magic = source.head(4)
    if magic == b"PK\x03\x04":
        return [SheetGrid(source, sheet) for sheet in range(_count_sheets(source, limits))]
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
    return [DelimitedGrid(source, separator, limits) for separator in separators]


def _count_sheets(source: Source, limits: Limits) -> int:
    try:
        with source.open() as stream, zipfile.ZipFile(stream) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        raise TableError(source.name, "the Excel workbook is damaged or cut short.") from None
    if sum(member.file_size for member in members) > limits.unpacked_bytes:
        raise TableError(source.name, f"the workbook unpacks to over {size_text(limits.unpacked_bytes)}.")
    sheets = sum(bool(re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename)) for member in members)
    if not sheets:
        raise TableError(source.name, "this is a zip file but no Excel workbook; save it as .xlsx or CSV.")
    return min(sheets, _MAX_SHEETS)
