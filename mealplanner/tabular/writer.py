"""CSV whose cells a spreadsheet cannot take for formulas."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, islice
from typing import IO

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?")
_ROWS_PER_PIECE = 1000


def safe_cell(value: object) -> str:
    """None and NaN are empty, times are ISO 8601, and text that could start a formula gets an apostrophe."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    text = value.isoformat() if isinstance(value, date) else str(value)
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def csv_lines(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """The file in pieces of whole lines, as a streaming response wants it."""
    remaining = chain([header], rows)
    while batch := list(islice(remaining, _ROWS_PER_PIECE)):
        piece = io.StringIO()
        csv.writer(piece).writerows(map(safe_cell, row) for row in batch)
        yield piece.getvalue()


def write_csv(stream: IO[str], header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Open the stream with `newline=""`."""
    stream.writelines(csv_lines(header, rows))
