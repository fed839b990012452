"""The few directions in which a catalogue's words vary most: latent semantic analysis.

They tell that two dishes are alike, such as a dal and a korma, even where they share no word.
"""

import numpy as np
from scipy import linalg, sparse

from recommender.algorithms.arrays import compact, totals, with_data
from recommender.algorithms.content import Singles

THEMES = 32
LARGE = 50_000  # items. Such a catalogue gets half as many themes, which keeps a list quick
ITEMS_FOR_A_THEME = 4
SAMPLE = 6000  # items
_SPARE, _ROUNDS = 8, 4  # of the randomised decomposition


class Themes:
    """Found once, from items × words; `of` then places any item among them."""

    def __init__(self, bags: sparse.csr_array, size: int) -> None:
        """`bags` are those of a sample of the catalogue's `size` items."""
        holders = totals(bags.indices, None, bags.shape[1])
        self._words = np.flatnonzero(holders > 1)
        self._rarity = np.log((bags.shape[0] + 1) / (holders[self._words] + 0.5)).astype(np.float32)
        most = THEMES if size < LARGE else THEMES // 2
        count = max(min(most, bags.shape[0] // ITEMS_FOR_A_THEME, len(self._words) - 1), 0)
        self._basis = np.zeros((len(self._words), count), np.float32)
        self._centre = np.zeros(count, np.float32)
        if count:
            vectors = self._vectors(bags)
            # The first direction is only what all dishes share.
            self._basis = _directions(vectors, count + 1)[:, 1:]
            self._centre = (vectors @ self._basis).mean(axis=0)

    def of(self, bags: sparse.csr_array) -> Singles:
        """Themes × items, each item of length 1; or 0, if none of its words is known."""
        vectors = self._vectors(bags)
        places = vectors @ self._basis - self._centre
        places *= ((np.diff(vectors.indptr) > 0) / (np.linalg.norm(places, axis=1) + 1e-3))[:, None]
        return np.ascontiguousarray(places.T)

    def _vectors(self, bags: sparse.csr_array) -> sparse.csr_array:
        held = compact(bags[:, self._words], np.float32)
        weights = self._rarity[held.indices]
        lengths = np.sqrt(with_data(held, weights**2).sum(axis=1)) + 1e-9
        return with_data(held, weights / np.repeat(lengths, np.diff(held.indptr)))


def _directions(vectors: sparse.csr_array, count: int) -> Singles:
    """The leading right singular vectors, as columns."""
    width = min(count + _SPARE, *vectors.shape)
    basis = np.random.default_rng(0).standard_normal((vectors.shape[1], width), np.float32)
    for _ in range(_ROUNDS):
        basis = linalg.qr(vectors.T @ (vectors @ basis), mode="economic")[0]
    turn = linalg.svd(vectors @ basis, full_matrices=False)[2]
    directions: Singles = basis @ turn[:count].T
    return directions
