"""Recipes as vectors of their ingredients and title words, each weighted by its rarity."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recommender.algorithms.arrays import compact, entries, ratio, totals, with_data
from recommender.algorithms.data import Indexes, Items, Mask
from recommender.algorithms.words import WORD_COLUMNS, is_basic, is_centrepiece, title_columns

Singles = NDArray[np.float32]


class Content:
    """Immutable. Get one from `Content.of`."""

    _latest: ClassVar["Content | None"] = None

    @classmethod
    def of(cls, items: Items) -> "Content":
        """Models over one catalogue share its content, and a changed one reads only the changed titles."""
        latest = cls._latest
        if latest is None or not latest._describes(items):
            latest = cls._latest = cls(items, latest)
        return latest

    def __init__(self, items: Items, earlier: "Content | None" = None) -> None:
        self.items = items
        self.features = compact(items.features, np.float32)
        self.feature_count = self.features.shape[1]
        self._titles = [""] * len(items) if items.titles is None else list(items.titles)
        self.words = self._read_titles(earlier)
        self.basic = np.array([is_basic(name) for name in items.feature_names], bool)
        self.centrepiece = np.array([is_centrepiece(name) for name in items.feature_names], bool)

        used = np.flatnonzero(totals(self.words.indices, None, WORD_COLUMNS))
        self.word_columns = used  # of the terms that follow the features
        self._is_theme = np.concatenate([self.centrepiece, np.ones(len(used), bool)])
        terms = compact(sparse.hstack([self.features, self.words[:, used]], format="csr"), np.float32)
        holders = totals(terms.indices, None, terms.shape[1])
        self.share = holders[: self.feature_count] / max(len(items), 1)
        self.rarity = np.log((len(items) + 1) / (holders + 0.5))
        self.rarity[: self.feature_count][self.basic] *= 0.25
        weights = self.rarity.astype(np.float32)[terms.indices]
        lengths = np.sqrt(terms @ self.rarity.astype(np.float32) ** 2)
        weights *= np.repeat(ratio(np.ones_like(lengths), lengths, 0), np.diff(terms.indptr))
        self.vectors = with_data(terms, weights)  # unit rows: features first, then title words
        self._by_term = compact(self.vectors.T, np.float32).T
        self.holders = compact(self.features.T, np.float32)
        self.mean_vector = (totals(terms.indices, weights, terms.shape[1]) / max(len(items), 1)).astype(
            np.float32
        )

    def _describes(self, items: Items) -> bool:
        mine = self.items
        return items is mine or (
            items.features is mine.features
            and items.feature_names is mine.feature_names
            and items.titles is mine.titles
            and items.measures is mine.measures
            and items.tags is mine.tags
        )

    def _read_titles(self, earlier: "Content | None") -> sparse.csr_array:
        if earlier is None:
            return word_matrix(map(title_columns, self._titles))
        known = earlier._titles
        rows = [row for row, (new, old) in enumerate(zip(self._titles, known, strict=False)) if new != old]
        rows += range(len(known), len(self._titles))
        source = np.arange(len(self._titles))
        source[rows] = len(known) + np.arange(len(rows))
        fresh = word_matrix(title_columns(self._titles[row]) for row in rows)
        return compact(sparse.vstack([earlier.words, fresh], format="csr")[source], np.float32)

    def held_by(self, item: int) -> NDArray[Any]:
        """An item's features."""
        held: NDArray[Any] = self.features.indices[
            self.features.indptr[item] : self.features.indptr[item + 1]
        ]
        return held

    def themes_of(self, item: int) -> list[int]:
        """The terms that a list should not repeat too often: an item's centrepieces and title words."""
        terms = self.vectors.indices[self.vectors.indptr[item] : self.vectors.indptr[item + 1]]
        themes: list[int] = terms[self._is_theme[terms]].tolist()
        return themes

    def holding(self, terms: Iterable[int]) -> Mask:
        """The items that hold any of these terms."""
        found, starts = np.zeros(len(self.items), bool), self._by_term.indptr
        for term in terms:
            found[self._by_term.indices[starts[term] : starts[term + 1]]] = True
        return found

    def dot(self, terms: Singles) -> Singles:
        """Every item's product with a vector of terms. By column it is twice as fast as by short rows."""
        products: Singles = self._by_term @ terms
        return products

    @cached_property
    def families(self) -> Indexes:
        """For each feature, the centrepiece that usually comes with it (fish for salmon); else -1."""
        families, holders = np.full(self.feature_count, -1), self.share * len(self.items)
        centres = np.flatnonzero(self.centrepiece)
        for centre, together in zip(centres, (self.holders[centres] @ self.features).toarray(), strict=True):
            families[(together > 0.8 * holders) & (holders < holders[centre])] = centre
        return families

    def mixture(self, items: Indexes, weights: NDArray[Any]) -> Singles:
        """The weighted sum of these items' vectors."""
        positions, owners = entries(self.vectors, items)
        values = self.vectors.data[positions] * weights[owners]
        return totals(self.vectors.indices[positions], values, self.vectors.shape[1]).astype(np.float32)

    def similarity_to(self, item: int) -> Singles:
        """Every item's cosine with this one."""
        return self.dot(self.mixture(np.array([item]), np.ones(1)))

    def dense(self, items: Indexes) -> Singles:
        """These items' vectors, over just the terms that two of them share: enough for their cosines."""
        positions, owners = entries(self.vectors, items)
        terms = self.vectors.indices[positions]
        shared = np.flatnonzero(np.bincount(terms) > 1)
        columns = np.zeros(self.vectors.shape[1], np.int32)
        columns[shared] = np.arange(1, len(shared) + 1)
        block = np.zeros((len(items), len(shared) + 1), np.float32)
        block[owners, columns[terms]] = self.vectors.data[positions]
        block[:, 0] = 0  # where the unshared terms landed
        return block


def word_matrix(rows: Iterable[Sequence[int]]) -> sparse.csr_array:
    """From the columns of each row's words."""
    columns = list(rows)
    indices = np.fromiter(chain.from_iterable(columns), np.int32)
    starts = np.cumsum([0, *map(len, columns)])
    matrix = sparse.csr_array((np.ones(len(indices)), indices, starts), shape=(len(columns), WORD_COLUMNS))
    return compact(matrix, np.float32)
