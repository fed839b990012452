"""Pearson similarity between people, and the choice of neighbours."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recommender.algorithms.arrays import compact, entries, ratio, totals, with_data
from recommender.algorithms.data import Floats, Indexes

MIN_SQUARED_DEVIATIONS = 1e-9
SIMILARITY_STEP = 2.0**-32


def round_similarities(similarities: Floats) -> Floats:
    """To multiples of 2^-32, so that similarities which are equal on paper tie."""
    return np.rint(similarities / SIMILARITY_STEP) * SIMILARITY_STEP


def pearson_from_sums(n: Floats, x: Floats, y: Floats, xx: Floats, yy: Floats, xy: Floats) -> Floats:
    """Rounded Pearson correlations from n, Σx, Σy, Σx², Σy² and Σxy over what two people both rated.

    It is 0 with fewer than two such items, or where either sum of squared deviations is under 1e-9.
    """
    count = np.maximum(n, 1)
    spread_x, spread_y = xx - x * x / count, yy - y * y / count
    defined = (n >= 2) & (spread_x >= MIN_SQUARED_DEVIATIONS) & (spread_y >= MIN_SQUARED_DEVIATIONS)
    scale = np.sqrt(np.where(defined, spread_x * spread_y, 1.0))
    return round_similarities(np.where(defined, (xy - x * y / count) / scale, 0.0))


def nearest(similarities: Floats, count: int | None = None) -> Indexes:
    """The positions of the `count` highest positive similarities, best first. Ties go to the smaller."""
    found = np.flatnonzero(similarities > 0)
    if count is not None and count < len(found):
        positive = similarities[found]
        found = found[positive >= np.partition(positive, -count)[-count]]
    return found[np.argsort(-similarities[found], kind="stable")][:count]


def weighted_means(table: sparse.csr_array, rows: Indexes, weights: Floats, size: int) -> Floats:
    """For each of `size` columns, the weighted mean over those of `rows` that have a value; else NaN."""
    positions, owners = entries(table, rows)
    columns, weights = table.indices[positions], weights[owners]
    return ratio(totals(columns, weights * table.data[positions], size), totals(columns, weights, size))


class NeighbourIndex:
    """Finds the rows of a people × columns table that correlate best with one more person."""

    def __init__(self, table: sparse.csr_array) -> None:
        # Pearson ignores a shift, so each row is stored as its distance from its highest value. Most
        # ratings then are zeros and need no storing, and rows with no spread drop out altogether.
        lengths = np.diff(table.indptr)
        highest = np.zeros(table.shape[0])
        highest[lengths > 0] = np.maximum.reduceat(table.data, table.indptr[:-1][lengths > 0])
        shifted = with_data(table, table.data - np.repeat(highest, lengths))
        self._people = np.flatnonzero(shifted.sum(axis=1) < 0)
        self._shifted = compact(shifted[self._people].T)
        self._rated = with_data(self._shifted, np.ones(self._shifted.nnz, np.float32)).copy()
        self._shifted.eliminate_zeros()

    def neighbours(
        self, columns: NDArray[Any], values: Floats, count: int | None, *, excluding: int | None
    ) -> tuple[Indexes, Floats]:
        """The nearest rows, best first, and their similarities."""
        known = columns < self._rated.shape[0]
        columns, values = columns[known], values[known]
        if len(columns) < 2 or np.ptp(values) == 0:
            return np.empty(0, np.int64), np.empty(0)
        values = values - values.max()
        lower = values < 0
        ones = np.ones(len(columns))
        shifted, rated_lower = self._shifted[columns].T, self._rated[columns[lower]].T.astype(np.float64)
        n = (self._rated[columns].T @ ones.astype(np.float32)).astype(np.float64)
        x, xx = rated_lower @ values[lower], rated_lower @ values[lower] ** 2
        y, xy = shifted @ ones, shifted @ values
        shifted.data **= 2
        yy = shifted @ ones
        rows = np.flatnonzero((n >= 2) & (xx > 0) & (yy > 0))
        if excluding is not None:
            rows = rows[self._people[rows] != excluding]
        similarities = pearson_from_sums(n[rows], x[rows], y[rows], xx[rows], yy[rows], xy[rows])
        best = nearest(similarities, count)
        return self._people[rows[best]], similarities[best]
