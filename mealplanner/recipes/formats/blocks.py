"""A long file of many recipes, one recipe's text at a time, so that its size costs no memory."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import IO, NamedTuple

from mealplanner.recipes.formats.limits import MAX_BLOCK_CHARS, MAX_BLOCK_LINES
from mealplanner.recipes.formats.results import Failure, RecipeFile, Result

_CHUNK_CHARS = 256 * 1024
_LONGEST_START_CHARS = 1024


class Block(NamedTuple):
    line: int
    text: str

    @property
    def position(self) -> str:
        return f"line {self.line}"

    def rows(self) -> list[str]:
        """For formats with fixed columns."""
        rows = self.text.removesuffix("\n").split("\n")
        if len(rows) > MAX_BLOCK_LINES:
            raise ValueError(f"the recipe runs on for over {MAX_BLOCK_LINES:,} lines.")
        return [row.replace("\xa0", " ").expandtabs().rstrip() for row in rows]


def read_blocks(
    file: RecipeFile,
    stream: IO[str],
    start: re.Pattern[str],
    read: Callable[[Block], Iterable[Result]],
    most_chars: int = MAX_BLOCK_CHARS,
) -> Iterator[Result]:
    """`read` gets what comes before the first `start`, and then each stretch from one to the next."""
    line, lines, size = 1, 0, 0
    held: list[str] = []
    with stream:
        for piece, is_last in _pieces(stream, start):
            lines, size = lines + piece.count("\n"), size + len(piece)
            if size <= most_chars:
                held.append(piece)
            if not is_last:
                continue
            if size > most_chars:
                reason = f"one recipe runs on for over {most_chars:,} characters."
                yield Failure(file.name, f"line {line}", reason)
            elif size:
                yield from read(Block(line, "".join(held)))
            line, lines, size, held = line + lines, 0, 0, []


def _pieces(stream: IO[str], start: re.Pattern[str]) -> Iterator[tuple[str, bool]]:
    """The text in order, each piece with whether it ends a block."""
    text, given, searched = "", 0, 0
    while True:
        more = stream.read(_CHUNK_CHARS)
        text += more
        # A start near the end may be incomplete, so it waits for the next chunk.
        sure = max(given, len(text) - _LONGEST_START_CHARS) if more else len(text)
        for found in start.finditer(text, searched):
            if found.start() >= sure:
                break
            yield text[given : found.start()], True
            given, searched = found.span()
        yield text[given:sure], not more
        if not more:
            return
        dropped = max(0, sure - 1)  # the character before tells whether a line starts
        text, given, searched = text[dropped:], sure - dropped, max(searched, sure) - dropped
