"""Numbering the ids in a file."""

from collections.abc import Callable, Sequence

import numpy as np

from evaluation.online.logs import Ints
from mealplanner.tabular import clean_id

EMPTY = -1


class Codes(dict[str, int]):
    """A number for each name, by any of its spellings. Only a new spelling is cleaned."""

    def __init__(self, clean: Callable[[str], str] = clean_id) -> None:
        self.names: dict[str, int] = {}
        self._clean = clean

    def __missing__(self, text: str) -> int:
        name = self._clean(text.strip())
        self[text] = code = self.names.setdefault(name, len(self.names)) if name else EMPTY
        return code

    def of(self, cells: Sequence[str]) -> Ints:
        return np.fromiter(map(self.__getitem__, cells), np.int32, len(cells))

    def of_joined(self, text: str) -> Ints:
        """The codes of the ids between bars."""
        return self.of(text.split("|"))
