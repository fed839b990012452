"""Neighbours as sortable keys, so that one partition picks the most similar and breaks their ties."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recommender.algorithms.arrays import ratio
from recommender.algorithms.data import Floats, Indexes
from recommender.algorithms.similarity import SIMILARITY_STEP

# Rows of the ratings, and for each the keys of its user's neighbours once it is held out. 0 is nobody.
Neighbourhoods = Iterator[tuple[Indexes, Indexes]]

_DENSE_CELLS = 4_000_000
_USER_BITS = 30
_LAST_USER = (1 << _USER_BITS) - 1


def keys_of(similarities: Floats, users: NDArray[Any]) -> Indexes:
    """Larger for a higher similarity, then for a smaller user. 0 unless the similarity is positive."""
    steps = (similarities / SIMILARITY_STEP).astype(np.int64)
    return np.asarray(((steps << _USER_BITS) | (_LAST_USER - users)) * (steps > 0))


def similarities_of(keys: Indexes) -> Floats:
    return (keys >> _USER_BITS) * SIMILARITY_STEP


def by_row(values: NDArray[Any], rows: Indexes, row_count: int) -> NDArray[Any]:
    """Values that are sorted by row, as a table filled up with zeros."""
    counts = np.diff(rows.searchsorted(np.arange(row_count + 1)))
    table = np.zeros((row_count, counts.max()), dtype=values.dtype)
    table[np.arange(table.shape[1]) < counts[:, None]] = values
    return table


def best(keys: Indexes, count: int) -> Indexes:
    """The `count` largest keys of each row, in no order."""
    return keys if keys.shape[1] <= count else np.partition(keys, -count, axis=1)[:, -count:]


class Cells:
    """Reads many scattered cells of a users × columns table."""

    def __init__(self, table: sparse.csr_array) -> None:
        table = table.sorted_indices()
        users = np.repeat(np.arange(table.shape[0]), np.diff(table.indptr))
        self._width = table.shape[1]
        # The sentinel gives every search a place to land.
        self._cells = np.append(users * self._width + table.indices, np.iinfo(np.int64).max)
        self._values = np.append(table.data, 0.0)
        self._dense = table.toarray().ravel() if table.shape[0] * self._width <= _DENSE_CELLS else None

    def at(self, users: Indexes, columns: NDArray[Any]) -> Floats:
        """0 where the table has no value. For a user beyond the table it may be anything."""
        wanted = users * self._width + columns
        if self._dense is not None:
            return np.asarray(self._dense.take(wanted, mode="clip"))
        places = self._cells.searchsorted(wanted)
        return np.asarray(self._values[places] * (self._cells[places] == wanted))

    def weighted_means(self, neighbours: Indexes, columns: NDArray[Any]) -> Floats:
        """For each row of keys, the similarity-weighted mean of the neighbours who have its column."""
        values = self.at(_LAST_USER - (neighbours & _LAST_USER), columns[:, None])
        weights = similarities_of(neighbours) * (values > 0)
        # Sorted, so that the last bit of a sum does not depend on the order in which neighbours were found.
        return ratio(np.sort(weights * values, axis=1).sum(axis=1), weights.sum(axis=1))


def varied_rows(table: sparse.csr_array) -> Indexes:
    """The users whose values differ. Nobody else can have a neighbour, or be one."""
    filled = np.flatnonzero(np.diff(table.indptr))
    least, most = row_ranges(table[filled])
    return np.asarray(filled[least < most])


def row_ranges(table: sparse.csr_array) -> tuple[Floats, Floats]:
    """The least and the greatest value of each row. No row may be empty."""
    starts = table.indptr[:-1]
    return np.minimum.reduceat(table.data, starts), np.maximum.reduceat(table.data, starts)
