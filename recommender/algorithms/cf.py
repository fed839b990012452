"""Collaborative filtering: what the people who rate like you gave this recipe."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from recommender.algorithms.arrays import rating_matrix, ratio, resized, with_data
from recommender.algorithms.data import Floats, Profile
from recommender.algorithms.history import Memorising
from recommender.algorithms.similarity import NeighbourIndex, weighted_means


class Collaborative(Memorising):
    """The similarity-weighted mean of the neighbours' ratings, not mean-centred."""

    name = "cf"
    label = "Collaborative filtering"
    grounds = "neighbours"

    @dataclass(frozen=True)
    class Parameters:
        neighbours: int = field(default=20, metadata={"min": 1, "max": 10**9})
        neighbourhood: Literal["fixed", "per_item"] = "fixed"

    parameters: Parameters

    def _build(self) -> None:
        self._ratings = rating_matrix(self.interactions, len(self.items))
        self._index = NeighbourIndex(self._ratings)

    def score(self, profile: Profile) -> Floats:
        count, fixed = self.parameters.neighbours, self.parameters.neighbourhood == "fixed"
        people, similarities = self._index.neighbours(
            profile.items, profile.values, count if fixed else None, excluding=profile.user
        )
        if fixed or len(people) <= count:
            return weighted_means(self._ratings, people, similarities, len(self.items))
        # Transposing keeps the order, so each item's raters come most similar first.
        raters = self._ratings[people].T.tocsr()
        places = np.arange(raters.nnz) - np.repeat(raters.indptr[:-1], np.diff(raters.indptr))
        chosen = (places < count).astype(np.float64)
        sums = with_data(raters, raters.data * chosen) @ similarities
        return resized(ratio(sums, with_data(raters, chosen) @ similarities), len(self.items), np.nan)
