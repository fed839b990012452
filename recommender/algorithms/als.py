"""Matrix factorisation for implicit feedback, by alternating least squares (Hu, Koren and Volinsky, 2008)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recommender.algorithms.arrays import compact, liked_matrix, ratio, with_data
from recommender.algorithms.base import Algorithm, State
from recommender.algorithms.data import Dataset, Floats, Items, Profile

Factors = NDArray[np.float32]

BLOCK = 250_000  # ratings × factors held at a time: few enough to stay in the processor's cache
STEPS = 3  # of conjugate gradients in each half of a round (Takács, Pilászy and Tikk, 2011)
AUTOMATIC = 0.3  # the default λ, as a share of the one at which every factor would vanish


class Als(Algorithm):
    """Minimises Σ c (p − x·y)² + λ (Σ |x|² + Σ |y|²) over all people x and items y.

    p is 1 and c is 1 + `alpha` for a rating of `min_rating` or more; for all else p is 0 and c is 1. Only
    the items' factors are kept. A person's are solved from their profile, so a new rating counts at once.
    The implicit library's `alpha` is the whole confidence, so it is one more than ours.

    Every factor vanishes once λ reaches (1 + `alpha`) times the largest singular value of the likes. A λ that
    suits a large site would leave a small one with no model, so the default follows that limit.
    """

    name = "als"
    label = "Matrix factorisation (ALS)"
    predicts_ratings = False
    grounds = "neighbours"

    @dataclass(frozen=True)
    class Parameters:
        factors: int = field(default=32, metadata={"min": 1, "max": 256})
        regularisation: float = field(default=0.0, metadata={"min": 0, "max": 1e6})  # 0 suits it to the data
        alpha: float = field(default=3.0, metadata={"min": 0, "max": 1000})
        iterations: int = field(default=10, metadata={"min": 1, "max": 200})
        min_rating: float = field(default=3.0, metadata={"min": 1, "max": 5})

    parameters: Parameters

    def fit(self, dataset: Dataset) -> Self:
        given = self.parameters
        liked = liked_matrix(dataset.interactions, len(dataset.items), given.min_rating)
        rated = np.unique(liked.indices)
        by_user = compact(liked[np.flatnonzero(np.diff(liked.indptr))][:, rated], np.float32)
        by_item = compact(by_user.T, np.float32)
        penalty = given.regularisation or AUTOMATIC * (1 + given.alpha) * _largest_singular_value(by_user)
        people = np.zeros((by_user.shape[0], given.factors), np.float32)
        items = starting_factors(len(rated), given.factors, self.seed)
        for _ in range(given.iterations):
            _improve(people, items, by_user, given.alpha, penalty)
            _improve(items, people, by_item, given.alpha, penalty)
        return self.restore({"rated": rated, "factors": items, "penalty": np.array(penalty)}, dataset.items)

    def score(self, profile: Profile) -> Floats:
        """No prediction for an item that nobody had liked, nor for a person who likes only such items."""
        scores, alpha = np.full(self._size, np.nan), self.parameters.alpha
        liked = profile.items[profile.values >= self.parameters.min_rating]
        own = self._factors[np.isin(self._rated, liked)].astype(np.float64)
        if own.any():
            person = np.linalg.solve(self._gram + alpha * own.T @ own, (1 + alpha) * own.sum(axis=0))
            scores[self._rated] = self._factors @ person.astype(np.float32)
        return scores

    def set_items(self, items: Items) -> None:
        self._size = len(items)

    def state(self) -> State:
        return {"rated": self._rated, "factors": self._factors, "penalty": np.array(self._penalty)}

    def restore(self, state: Mapping[str, NDArray[Any]], items: Items) -> Self:
        self._rated, self._factors, self._penalty = state["rated"], state["factors"], float(state["penalty"])
        self._gram = _gram(self._factors.astype(np.float64), self._penalty)
        self.set_items(items)
        return self


def starting_factors(items: int, factors: int, seed: int) -> Factors:
    return 0.1 * np.random.default_rng(seed % 2**64).standard_normal((items, factors), np.float32)


def _largest_singular_value(liked: sparse.csr_array) -> float:
    """By power iteration, which needs no random start on a matrix with nothing negative."""
    vector, square = np.ones(liked.shape[1]), 0.0
    for _ in range(20):
        vector = liked.T @ (liked @ vector) / (square or 1)
        square = float(np.linalg.norm(vector))
    return float(np.sqrt(square))


def _gram(factors: NDArray[Any], penalty: float) -> NDArray[Any]:
    return np.asarray(factors.T @ factors + penalty * np.eye(factors.shape[1], dtype=factors.dtype))


def _improve(own: Factors, other: Factors, liked: sparse.csr_array, alpha: float, penalty: float) -> None:
    """Move each row of `own`, in place, towards its least-squares solution given `other`."""
    gram = _gram(other, penalty)
    blocks = liked.indptr[:-1].astype(np.int64) * own.shape[1] // BLOCK
    for start, stop in pairwise([*np.flatnonzero(np.diff(blocks, prepend=-1)).tolist(), len(own)]):
        _descend(own[start:stop], other, liked[start:stop], gram, alpha)


def _descend(own: Factors, other: Factors, liked: sparse.csr_array, gram: Factors, alpha: float) -> None:
    """Conjugate gradients on (gram + α YᵀY) x = (1 + α) Σ Y for all rows at once; Y is what a row likes."""
    theirs, counts = other[liked.indices], np.diff(liked.indptr)

    def applied(rows: Factors) -> Any:
        products = _dots(np.repeat(rows, counts, axis=0), theirs)
        return rows @ gram + with_data(liked, alpha * products) @ other

    residual = (1 + alpha) * (liked @ other) - applied(own)
    direction, error = residual.copy(), _dots(residual, residual)
    for _ in range(STEPS):
        change = applied(direction)
        step = ratio(error * (error > 1e-20), _dots(direction, change), 0)[:, None]
        own += step * direction
        residual -= step * change
        error, before = _dots(residual, residual), error
        direction = residual + ratio(error, before, 0)[:, None] * direction


def _dots(first: NDArray[Any], second: NDArray[Any]) -> Any:
    return np.einsum("ij,ij->i", first, second)
