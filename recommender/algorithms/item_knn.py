"""Item-based nearest neighbours (Deshpande and Karypis, 2004)."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from recommender.algorithms.arrays import compact
from recommender.algorithms.data import Floats, Profile
from recommender.algorithms.item_links import ItemLinks, pruned, spans

BLOCK = 2_000_000  # similarities worked out at a time
HEAD = 20_000  # the most rated items, which keep all of their neighbours in a catalogue of any size


class ItemKnn(ItemLinks):
    """The sum of an item's similarities to the person's items, each of which keeps its nearest `neighbours`.

    Similarity is the cosine over who gave `min_rating` or more: shared raters / (√(n₁ n₂) + `shrinkage`).
    """

    name = "item_knn"
    label = "Nearest items"

    @dataclass(frozen=True)
    class Parameters:
        neighbours: int = field(default=200, metadata={"min": 1, "max": 12_000})
        shrinkage: float = field(default=100.0, metadata={"min": 0, "max": 1e6})
        min_rating: float = field(default=3.0, metadata={"min": 1, "max": 5})

    parameters: Parameters

    def _blocks(self, by_item: sparse.csr_array) -> Iterator[sparse.csr_array]:
        size, by_user = by_item.shape[0], compact(by_item.T, np.float32)
        lengths = np.sqrt(np.diff(by_item.indptr), dtype=np.float32)
        work = np.minimum(by_item @ np.diff(by_user.indptr), size)
        for start, stop, links in spans(work, BLOCK, min(HEAD, size), self.parameters.neighbours):
            block = by_item[start:stop] @ by_user
            own = np.repeat(lengths[start:stop], np.diff(block.indptr))
            block.data /= own * lengths[block.indices] + np.float32(self.parameters.shrinkage)
            yield pruned(block, start, links)

    def score(self, profile: Profile) -> Floats:
        """An item that is no neighbour of any of the person's has no prediction."""
        sums = super().score(profile)
        return np.where(sums > 0, sums, np.nan)
