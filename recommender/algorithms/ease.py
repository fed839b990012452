"""EASE (Steck, 2019): each item as a ridge regression on all the others."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from recommender.algorithms.arrays import compact
from recommender.algorithms.item_links import ItemLinks, pruned, spans

BLOCK = 4_000_000  # products worked out at a time


class Ease(ItemLinks):
    """B = I − P / diag(P) with P = (XᵀX + λI)⁻¹, where X marks the ratings of `min_rating` or more.

    That needs a dense item × item matrix, so it is solved for the `exact` most rated items only. Any pair
    with a rarer item gets the solution's first-order term, shared raters / (the source's raters + λ),
    which is close where counts are small beside λ. Each item keeps its `links` strongest weights.
    """

    name = "ease"
    label = "EASE, item to item"

    @dataclass(frozen=True)
    class Parameters:
        regularisation: float = field(default=500.0, metadata={"min": 0.01, "max": 1e9})
        min_rating: float = field(default=3.0, metadata={"min": 1, "max": 5})
        exact: int = field(default=4500, metadata={"min": 1, "max": 12_000})
        links: int = field(default=500, metadata={"min": 1, "max": 12_000})

    parameters: Parameters

    def _solve(self, by_item: sparse.csr_array) -> NDArray[np.float32]:
        gram = (by_item @ by_item.T).toarray()
        if not len(gram):
            return np.zeros((0, 0), np.float32)
        gram[np.diag_indices_from(gram)] += self.parameters.regularisation
        weights: NDArray[np.float32] = linalg.inv(gram, overwrite_a=True, check_finite=False)
        weights /= -weights.diagonal().copy()
        np.fill_diagonal(weights, 0)
        return weights

    def _blocks(self, by_item: sparse.csr_array) -> Iterator[sparse.csr_array]:
        exact = self._solve(by_item[: self.parameters.exact])
        head, size = len(exact), by_item.shape[0]
        by_user = compact(by_item.T, np.float32)
        tail = by_user[:, head:]
        shrink = 1 / (np.diff(by_item.indptr) + np.float32(self.parameters.regularisation))
        work = np.minimum(by_item @ np.diff(by_user.indptr), size) + head * (np.arange(size) < head)
        for start, stop, links in spans(work, BLOCK, head, self.parameters.links):
            scaled = sparse.diags_array(shrink[start:stop].astype(np.float32)) @ by_item[start:stop]
            if start < head:
                block = sparse.hstack([sparse.csr_array(exact[start:stop]), scaled @ tail], format="csr")
            else:
                block = scaled @ by_user
            yield pruned(block, start, links)
