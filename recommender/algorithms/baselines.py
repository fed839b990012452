"""The trivial baselines, which every result should stand beside."""

import zlib
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from recommender.algorithms.arrays import resized, totals
from recommender.algorithms.base import Algorithm, State
from recommender.algorithms.data import Dataset, Floats, Interactions, Items, Profile
from recommender.algorithms.history import Memorising, joined, own_rows


class Untrained(Algorithm):
    """Knows only how large the catalogue is."""

    def fit(self, dataset: Dataset) -> Self:
        return self.restore({}, dataset.items)

    def set_items(self, items: Items) -> None:
        self._size = len(items)

    def state(self) -> State:
        return {}

    def restore(self, state: Mapping[str, NDArray[Any]], items: Items) -> Self:
        self.set_items(items)
        return self


class Random(Untrained):
    """Uniform on 1–5. The draw depends on the seed, the person and the items in their history."""

    name = "random"
    label = "Random"
    grounds = "chance"

    def score(self, profile: Profile) -> Floats:
        history = zlib.crc32(np.sort(profile.items).astype("<i8").tobytes())
        person = 0 if profile.user is None else int(profile.user) + 1
        return np.random.default_rng([self.seed % 2**64, person, history]).uniform(1, 5, self._size)


class UserMean(Untrained):
    name = "user_mean"
    label = "The person's mean rating"
    grounds = "ties"

    def score(self, profile: Profile) -> Floats:
        return np.full(self._size, profile.values.mean() if len(profile.values) else np.nan)


class Mean(Memorising):
    name = "mean"
    label = "The mean of all ratings"
    grounds = "ties"

    def _build(self) -> None:
        self._sum = float(self.interactions.values.sum())

    def score(self, profile: Profile) -> Floats:
        stale = self.interactions.values[own_rows(self.interactions, profile)]
        count = len(self.interactions) - len(stale) + len(profile.values)
        mean = (self._sum - stale.sum() + profile.values.sum()) / count if count else np.nan
        return np.full(len(self.items), mean)


class Popular(Memorising):
    """The number of interactions with each item, whatever their values."""

    name = "popular"
    label = "Most popular"
    predicts_ratings = False
    grounds = "acclaim"

    def _build(self) -> None:
        self._counts = totals(self.interactions.items, None, len(self.items))

    def observe(self, interactions: Interactions) -> None:
        size = max(len(self._counts), int(interactions.items.max(initial=-1)) + 1)
        self._counts = resized(self._counts, size) + totals(interactions.items, None, size)
        self.interactions = joined(self.interactions, interactions)

    def by_others(self, profile: Profile) -> Floats:
        """The counts without this person's own."""
        counts = resized(self._counts, len(self.items)).copy()
        stale = self.interactions.items[own_rows(self.interactions, profile)]
        np.subtract.at(counts, stale[stale < len(counts)], 1)
        return counts

    def score(self, profile: Profile) -> Floats:
        counts = self.by_others(profile)
        np.add.at(counts, profile.items, 1)
        return counts
