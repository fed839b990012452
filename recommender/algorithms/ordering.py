"""From scores to a short, varied list."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.algorithms.content import Content
from recommender.algorithms.data import Floats, Indexes

Key = Callable[[Indexes], NDArray[Any]]

NUDGE = 0.8  # a full nudge about halves or doubles an item's place
ALIKE = 0.15  # the cosine from which two recipes count as somewhat the same
SAMENESS = 3.0
WORD_SHARE, CENTREPIECE_SHARE = 0.4, 0.6  # of a list: at most four curries or six fish dishes in ten
NEWCOMER_SHARE = 0.2  # of one centrepiece, while nothing says which they like


def shuffled(seed: int) -> Key:
    """A key from 0 to 1 that puts items in a random order, the same for the same seed."""
    salt = np.uint64((int(seed) + 1) * 0x9E3779B97F4A7C15 % 2**64)

    def key(items: Indexes) -> NDArray[Any]:
        mixed = (items.astype(np.uint64) + salt) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0x94D049BB133111EB)
        return np.asarray((mixed >> np.uint64(12)) * 2.0**-52)

    return key


def best(candidates: Indexes, keys: Sequence[Key], count: int) -> Indexes:
    """The `count` highest by the first key, in order. Each further key breaks the remaining ties."""
    chosen = _select(candidates, keys, count)
    values = keys[0](chosen)
    order = np.argsort(-values)
    chosen, values = chosen[order], values[order]
    same = values[1:] == values[:-1]
    if same.any():
        tied = np.flatnonzero(np.concatenate([same, [False]]) | np.concatenate([[False], same]))
        items = chosen[tied]
        chosen[tied] = items[np.lexsort([items, *(-key(items) for key in keys[:0:-1]), -values[tied]])]
    return chosen


def _select(candidates: Indexes, keys: Sequence[Key], count: int) -> Indexes:
    if len(candidates) <= count or not keys or count == 0:
        return candidates[:count]
    values = keys[0](candidates)
    if len(values) > 16 * count:  # an even sample's bar is never too high, and rules out most at once
        near = np.flatnonzero(values >= np.partition(values[::8], -count)[-count])
        candidates, values = candidates[near], values[near]
    bar = np.partition(values, -count)[-count]
    above = candidates[values > bar]
    return np.concatenate([above, _select(candidates[values == bar], keys[1:], count - len(above))])


@lru_cache(maxsize=256)
def sampled_places(available: int, count: int) -> Indexes:
    """The first places, then ever fewer of the later ones, so that a list has something else to turn to."""
    head = min(available, 3 * count + 10)
    tail = head * (available / max(head, 1)) ** np.linspace(0, 1, 24, endpoint=False)
    return np.concatenate([np.arange(head), np.unique(tail[tail < available].astype(np.int64))])


def costs_of(places: Indexes, nudges: Floats | None) -> Floats:
    """Places stand in for scores, so that a nudge means the same under every algorithm."""
    costs: Floats = np.log(places + 3.0)
    return costs if nudges is None else costs - NUDGE * np.clip(np.nan_to_num(nudges), -1, 1)


def varied(shortlist: Indexes, costs: Floats, content: Content, count: int) -> Indexes:
    """Take the cheapest item, make those like it dearer, and repeat."""
    vectors, costs = content.dense(shortlist), costs.copy()
    penalties, taken = SAMENESS * np.maximum(vectors @ vectors.T - ALIKE, 0), []
    for _ in range(min(count, len(shortlist))):
        taken.append(choice := int(costs.argmin()))
        costs += penalties[choice]
        costs[choice] = np.inf
    return shortlist[taken]


class Balance:
    """Counts the title words and centrepieces of a growing list. `full` holds those that have their share."""

    def __init__(self, content: Content, length: int, is_newcomer: bool = False) -> None:
        self._content = content
        self._most_of_a_word = max(int(WORD_SHARE * length), 3)
        share, least = (NEWCOMER_SHARE, 2) if is_newcomer else (CENTREPIECE_SHARE, 3)
        self._most_of_a_centrepiece = max(int(share * length), least)
        self._counts: Counter[int] = Counter()
        self.full: set[int] = set()

    def admits(self, item: int) -> bool:
        return not self.full or self.full.isdisjoint(self._content.themes_of(item))

    def add(self, item: int) -> None:
        for theme in self._content.themes_of(item):
            self._counts[theme] += 1
            is_word = theme >= self._content.feature_count
            if self._counts[theme] >= (self._most_of_a_word if is_word else self._most_of_a_centrepiece):
                self.full.add(theme)
