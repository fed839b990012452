"""What the item-to-item models share: a pruned matrix of weights, summed over a person's history."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recommender.algorithms.arrays import compact, liked_matrix, resized
from recommender.algorithms.base import Algorithm, State
from recommender.algorithms.data import Dataset, Floats, Indexes, Items, Profile

TAIL_LINKS = 8_000_000  # shared by the rarer items, so that a model stays small at any size


class ItemLinks(Algorithm):
    """A subclass has the parameter `min_rating`, and works out the weights."""

    predicts_ratings = False
    grounds = "together"

    @abstractmethod
    def _blocks(self, by_item: sparse.csr_array) -> Iterator[sparse.csr_array]:
        """The pruned weights, a few source items at a time, with items numbered from the most rated."""

    def fit(self, dataset: Dataset) -> Self:
        self._size = len(dataset.items)
        liked = liked_matrix(dataset.interactions, self._size, self.parameters.min_rating)
        counts = liked.sum(axis=0)
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        by_item = compact(liked[:, order].T, np.float32)
        blocks = [sparse.csr_array((0, len(order)), dtype=np.float32), *self._blocks(by_item)]
        ranked = sparse.vstack(blocks, format="coo")
        del blocks
        pairs = (order.astype(np.int32)[ranked.row], order.astype(np.int32)[ranked.col])
        self._weights = compact(sparse.csr_array((ranked.data, pairs), shape=(self._size,) * 2), np.float32)
        return self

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


def spans(work: NDArray[Any], block: int, head: int, links: int) -> Iterator[tuple[int, int, int]]:
    """Runs of source items with about `block` of `work` each: start, stop, and the links that each keeps.

    The first `head` items keep `links`. No run holds both one of those and a rarer one.
    """
    size = len(work)
    cuts = np.union1d(np.flatnonzero(np.diff(np.cumsum(work, dtype=np.int64) // block)) + 1, [0, head, size])
    tail_links = min(links, max(TAIL_LINKS // max(size - head, 1), 10))
    for start, stop in zip(cuts[:-1].tolist(), cuts[1:].tolist(), strict=True):
        yield start, stop, links if start < head else tail_links


def pruned(block: sparse.csr_array, first_row: int, links: int) -> sparse.csr_array:
    """Each row's `links` strongest weights, not on the diagonal. Ties go to the more rated item."""
    lengths = np.diff(block.indptr)
    block.data[block.indices == np.repeat(first_row + np.arange(len(lengths)), lengths)] = 0
    strength = np.abs(block.data) * (1 - 1e-12 * block.indices)
    for row in np.flatnonzero(lengths > links).tolist():
        span = slice(block.indptr[row], block.indptr[row + 1])
        block.data[span][np.argpartition(strength[span], -links)[:-links]] = 0
    block.eliminate_zeros()
    return block.copy()
