"""Neighbours by recipe ratings, for each held-out rating. One user at a time, so memory stays linear."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from evaluation.offline.exact.neighbours import Neighbourhoods, best, keys_of, varied_rows
from recommender.algorithms.arrays import entries
from recommender.algorithms.data import Indexes, Mask
from recommender.algorithms.similarity import pearson_from_sums


class _Similarities(NamedTuple):
    """One user's similarities as keys. Holding out a rating changes only those to that recipe's raters."""

    rows: Indexes  # the user's ratings that are to be held out
    whole: Indexes  # to each other user, with nothing held out
    held_out: Indexes  # for each change: which of `rows`,
    others: Indexes  # which other user,
    changed: Indexes  # and the similarity then


def fixed_neighbourhoods(ratings: sparse.csr_array, count: int, wanted: Mask) -> Neighbourhoods:
    """The `count` most similar users."""
    for rows, whole, held_out, others, changed in _similarities(ratings, wanted):
        lowest, highest = whole.copy(), whole.copy()
        np.minimum.at(lowest, others, changed)
        np.maximum.at(highest, others, changed)
        # Whoever at their best is below `count` others at their worst is never a neighbour.
        bar = np.sort(lowest)[-count] if count < len(lowest) else 0
        contenders = highest >= max(bar, 1)
        keys = np.tile(whole[contenders], (len(rows), 1))
        kept = np.flatnonzero(contenders[others])
        keys[held_out[kept], (np.cumsum(contenders) - 1)[others[kept]]] = changed[kept]
        yield rows, best(keys, count)


def per_item_neighbourhoods(ratings: sparse.csr_array, count: int, wanted: Mask) -> Neighbourhoods:
    """The `count` most similar among those who rated the held-out recipe."""
    for rows, _, held_out, _, changed in _similarities(ratings, wanted):
        raters = np.bincount(held_out, minlength=len(rows))
        keys = np.zeros((len(rows), raters.max()), dtype=np.int64)
        keys[np.arange(keys.shape[1]) < raters[:, None]] = changed
        yield rows, best(keys, count)


def _similarities(ratings: sparse.csr_array, wanted: Mask) -> Iterator[_Similarities]:
    people = varied_rows(ratings)
    by_recipe = sparse.csr_array(ratings[people].T)
    raters = by_recipe.indices.astype(np.int64)
    for me, user in enumerate(people):
        first, end = ratings.indptr[user : user + 2]
        chosen = wanted[first:end]
        if end - first < 3 or not chosen.any():
            continue
        positions, held_out = entries(by_recipe, ratings.indices[first:end])
        others, x, y = raters[positions], ratings.data[first:end][held_out], by_recipe.data[positions]
        terms = (x, y, x * x, y * y, x * y)
        n = np.bincount(others, minlength=len(people)).astype(np.float64)
        n[me] = 0
        sums = [np.bincount(others, term, len(people)) for term in terms]
        shared = np.flatnonzero(n >= 2)
        whole = keys_of(pearson_from_sums(n[shared], *(total[shared] for total in sums)), people[shared])

        kept = np.flatnonzero((n >= 2)[others] & chosen[held_out])
        others = others[kept]
        without = (total[others] - term[kept] for total, term in zip(sums, terms, strict=True))
        changed = keys_of(pearson_from_sums(n[others] - 1, *without), people[others])
        yield _Similarities(
            first + np.flatnonzero(chosen),
            whole,
            (np.cumsum(chosen) - 1)[held_out[kept]],
            (np.cumsum(n >= 2) - 1)[others],
            changed,
        )
