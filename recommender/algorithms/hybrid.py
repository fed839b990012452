"""Content-based prediction, with the ingredients that a person has not met filled in by neighbours."""

from abc import abstractmethod
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from recommender.algorithms.arrays import compact, rating_matrix, with_data
from recommender.algorithms.cb import ingredient_scores, recipe_scores
from recommender.algorithms.data import Floats, Indexes, Items, Profile
from recommender.algorithms.history import Memorising
from recommender.algorithms.similarity import NeighbourIndex, weighted_means


def ingredient_table(ratings: sparse.csr_array, features: sparse.csr_array) -> sparse.csr_array:
    """Users × ingredients: everyone's ingredient scores."""
    # One product gives sums and counts in the same order, as real and imaginary parts.
    both = with_data(ratings, ratings.data + 1j) @ features
    return compact(with_data(both, both.data.real / both.data.imag))


class Hybrid(Memorising):
    needs_features = True
    grounds = "ingredients"

    @dataclass(frozen=True)
    class Parameters:
        neighbours: int = field(default=20, metadata={"min": 1, "max": 10**9})

    parameters: Parameters

    def set_items(self, items: Items) -> None:
        self.items, self._features, self._holders = items, items.features, compact(items.features.T)

    def _build(self) -> None:
        ratings = rating_matrix(self.interactions, len(self.items))
        self._table = ingredient_table(ratings, self._features)
        self._index = NeighbourIndex(self._compared(ratings))

    @abstractmethod
    def _compared(self, ratings: sparse.csr_array) -> sparse.csr_array:
        """The table over which people are compared."""

    @abstractmethod
    def _row(self, profile: Profile, own: Floats) -> tuple[Indexes, Floats]:
        """This person's columns and values in that table, given their `own` ingredient scores."""

    def filled_scores(self, profile: Profile) -> Floats:
        """The person's own ingredient scores, and their neighbours' where they have none."""
        own = ingredient_scores(self._features, profile)
        people, similarities = self._index.neighbours(
            *self._row(profile, own), self.parameters.neighbours, excluding=profile.user
        )
        return np.where(np.isnan(own), weighted_means(self._table, people, similarities, len(own)), own)

    def score(self, profile: Profile) -> Floats:
        return recipe_scores(self._holders, self.filled_scores(profile))


class HybridRecipe(Hybrid):
    name = "hybrid_recipe"
    label = "Hybrid, neighbours by recipe"

    def _compared(self, ratings: sparse.csr_array) -> sparse.csr_array:
        return ratings

    def _row(self, profile: Profile, own: Floats) -> tuple[Indexes, Floats]:
        return profile.items, profile.values


class HybridIngredient(Hybrid):
    name = "hybrid_ingr"
    label = "Hybrid, neighbours by ingredient"

    def _compared(self, ratings: sparse.csr_array) -> sparse.csr_array:
        return self._table

    def _row(self, profile: Profile, own: Floats) -> tuple[Indexes, Floats]:
        scored = np.flatnonzero(~np.isnan(own))
        return scored, own[scored]
