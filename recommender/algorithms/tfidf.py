"""The textbook content baseline: cosines between bags of words, weighted by inverse document frequency.

It shares no weighting and no word list with the product's own model, so that it stays a fixed yardstick.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recommender.algorithms.arrays import compact, entries, ratio, totals, with_data
from recommender.algorithms.base import Algorithm, State
from recommender.algorithms.data import Dataset, Floats, Indexes, Items, Profile

_WORD = re.compile(r"[^\W\d_]{2,}")


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


class TfIdf(Algorithm):
    """The cosine between a recipe and the sum of the person's recipes of `min_rating` or more.

    A term counts once for a recipe, and weighs 1 + ln((1 + recipes) / (1 + recipes that hold it)).
    """

    name = "tfidf"
    label = "TF-IDF cosine"
    needs_features = True
    predicts_ratings = False
    grounds = "similar"

    @dataclass(frozen=True)
    class Parameters:
        ingredients: Literal["words", "names"] = "words"  # "olive oil" as two terms, or as one
        min_rating: float = field(default=4.0, metadata={"min": 1, "max": 5})

    parameters: Parameters

    def fit(self, dataset: Dataset) -> Self:
        return self.restore({}, dataset.items)

    def state(self) -> State:
        return {}

    def restore(self, state: Mapping[str, NDArray[Any]], items: Items) -> Self:
        self._titles = _Bags()
        self.set_items(items)
        return self

    def set_items(self, items: Items) -> None:
        self._titles = self._titles.of([""] * len(items) if items.titles is None else items.titles)
        features = compact(items.features, np.float32)
        if self.parameters.ingredients == "names":
            held = sparse.hstack([features, self._titles.matrix], format="csr")
        else:
            names = _Bags(self._titles.columns).of(items.feature_names).matrix
            held = features @ names + _widened(self._titles.matrix, names.shape[1])
        held = compact(held, np.float32)
        rarity = 1 + np.log((1 + len(items)) / (1 + totals(held.indices, None, held.shape[1])))
        vectors = with_data(held, rarity[held.indices])
        lengths = np.sqrt(with_data(held, vectors.data**2).sum(axis=1))
        vectors.data /= np.repeat(lengths, np.diff(held.indptr))
        self._vectors = vectors

    def _relevant(self, profile: Profile) -> Indexes:
        return profile.items[profile.values >= self.parameters.min_rating]

    def score(self, profile: Profile) -> Floats:
        vectors = self._vectors
        positions, _ = entries(vectors, self._relevant(profile))
        taste = totals(vectors.indices[positions], vectors.data[positions], vectors.shape[1])
        return ratio(vectors @ taste, np.asarray(np.linalg.norm(taste)))

    def strongest_link(self, profile: Profile, item: int) -> int:
        """The item of the profile that adds most to `item`'s score, which must be positive."""
        relevant = self._relevant(profile)
        return int(relevant[(self._vectors[relevant] @ self._vectors[[item]].T).toarray().argmax()])


class _Bags:
    """Texts × words, with a 1 where a text holds a word. Immutable."""

    def __init__(self, columns: Mapping[str, int] | None = None) -> None:
        self.columns, self._texts = dict(columns or {}), list[str]()
        self.matrix = sparse.csr_array((0, len(self.columns)), dtype=np.float32)

    def of(self, texts: Sequence[str]) -> "_Bags":
        """The bags of `texts`. Words keep their columns, and only the texts that differ are read again."""
        new, known = _Bags(self.columns), self._texts
        new._texts, columns = list(texts), new.columns
        changed = [row for row, text in enumerate(new._texts) if row >= len(known) or text != known[row]]
        bags = [
            sorted({columns.setdefault(word, len(columns)) for word in words(new._texts[row])})
            for row in changed
        ]
        indices = np.fromiter(chain.from_iterable(bags), np.int32)
        parts = (np.ones(len(indices), np.float32), indices, np.cumsum([0, *map(len, bags)]))
        fresh = sparse.csr_array(parts, shape=(len(bags), len(columns)))
        source = np.arange(len(texts))
        source[changed] = len(known) + np.arange(len(changed))
        stacked = sparse.vstack([_widened(self.matrix, len(columns)), fresh], format="csr")
        new.matrix = compact(stacked[source], np.float32)
        return new


def _widened(matrix: sparse.csr_array, columns: int) -> sparse.csr_array:
    return sparse.csr_array((matrix.data, matrix.indices, matrix.indptr), shape=(matrix.shape[0], columns))
