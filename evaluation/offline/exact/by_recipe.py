"""Neighbours by recipe ratings, for each held-out rating."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from evaluation.offline.exact.neighbours import Neighbourhoods, best, by_row, keys_of, row_ranges, varied_rows
from recommender.algorithms.arrays import entries, with_data
from recommender.algorithms.data import Floats, Indexes, Mask
from recommender.algorithms.similarity import pearson_from_sums

_PAIRS_AT_ONCE = 50_000
_DENSE_FROM = 0.1
_MARGIN = 1e-6  # far above rounding error, so that a bound is never wrong


def fixed_neighbourhoods(ratings: sparse.csr_array, count: int, wanted: Mask) -> Neighbourhoods:
    """The `count` most similar users, for the users who have a `wanted` rating."""
    for user in _users(ratings, wanted):
        # Whoever at their best is below `count` others at their worst is never a neighbour.
        contending = user.highest > max(_bar(user.lowest[None], count)[0], 0)
        changed = np.flatnonzero(contending[user.raters])
        keys = np.tile(user.keys(np.flatnonzero(contending)), (len(user.rows), 1))
        columns = (np.cumsum(contending) - 1)[user.raters[changed]]
        keys[user.held_out[changed], columns] = user.keys_without(changed)
        yield user.rows, best(keys, count)


def per_item_neighbourhoods(ratings: sparse.csr_array, count: int, wanted: Mask) -> Neighbourhoods:
    """The `count` most similar among those who rated the held-out recipe."""
    for user in _users(ratings, wanted):
        bars = np.maximum(_bar(by_row(user.lowest[user.raters], user.held_out, len(user.rows)), count), 0)
        contending = np.flatnonzero(user.highest[user.raters] > bars[user.held_out])
        keys = by_row(user.keys_without(contending), user.held_out[contending], len(user.rows))
        yield user.rows, best(keys, count)


@dataclass(frozen=True, eq=False)
class _User:
    """One user beside everyone who can be a neighbour.

    An entry is another person's rating of one of the user's recipes: holding that recipe out changes the
    similarity to its raters only. The bounds spare most entries from being worked out.
    """

    rows: Indexes  # of the user's ratings,
    x: Floats  # and their values
    people: Indexes  # for each of the others: who they are,
    sums: list[Floats]  # the six sums,
    lowest: Floats  # and bounds on the similarity, whatever is held out
    highest: Floats
    held_out: Indexes  # for each entry: which of `rows`,
    raters: Indexes  # which of the others,
    y: Floats  # and their rating

    def keys(self, others: Indexes) -> Indexes:
        return keys_of(pearson_from_sums(*(total[others] for total in self.sums)), self.people[others])

    def keys_without(self, chosen: Indexes) -> Indexes:
        others, x, y = self.raters[chosen], self.x[self.held_out[chosen]], self.y[chosen]
        terms: tuple[float | Floats, ...] = (1, x, y, x * x, y * y, x * y)
        without = (total[others] - term for total, term in zip(self.sums, terms, strict=True))
        return keys_of(pearson_from_sums(*without), self.people[others])


def _users(ratings: sparse.csr_array, wanted: Mask) -> Iterator[_User]:
    people = varied_rows(ratings)
    table = ratings[people]
    by_recipe = sparse.csr_array(table.T)
    raters, (least, most) = by_recipe.indices.astype(np.int64), row_ranges(table)
    for first, sums in pair_sums(table):
        near = np.nonzero(sums[0] >= 2)
        own_range, their_range = ((least[who], most[who]) for who in (first + near[0], near[1]))
        lowest, highest = np.zeros((2, *sums[0].shape))
        lowest[near], highest[near] = _bounds([total[near] for total in sums], own_range, their_range)
        for at, user in enumerate(people[first : first + len(lowest)]):
            rows = np.arange(ratings.indptr[user], ratings.indptr[user + 1])
            if len(rows) > 2 and wanted[rows].any():
                positions, held_out = entries(by_recipe, ratings.indices[rows])
                others = (people, [total[at] for total in sums], lowest[at], highest[at])
                yield _User(
                    rows, ratings.data[rows], *others, held_out, raters[positions], by_recipe.data[positions]
                )


def pair_sums(table: sparse.csr_array) -> Iterator[tuple[int, list[Floats]]]:
    """n, Σx, Σy, Σx², Σy² and Σxy between everyone and a block of users, so that memory stays linear."""
    users, items = table.shape
    dense = table.nnz > _DENSE_FROM * users * items
    mine: list[Any] = [with_data(table, table.data**power) for power in range(3)]
    mine = [power.toarray() for power in mine] if dense else mine
    theirs = [power.T if dense else power.T.tocsr() for power in mine]
    step = max(_PAIRS_AT_ONCE // max(users, 1), 16)
    for first in range(0, users, step):
        block = [power[first : first + step] for power in mine]
        products = [block[x] @ theirs[y] for x, y in ((0, 0), (1, 0), (0, 1), (2, 0), (0, 2), (1, 1))]
        sums = products if dense else [product.toarray() for product in products]
        np.fill_diagonal(sums[0][:, first:], 0)  # nobody is their own neighbour
        yield first, sums


def _bounds(
    sums: list[Floats], x_range: tuple[Floats, Floats], y_range: tuple[Floats, Floats]
) -> tuple[Floats, Floats]:
    """How low and how high a positive correlation can go when any one point is removed, or none.

    Removing a point at (dx, dy) from the means takes n/(n − 1) times dx², dy² and dx·dy from the sums of
    deviations, and the ranges of the two people's ratings limit dx and dy.
    """
    n, x, y, xx, yy, xy = sums
    mean_x, mean_y, factor = x / n, y / n, n / (n - 1)
    spread_x, spread_y, together = xx - x * mean_x, yy - y * mean_y, xy - x * mean_y
    below_x, above_x = mean_x - x_range[0], x_range[1] - mean_x
    below_y, above_y = mean_y - y_range[0], y_range[1] - mean_y
    least_x = spread_x - factor * np.maximum(below_x, above_x) ** 2
    least_y = spread_y - factor * np.maximum(below_y, above_y) ** 2
    least = together - factor * np.maximum(above_x * above_y, below_x * below_y)
    most = together + factor * np.maximum(above_x * below_y, below_x * above_y)
    bounded = np.minimum(least_x, least_y) > 1e-3
    with np.errstate(divide="ignore", invalid="ignore"):
        lowest = np.where(bounded, least / np.sqrt(spread_x * spread_y) - _MARGIN, 0.0)
        highest = np.where(bounded, most / np.sqrt(least_x * least_y) + _MARGIN, np.inf)
    # Without spread over what two people share, there is none over any part of it.
    return lowest, np.where(np.minimum(spread_x, spread_y) > 0, highest, 0.0)


def _bar(lowest: Floats, count: int) -> Floats:
    """The `count`-th largest of each row, or 0."""
    return np.sort(lowest, axis=1)[:, -count] if count <= lowest.shape[1] else np.zeros(len(lowest))
