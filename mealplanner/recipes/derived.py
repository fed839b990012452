"""Indexes over recipe columns that the catalogue does not hold, kept in step with it cheaply."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, TypeVar

import numpy as np

from mealplanner.recipes.catalogue import Catalogue
from mealplanner.recipes.models import CatalogueState, Recipe
from recommender.algorithms.data import Indexes

Part = TypeVar("Part")
Rows = list[tuple[Any, ...]]

_ROWS_IN_A_PART = 40_000
_EVERY_INDEX: list["Derived[Any]"] = []


def build_indexes(catalogue: Catalogue) -> None:
    """Otherwise each is built when it is first used, which takes seconds for a very large catalogue."""
    for index in _EVERY_INDEX:
        index.parts(catalogue)


@dataclass(frozen=True)
class _Run(Generic[Part]):
    """The recipes that were written after revision `since`, as they were when the run was read."""

    since: int
    parts: list[tuple[Indexes, Part]]  # with the id of each row

    def __len__(self) -> int:
        return sum(len(ids) for ids, _ in self.parts)


class Derived(Generic[Part]):
    """Turns rows of `fields` into parts with `build`. A write adds a small run that overrides the older
    ones, and runs of a like size are read again as one, so there are never many."""

    def __init__(self, fields: tuple[str, ...], build: Callable[[Rows], Part]) -> None:
        self._fields, self._build = fields, build
        self._runs: list[_Run[Part]] = []
        self._epoch: object = None
        self._revision = -1
        self._lock = threading.Lock()
        _EVERY_INDEX.append(self)

    def parts(self, catalogue: Catalogue) -> list[tuple[Indexes, Part]]:
        """Each part with its rows' positions in the catalogue: -1 for a row that is out of date."""
        if self not in catalogue.cache:
            with self._lock:
                if self not in catalogue.cache:
                    self._catch_up()
                    catalogue.cache[self] = self._placed(catalogue)
        placed: list[tuple[Indexes, Part]] = catalogue.cache[self]
        return placed

    def _catch_up(self) -> None:
        revision, epoch = CatalogueState.objects.values_list("revision", "epoch").first() or (0, None)
        continues = epoch == self._epoch and self._revision < revision
        runs, since = (list(self._runs), self._revision) if continues else ([], -1)
        size = Recipe.objects.filter(revision__gt=since).count() if runs else 0
        while runs and len(runs[-1]) <= 2 * size:
            since, size = runs[-1].since, size + len(runs.pop())
        rows = Recipe.objects.filter(revision__gt=since).values_list("id", *self._fields).iterator(5000)
        parts = []
        while batch := list(islice(rows, _ROWS_IN_A_PART)):
            ids = np.array([row[0] for row in batch], dtype=np.int64)
            parts.append((ids, self._build([row[1:] for row in batch])))
        self._runs, self._epoch, self._revision = [*runs, _Run(since, parts)], epoch, revision

    def _placed(self, catalogue: Catalogue) -> list[tuple[Indexes, Part]]:
        if not len(catalogue):
            return []
        placed = []
        taken = np.zeros(len(catalogue), dtype=bool)
        for ids, part in reversed([part for run in self._runs for part in run.parts]):
            positions = np.minimum(np.searchsorted(catalogue.ids, ids), len(catalogue) - 1)
            current = (catalogue.ids[positions] == ids) & ~taken[positions]
            taken[positions[current]] = True
            placed.append((np.where(current, positions, -1), part))
        return placed
