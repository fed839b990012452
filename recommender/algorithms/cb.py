"""Content-based prediction: recipes are broken into ingredients, and put together again."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recommender.algorithms.arrays import compact, entries, ratio, totals
from recommender.algorithms.base import Algorithm, State
from recommender.algorithms.data import Dataset, Floats, Items, Profile


def ingredient_scores(features: sparse.csr_array, profile: Profile) -> Floats:
    """For each ingredient, the mean of the person's ratings of recipes that hold it; else NaN."""
    positions, owners = entries(features, profile.items)
    held, size = features.indices[positions], features.shape[1]
    return ratio(totals(held, profile.values[owners], size), totals(held, None, size))


def recipe_scores(holders: sparse.csr_array, scores: Floats) -> Floats:
    """For each recipe, the mean over its scored ingredients; else NaN. `holders` is features × items."""
    scored = np.flatnonzero(~np.isnan(scores))
    held = holders[scored].T
    with np.errstate(invalid="ignore"):
        return np.asarray((held @ scores[scored]) / (held @ np.ones(len(scored))), np.float64)


class ContentBased(Algorithm):
    name = "cb"
    label = "Content-based"
    needs_features = True
    grounds = "ingredients"

    def fit(self, dataset: Dataset) -> Self:
        return self.restore({}, dataset.items)

    def score(self, profile: Profile) -> Floats:
        return recipe_scores(self._holders, ingredient_scores(self._features, profile))

    def set_items(self, items: Items) -> None:
        self._features = items.features
        vars(self).pop("_holders", None)

    @cached_property
    def _holders(self) -> sparse.csr_array:
        """Built when first needed: as a fallback, this model may never be."""
        return compact(self._features.T)

    def state(self) -> State:
        return {}

    def restore(self, state: Mapping[str, NDArray[Any]], items: Items) -> Self:
        self.set_items(items)
        return self
