"""EASE (Steck, 2019): each item as a ridge regression on all the others."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from recommender.algorithms.arrays import compact, rating_matrix, resized, with_data
from recommender.algorithms.base import Algorithm, State
from recommender.algorithms.data import Dataset, Floats, Indexes, Items, Profile

BLOCK = 4_000_000  # products worked out at a time


class Ease(Algorithm):
    """B = I − P / diag(P) with P = (XᵀX + λI)⁻¹, where X marks the ratings of `min_rating` or more.

    That needs a dense item × item matrix, so it is solved for the `exact` most rated items only. Any pair
    with a rarer item gets the solution's first-order term, shared raters / (the source's raters + λ),
    which is close where counts are small beside λ. Each item keeps its `links` strongest weights.
    """

    name = "ease"
    label = "EASE, item to item"
    predicts_ratings = False

    @dataclass(frozen=True)
    class Parameters:
        regularisation: float = field(default=500.0, metadata={"min": 0.01, "max": 1e9})
        min_rating: float = field(default=3.0, metadata={"min": 1, "max": 5})
        exact: int = field(default=4500, metadata={"min": 1, "max": 12_000})
        links: int = field(default=500, metadata={"min": 1, "max": 12_000})

    parameters: Parameters

    def fit(self, dataset: Dataset) -> Self:
        self._size = len(dataset.items)
        ratings = rating_matrix(dataset.interactions, self._size)
        liked = with_data(ratings, (ratings.data >= self.parameters.min_rating).astype(np.float32))
        liked.eliminate_zeros()
        counts = liked.sum(axis=0)
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        by_item = compact(liked[:, order].T, np.float32)
        exact = self._solve(by_item[: self.parameters.exact])
        blocks = [sparse.csr_array((0, len(order)), dtype=np.float32), *self._blocks(by_item, exact)]
        ranked = sparse.vstack(blocks, format="coo")
        pairs = (order.astype(np.int32)[ranked.row], order.astype(np.int32)[ranked.col])
        self._weights = compact(sparse.csr_array((ranked.data, pairs), shape=(self._size,) * 2), np.float32)
        return self

    def _solve(self, by_item: sparse.csr_array) -> NDArray[np.float32]:
        gram = (by_item @ by_item.T).toarray()
        if not len(gram):
            return np.zeros((0, 0), np.float32)
        gram[np.diag_indices_from(gram)] += self.parameters.regularisation
        weights: NDArray[np.float32] = linalg.inv(gram, overwrite_a=True, check_finite=False)
        weights /= -weights.diagonal().copy()
        np.fill_diagonal(weights, 0)
        return weights

    def _blocks(self, by_item: sparse.csr_array, exact: NDArray[np.float32]) -> list[sparse.csr_array]:
        """The pruned weights, a few source items at a time, with items numbered from the most rated."""
        head, size = len(exact), by_item.shape[0]
        by_user = compact(by_item.T, np.float32)
        tail = by_user[:, head:]
        shrink = 1 / (np.diff(by_item.indptr) + np.float32(self.parameters.regularisation))
        work = np.minimum(by_item @ np.diff(by_user.indptr), size) + head * (np.arange(size) < head)
        cuts = np.union1d(
            np.flatnonzero(np.diff(np.cumsum(work, dtype=np.int64) // BLOCK)) + 1, [0, head, size]
        )
        # The rarer items share a fixed number of weights, so the model stays small at any size.
        tail_links = min(self.parameters.links, max(8_000_000 // max(size - head, 1), 10))
        blocks = []
        for start, stop in zip(cuts[:-1].tolist(), cuts[1:].tolist(), strict=True):
            scaled = sparse.diags_array(shrink[start:stop].astype(np.float32)) @ by_item[start:stop]
            if start < head:
                block = sparse.hstack([sparse.csr_array(exact[start:stop]), scaled @ tail], format="csr")
            else:
                block = scaled @ by_user
            blocks.append(_pruned(block, start, self.parameters.links if start < head else tail_links))
        return blocks

    def _liked(self, profile: Profile) -> Indexes:
        liked: Indexes = profile.items[profile.values >= self.parameters.min_rating]
        return liked[liked < int(self._weights.shape[0])]

    def score(self, profile: Profile) -> Floats:
        rows = self._weights[self._liked(profile)]
        if not rows.nnz:
            return np.full(self._size, np.nan)
        return resized((rows.T @ np.ones(rows.shape[0], np.float32)).astype(np.float64), self._size)

    def strongest_link(self, profile: Profile, item: int) -> int:
        """The item of the profile that adds most to `item`'s score, which must be positive."""
        liked = self._liked(profile)
        rows = self._weights[liked]
        found = np.flatnonzero(rows.indices == item)
        return int(liked[np.searchsorted(rows.indptr, found[rows.data[found].argmax()], side="right") - 1])

    def set_items(self, items: Items) -> None:
        self._size = len(items)

    def state(self) -> State:
        return {"data": self._weights.data, "indices": self._weights.indices, "indptr": self._weights.indptr}

    def restore(self, state: Mapping[str, NDArray[Any]], items: Items) -> Self:
        parts = (state["data"], state["indices"], state["indptr"])
        self._weights = sparse.csr_array(parts, shape=(len(parts[2]) - 1,) * 2)
        self.set_items(items)
        return self


def _pruned(block: sparse.csr_array, first_row: int, links: int) -> sparse.csr_array:
    """Each row's `links` strongest weights, not on the diagonal. Ties go to the more rated item."""
    lengths = np.diff(block.indptr)
    block.data[block.indices == np.repeat(first_row + np.arange(len(lengths)), lengths)] = 0
    strength = np.abs(block.data) * (1 - 1e-12 * block.indices)
    for row in np.flatnonzero(lengths > links).tolist():
        span = slice(block.indptr[row], block.indptr[row + 1])
        block.data[span][np.argpartition(strength[span], -links)[:-links]] = 0
    block.eliminate_zeros()
    return block.copy()
