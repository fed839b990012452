"""Numbering the ids in a file. A million lists hold ten million, too many to make a Python string of each."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from evaluation.online.logs import Ints
from mealplanner.tabular import clean_id

EMPTY = -1

_SLOT_BITS = 20
_MOST_WORDS = 5  # of 8 bytes: a UUID fits
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_BAR = ord("|")


class Codes(dict[str, int]):
    """A number for each name, by any of its spellings. Only a new spelling is cleaned."""

    def __init__(self, clean: Callable[[str], str] = clean_id) -> None:
        self.names: dict[str, int] = {}
        self._clean = clean
        self._tables: dict[int, NDArray[np.uint64]] = {}

    def __missing__(self, text: str) -> int:
        name = self._clean(text.strip())
        self[text] = code = self.names.setdefault(name, len(self.names)) if name else EMPTY
        return code

    def of(self, cells: Sequence[str]) -> Ints:
        joined = "|".join(cells)
        return self.of_joined(joined) if joined.count("|") == len(cells) - 1 else self._one_by_one(cells)

    def _one_by_one(self, cells: Sequence[str]) -> Ints:
        return np.fromiter(map(self.__getitem__, cells), np.int32, len(cells))

    def of_joined(self, text: str) -> Ints:
        """The codes of the ids between bars.

        Each id's bytes are looked up, all at once, in a table with one id a slot. Only those that it does not
        hold go through the dictionary, and then take their slot.
        """
        content = text.encode(errors="replace") + b"|" + bytes(8 * _MOST_WORDS)
        ends = np.flatnonzero(np.frombuffer(content, np.uint8) == _BAR)
        starts = np.concatenate([[0], ends[:-1] + 1])
        lengths = ends - starts
        width = -(-int(lengths.max()) // 8)
        if not 0 < width <= _MOST_WORDS:
            return self._one_by_one(text.split("|"))
        from_each_byte = np.ndarray((len(content) - 7,), "<u8", content, strides=(1,))
        words = [
            from_each_byte[starts + 8 * at] & _LOW_BYTES.take(lengths - 8 * at, mode="clip")
            for at in range(width)
        ]
        hashes = words[0] * _SPREAD
        for word in words[1:]:
            hashes = (hashes ^ word) * _SPREAD
        slots = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        if width not in self._tables:
            self._tables[width] = np.zeros((1 << _SLOT_BITS, width + 1), np.uint64)
        # A slot holds the words, then the code plus 1, so an unused one reads as the empty id.
        table = self._tables[width]
        held = table.take(slots, axis=0)
        codes: Ints = held[:, width].astype(np.int32) - 1
        missed = np.flatnonzero(np.logical_or.reduce([held[:, at] != word for at, word in enumerate(words)]))
        if len(missed):
            spans = zip(starts[missed].tolist(), ends[missed].tolist(), strict=True)
            codes[missed] = [self[content[start:end].decode()] for start, end in spans]
            columns = [*(word[missed] for word in words), (codes[missed] + 1).astype(np.uint64)]
            table[slots[missed]] = np.stack(columns, axis=1)
        return codes
