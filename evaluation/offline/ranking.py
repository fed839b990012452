"""Turning scores into lists. Ties are broken by a seeded random order, never in the target's favour."""

import zlib

import numpy as np
from numpy.typing import NDArray

from evaluation.offline.outcome import PADDING
from recommender.algorithms.arrays import round_predictions
from recommender.algorithms.data import Floats, Indexes, Interactions

_TIE_STREAM = 1
_ORDERS = 1 << 16


class TieBreaker:
    """A random order of the catalogue for each query, which depends on nothing but the seed and the query."""

    def __init__(self, item_count: int, seed: int) -> None:
        self._item_count = item_count
        # Windows into one pool of random numbers cost nothing, where a shuffle would outweigh the ranking.
        self._pool = np.random.default_rng([seed, _TIE_STREAM]).random(item_count + _ORDERS)

    def order(self, *query: float) -> Floats:
        start = zlib.crc32(np.array(query, dtype="<f8").tobytes()) % _ORDERS
        return self._pool[start : start + self._item_count]


def top(scores: Floats, luck: Floats, length: int) -> Indexes:
    """The best `length` items in order. An item whose score is -inf is never listed."""
    chosen = np.flatnonzero(scores > -np.inf)
    if len(chosen) > length:
        # Not `partition`, which is many times slower where most scores are equal.
        last = np.sort(scores)[-length]
        above, tied = np.flatnonzero(scores > last), np.flatnonzero(scores == last)
        places = length - len(above)
        chosen = np.concatenate([above, tied[np.argpartition(luck[tied], places - 1)[:places]]])
    return chosen[np.lexsort((luck[chosen], -scores[chosen]))]


def rank_of(item: int, scores: Floats, luck: Floats) -> float:
    """The position that `top` would give the item in an endless list."""
    score = scores[item]
    if score == -np.inf:
        return np.inf
    return 1.0 + np.count_nonzero(scores > score) + np.count_nonzero((scores == score) & (luck < luck[item]))


def rank_held_out(
    targets: Interactions, predictions: Floats, list_of_target: Indexes, length: int, seed: int
) -> tuple[Floats, NDArray[np.int32]]:
    """Order the targets of each list by their predictions. Gives their ranks, and the head of each list."""
    luck = np.random.default_rng([seed, _TIE_STREAM]).random(len(targets))
    order = np.lexsort((luck, -round_predictions(predictions), list_of_target))  # NaN sorts last
    ordered_lists = list_of_target[order]
    ranks = np.empty(len(targets))
    ranks[order] = np.arange(len(targets)) - np.searchsorted(ordered_lists, ordered_lists) + 1
    ranks[np.isnan(predictions)] = np.inf
    lists = np.full((ordered_lists[-1] + 1, length), PADDING, dtype=np.int32)
    shown = ranks <= length
    lists[list_of_target[shown], ranks[shown].astype(np.int64) - 1] = targets.items[shown]
    return ranks, lists
