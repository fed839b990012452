"""The items of a JSON list, or the values of a JSON Lines file, one at a time."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from mealplanner.recipes.formats.limits import MAX_JSON_VALUES

_CHUNK_CHARS = 256 * 1024
_LOOKAHEAD_CHARS = 1024
_BETWEEN = re.compile(r"(?:[\s,\ufeff\x1a]+|```\w*|//.*)*+")
_OPENING = re.compile(r'\{\s*(?:"@\w+": ?"[^"\n]{1,40}"|"[^"\n]{1,40}")')
_DECODER = json.JSONDecoder(strict=False)  # web pages leave raw line ends in strings
# One emoji would double the memory of the whole buffer, so each is held as an escape, in a spelling that
# no program writes, by which it still counts as one character.
_EMOJI = re.compile("[\U00010000-\U0010ffff]")
_ESCAPED_EMOJI = re.compile(r"\\uD[0-9A-F]{3}\\ud[0-9a-f]{3}")


class _TooLargeError(ValueError):
    pass


def _escaped(emoji: re.Match[str]) -> str:
    digits = emoji[0].encode("utf-16-be").hex()
    return f"\\u{digits[:4].upper()}\\u{digits[4:]}"


@dataclass(frozen=True)
class Item:
    line: int
    value: Any = None
    error: str = ""
    after_error: bool = False  # it may be a fragment of the broken item


class _Buffer:
    def __init__(self, stream: IO[str]) -> None:
        self.stream, self.text, self.at, self.line = stream, "", 0, 1

    def read_more(self, most: int = 0) -> bool:
        """Half as much again as is in hand, up to `most` in all."""
        in_hand, pieces = len(self.text) - self.at, []
        for _ in range(1 + max(0, min(in_hand // 2, most - in_hand)) // _CHUNK_CHARS):
            piece = self.stream.read(_CHUNK_CHARS)
            pieces.append(piece if piece.isascii() else _EMOJI.sub(_escaped, piece))
        kept = max(0, self.at - _LOOKAHEAD_CHARS)  # the indentation before an item helps to find the next
        self.text, self.at = "".join([self.text[kept:], *pieces]), self.at - kept
        return any(pieces)

    def move_to(self, position: int) -> None:
        self.line += self.text.count("\n", self.at, position)
        self.at = position

    def next_character(self) -> str:
        while True:
            gap = _BETWEEN.match(self.text, self.at)
            self.move_to(gap.end() if gap else self.at)
            if len(self.text) - self.at > _LOOKAHEAD_CHARS or not self.read_more():
                return self.text[self.at : self.at + 1]

    def skip_to_next_item(self) -> bool:
        """After a syntax error: the next object that opens as the broken one did."""
        before = self.text[max(0, self.at - 80) : self.at]
        indentation = re.search(r"(?:^|\n)([ \t]*)\Z", before)
        opening = _OPENING.match(self.text, self.at)
        if indentation:
            start = re.compile(rf"(?<=\n){indentation[1]}\{{")
        elif opening:
            start = re.compile(re.escape(opening[0]))
        else:
            return False
        self.move_to(self.at + 1)
        while not (found := start.search(self.text, self.at)):
            self.move_to(max(self.at, len(self.text) - _LOOKAHEAD_CHARS))
            if not self.read_more():
                return False
        self.move_to(self.text.index("{", found.start()))
        return True


def json_items(stream: IO[str], max_chars: int) -> Iterator[Item]:
    buffer = _Buffer(stream)
    in_list = after_error = False
    while character := buffer.next_character():
        if character == ("]" if in_list else "["):
            in_list = not in_list
            buffer.move_to(buffer.at + 1)
            continue
        try:
            value, end = _decode(buffer, max_chars)
        except (json.JSONDecodeError, _TooLargeError) as error:
            yield Item(buffer.line, error=_reason(error, buffer))
            after_error = True
            if not buffer.skip_to_next_item():
                return
        except (RecursionError, ValueError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
            yield Item(buffer.line, error=f"the JSON cannot be read from here on: {cause}.")
            return
        else:
            yield Item(buffer.line, value, after_error=after_error)
            buffer.move_to(end)
    if in_list and not after_error:
        yield Item(buffer.line, error="the JSON list is cut short, so recipes may be missing.")


def _reason(error: json.JSONDecodeError | _TooLargeError, buffer: _Buffer) -> str:
    if isinstance(error, _TooLargeError):
        return str(error)
    line = buffer.line + buffer.text.count("\n", buffer.at, error.pos)
    cause = "it is cut short" if _ran_out(error) else error.msg.removesuffix(" at").lower()
    return f"the JSON is broken at line {line}: {cause}."


def _decode(buffer: _Buffer, max_chars: int) -> tuple[Any, int]:
    while True:
        try:
            value, end = _DECODER.raw_decode(buffer.text, buffer.at)
        except json.JSONDecodeError as error:
            if not _ran_out(error):
                raise
        else:
            _refuse_if_too_large(buffer.text, buffer.at, end, max_chars)
            return value, end
        _refuse_if_too_large(buffer.text, buffer.at, len(buffer.text), max_chars)
        if not buffer.read_more(max_chars):
            return _DECODER.raw_decode(buffer.text, buffer.at)  # raises, at the present positions


def _refuse_if_too_large(text: str, start: int, end: int, max_chars: int) -> None:
    size = end - start
    if size > max_chars and size - 11 * sum(1 for _ in _ESCAPED_EMOJI.finditer(text, start, end)) > max_chars:
        raise _TooLargeError(f"this JSON item is over {max_chars:,} characters.")
    if size > MAX_JSON_VALUES and sum(text.count(mark, start, end) for mark in ",[{") > MAX_JSON_VALUES:
        raise _TooLargeError(f"this JSON item has over {MAX_JSON_VALUES:,} values.")


def _ran_out(error: json.JSONDecodeError) -> bool:
    return error.msg.startswith("Unterminated") or (
        len(error.doc) - error.pos < 12 and not re.search(r"[\]}]", error.doc[error.pos :])
    )
