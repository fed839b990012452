"""Rows of delimited text with quoted cells. A damaged or overlong row costs that row alone."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator

from mealplanner.tabular.errors import TableError
from mealplanner.tabular.source import Source

_UNCLOSED = "a quotation mark is never closed"
_INSIDE_QUOTES = r'[^"]*+(?:""[^"]*+)*+'
_MOST_REREADINGS = 50  # of the whole file, which each of its unclosed quotes could cost once


class Damaged(list[str]):
    """In place of a row that cannot be read. Its one cell is the reason."""


class _TooLongError(Exception):
    pass


class QuotedRows:
    """`lines_from` gives the file's lines again, from a line's number on."""

    def __init__(
        self, source: Source, lines_from: Callable[[int], Iterator[str]], delimiter: str, limit: int
    ) -> None:
        self.source, self.lines_from, self.delimiter, self.limit = source, lines_from, delimiter, limit
        mark = re.escape(delimiter)
        cell = rf'(?: *+"{_INSIDE_QUOTES}" *|(?! *")[^{mark}\n]*+)'
        self._well_formed = re.compile(rf"{cell}(?:{mark}{cell})*+\n?").fullmatch
        self._stays_open = re.compile(_INSIDE_QUOTES).fullmatch
        self._closes = re.compile(rf'{_INSIDE_QUOTES}" *(?:{mark}|$)').match
        self._lines: Iterator[str] = iter(())
        self._again: deque[str] = deque()  # lines that an unclosed quote had swallowed
        self._taken: list[str] = []  # the lines of the row in hand
        self._ran_out = False
        self._reread_chars = 0
        self._width = 0

    def read(self, lines: Iterator[str], line: int, width: int, unit: str) -> Iterator[tuple[int, list[str]]]:
        """Each row, with its first line's number. `width` is the rows' so far, and `unit` a word for one."""
        self._lines, self._width = lines, width
        first = last = 0  # the lines of an unclosed quote, until a whole row shows where the table goes on
        for start, end, row in self._rows(line, unit):
            if first and not isinstance(row, Damaged) and len(row) != self._width:
                last = end if any(row) else last
                continue
            if first:
                yield first, _unclosed(first, last)
            first = last = start if row == [_UNCLOSED] else 0
            if not first:
                yield start, row
        if first:
            yield first, _unclosed(first, last)

    def _rows(self, line: int, unit: str) -> Iterator[tuple[int, int, list[str]]]:
        csv.field_size_limit(max(csv.field_size_limit(), self.limit + 2))
        taken, is_lost = self._taken, False
        while True:
            try:
                for row in csv.reader(self._feed(), delimiter=self.delimiter, skipinitialspace=True):
                    is_odd = len(taken) > 1 or len(row) != self._width
                    if self._ran_out or (is_odd and self._is_misquoted()):
                        break
                    if len(row) > 1 and not is_lost and any(row):
                        self._width = len(row)
                    is_lost = is_lost and len(row) != self._width
                    yield line, line + len(taken) - 1, list(map(str.strip, row))
                    line += len(taken)
                    taken.clear()
                else:
                    return
                self._again.extendleft(reversed(taken[1:]))
                self._spend(sum(map(len, taken)), line)
                length = 0
            except _TooLongError:
                if not (length := self._lines_to_end_of_row()):
                    self._spend(self.source.size, line)
                    self._lines = self.lines_from(line + 1)
                    self._again.clear()
            reason = f"the {unit} is over the limit of {self.limit:,} characters." if length else _UNCLOSED
            yield line, line + max(0, length - 1), Damaged([reason])
            line, is_lost, self._ran_out = line + max(1, length), not length, False
            taken.clear()

    def _next_line(self) -> str:
        return self._again.popleft() if self._again else next(self._lines, "")

    def _feed(self) -> Iterator[str]:
        taken, size = self._taken, 0
        while text := self._next_line():
            size = size + len(text) if taken else len(text)
            taken.append(text)
            if size - text.endswith("\n") > self.limit:
                raise _TooLongError
            yield text
        self._ran_out = bool(taken)

    def _is_misquoted(self) -> bool:
        """A quote that is left open ends at the next row's opening one, and would join the two rows."""
        text = "".join(self._taken)
        may_join = len(self._taken) > 1 or self._width > 1  # a title above the header may be anything
        return may_join and '"' in text and not self._well_formed(text)

    def _lines_to_end_of_row(self) -> int:
        """Reads past an overlong row. 0 where it is only long because a quote is left open."""
        length, is_open = len(self._taken), sum(text.count('"') for text in self._taken) % 2
        if length > 1 and not self._well_formed("".join(self._taken) + '"' * is_open):
            return 0
        while is_open:
            text = self._next_line()
            if not text or not (self._stays_open(text) or self._closes(text)):
                return 0
            length, is_open = length + 1, (is_open + text.count('"')) % 2
        return length

    def _spend(self, chars: int, line: int) -> None:
        self._reread_chars += chars
        if self._reread_chars > _MOST_REREADINGS * self.source.size:
            reason = f"too many quotation marks are left open, so nothing from line {line:,} on was read."
            raise TableError(self.source.name, reason)


def _unclosed(first: int, last: int) -> Damaged:
    lost = f", so lines {first:,} to {last:,} of the text were not read" if last > first else ""
    return Damaged([f"{_UNCLOSED}{lost}."])
