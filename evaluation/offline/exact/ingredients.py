"""Ingredient scores with one rating held out, and the neighbours that those scores then give."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from evaluation.offline.exact.neighbours import (
    Cells,
    Neighbourhoods,
    best,
    by_row,
    keys_of,
    similarities_of,
    varied_rows,
)
from recommender.algorithms.arrays import entries, ratio, totals, with_data
from recommender.algorithms.data import Floats, Indexes, Mask
from recommender.algorithms.hybrid import ingredient_table
from recommender.algorithms.similarity import pearson_from_sums

# A tile of ratings × other users fits the processor's cache; a block of other users' scores fits 32 MB.
_TILE_RATINGS, _TILE_USERS = 256, 128
_BLOCK_CELLS = 4_000_000
_KEYS_AT_ONCE = 500_000


class HeldOutIngredients:
    """For each rating and each ingredient of its recipe, the user's score with and without that rating."""

    def __init__(self, ratings: sparse.csr_array, features: sparse.csr_array) -> None:
        self.table = ingredient_table(ratings, features)
        self.users = np.repeat(np.arange(ratings.shape[0]), np.diff(ratings.indptr))
        self.pairs = sparse.csr_array(features[ratings.indices])  # ratings × ingredients
        self.rows = np.repeat(np.arange(ratings.nnz), np.diff(self.pairs.indptr))
        _, cells = np.unique(
            self.users[self.rows] * features.shape[1] + self.pairs.indices, return_inverse=True
        )
        values = ratings.data[self.rows]
        sums, counts = np.bincount(cells, values)[cells], np.bincount(cells)[cells]
        self.with_rating = sums / counts
        self.without_rating = ratio(sums - values, counts - 1)  # NaN where no other rating scores it

    @property
    def need_neighbours(self) -> Mask:
        """The ratings whose recipe has an ingredient that the user is left with no score for."""
        return totals(self.rows, np.isnan(self.without_rating), len(self.users)) > 0

    def predictions(self, neighbourhoods: Neighbourhoods | None = None) -> Floats:
        """The mean over each recipe's scored ingredients, after neighbours have filled what they can."""
        scores, cells = self.without_rating.copy(), Cells(self.table)
        for rows, neighbours in neighbourhoods or ():
            positions, owners = entries(self.pairs, rows)
            missing = np.isnan(scores[positions])
            positions = positions[missing]
            scores[positions] = cells.weighted_means(
                neighbours[owners[missing]], self.pairs.indices[positions]
            )
        count = len(self.users)
        return ratio(
            totals(self.rows, np.nan_to_num(scores), count), totals(self.rows, ~np.isnan(scores), count)
        )


class _Tile(NamedTuple):
    """Sparse rows of 1, x and x²: first some users' scores, then what each held-out rating changes."""

    rows: slice
    users: Indexes
    user_of_row: Indexes
    powers: list[sparse.csr_array]

    def sums(self, power: int, theirs: Floats) -> Floats:
        product: Floats = self.powers[power] @ theirs
        changes = product[len(self.users) :]
        changes += product[self.user_of_row]
        return changes


def ingredient_neighbourhoods(
    held_out: HeldOutIngredients, count: int, advance: Callable[[float], None]
) -> Neighbourhoods:
    """The `count` most similar users by ingredient scores. Six thin products correct the six sums."""
    table, people = held_out.table, varied_rows(held_out.table)
    wanted = np.flatnonzero(held_out.need_neighbours & np.isin(held_out.users, people))
    if not len(wanted):
        return
    # Pearson ignores a shift, and centred scores lose fewer digits in the sums.
    sizes = np.diff(table.indptr)
    centres = ratio(table.sum(axis=1), sizes, 0.0)
    centred = table.data - np.repeat(centres, sizes)
    scores = [with_data(table, centred**power) for power in range(3)]
    changes = _changes(held_out, centres)

    count = min(count, len(people))
    chunk = max(_TILE_RATINGS, _KEYS_AT_ONCE // count)
    block = int(np.clip(_BLOCK_CELLS // table.shape[1], 16, _TILE_USERS))
    for first in range(0, len(wanted), chunk):
        rows = wanted[first : first + chunk]
        tiles = [
            _tile(rows, at, held_out.users, scores, changes) for at in range(0, len(rows), _TILE_RATINGS)
        ]
        nearest = np.zeros((len(rows), count), dtype=np.int64)
        for start in range(0, len(people), block):
            advance((first + len(rows) * start / len(people)) / len(wanted))
            others = people[start : start + block]
            has, y, yy = (power[others].T.toarray(order="C") for power in scores)
            for tile in tiles:
                _improve(nearest[tile.rows], tile, others, has, y, yy)
        yield rows, nearest


def _improve(nearest: Indexes, tile: _Tile, others: Indexes, has: Floats, y: Floats, yy: Floats) -> None:
    """Put into `nearest` those of `others` who are more similar than someone in it."""
    sums = [tile.sums(*factors) for factors in ((0, has), (1, has), (0, y), (2, has), (0, yy), (1, y))]
    n, sum_x, sum_y, sum_xx, sum_yy, sum_xy = sums
    # r > bar, without a division or a root and with room for rounding. Only what passes is worked out.
    bar = np.maximum(similarities_of(nearest.min(axis=1, keepdims=True)) - 1e-6, 0)
    together = n * sum_xy - sum_x * sum_y
    spreads = (n * sum_xx - sum_x**2) * (n * sum_yy - sum_y**2)
    passing = np.flatnonzero(together * np.abs(together) > bar**2 * np.abs(spreads))
    rows, columns = np.divmod(passing, len(others))
    keys = keys_of(pearson_from_sums(*(total.ravel()[passing] for total in sums)), others[columns])
    keys[others[columns] == tile.users[tile.user_of_row[rows]]] = 0
    nearest[:] = best(np.hstack([nearest, by_row(keys, rows, len(nearest))]), nearest.shape[1])


def _changes(held_out: HeldOutIngredients, centres: Floats) -> list[sparse.csr_array]:
    """Ratings × ingredients: how 1, x and x² change when the rating is held out."""
    centre = centres[held_out.users[held_out.rows]]
    before, after = held_out.with_rating - centre, held_out.without_rating - centre
    changes = []
    for power in range(3):
        change = with_data(
            held_out.pairs, np.where(np.isnan(after), 0.0, after**power) - before**power
        ).copy()
        change.eliminate_zeros()
        changes.append(change)
    return changes


def _tile(
    rows: Indexes, start: int, users: Indexes, scores: list[sparse.csr_array], changes: list[sparse.csr_array]
) -> _Tile:
    part = slice(start, start + _TILE_RATINGS)
    own_users, user_of_row = np.unique(users[rows[part]], return_inverse=True)
    powers = [
        sparse.vstack([score[own_users], change[rows[part]]], format="csr")
        for score, change in zip(scores, changes, strict=True)
    ]
    return _Tile(part, own_users, user_of_row, powers)
