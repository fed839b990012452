"""Search by the words of titles and ingredients, from an index in memory: the same on every database."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from mealplanner.accounts.models import User
from mealplanner.foods.name_index import words_near
from mealplanner.recipes.catalogue import Catalogue, current_catalogue
from mealplanner.recipes.derived import Derived, Rows
from mealplanner.recipes.listing import RecipeList, by_title
from mealplanner.recipes.words import words_in
from recommender.algorithms.data import Indexes, Mask

_MOST_WORDS = 60
_MOST_MENDED = 12
_SHORTEST_INSIDE = 4  # "berry" finds blueberry, but "ham" does not find graham

# How well one word of the query matches a recipe.
_INGREDIENT_START, _INGREDIENT, _TITLE_INSIDE, _TITLE_START, _TITLE = 1, 2, 3, 4, 5


class _Postings:
    """For each word, in alphabetical order, the rows that hold it."""

    def __init__(self, texts: list[str]) -> None:
        """Each text is a row's words, with one space between them."""
        self.lengths = np.array([text.count(" ") + 1 for text in texts], dtype=np.int32)
        code_of: dict[str, int] = defaultdict(count().__next__)
        words = chain.from_iterable(text.split(" ") for text in texts)
        codes = np.fromiter(map(code_of.__getitem__, words), dtype=np.int32)
        self._words = sorted(code_of)
        ranks = np.argsort([code_of[word] for word in self._words]).astype(np.min_scalar_type(len(code_of)))
        ranked_words = ranks[codes]  # in a small type, which numpy sorts in linear time
        rows = np.repeat(np.arange(len(texts), dtype=np.int32), self.lengths)
        self._rows = rows[np.argsort(ranked_words, kind="stable")]
        self._starts = np.concatenate([[0], np.cumsum(np.bincount(ranked_words))])

    def _between(self, first: str, end: str) -> NDArray[np.int32]:
        start, stop = (self._starts[bisect_left(self._words, word)] for word in (first, end))
        return self._rows[start:stop]

    def starting(self, word: str) -> NDArray[np.int32]:
        return self._between(word, word + "\U0010ffff")

    def any_of(self, words: Iterable[str]) -> NDArray[np.int32]:
        return np.concatenate([self._rows[:0], *(self._between(word, word + " ") for word in words)])

    def near(self, word: str) -> list[str]:
        return words_near(word, self._words)

    def containing(self, text: str) -> NDArray[np.int32]:
        return self.any_of([word for word in self._words if text in word])


class _Part:
    def __init__(self, rows: Rows) -> None:
        self.titles = _Postings([" ".join(words_in(title)) for title, _ in rows])
        self.ingredients = _Postings([words for _, words in rows])

    def match(self, word: str) -> NDArray[np.int8]:
        quality = np.zeros(len(self.titles.lengths), dtype=np.int8)
        forms = _singular_and_plural(word)
        quality[self.ingredients.starting(word)] = _INGREDIENT_START
        quality[self.ingredients.any_of(forms)] = _INGREDIENT
        # Scripts such as Chinese put no spaces between words.
        if len(word) >= _SHORTEST_INSIDE or not word.isascii():
            quality[self.titles.containing(word)] = _TITLE_INSIDE
        quality[self.titles.starting(word)] = _TITLE_START
        quality[self.titles.any_of(forms)] = _TITLE
        return quality


_index = Derived(("title", "ingredient_words"), _Part)


def _singular_and_plural(word: str) -> set[str]:
    forms = {word, word + "s"}
    if len(word) > 3:
        forms.add(word.removesuffix("s"))
        for ending, other in (("oes", "o"), ("hes", "h"), ("ies", "y"), ("y", "ies"), ("o", "oes")):
            if word.endswith(ending):
                forms.add(word.removesuffix(ending) + other)
    return forms


def ranked(catalogue: Catalogue, text: str, among: Mask) -> Indexes:
    """The positions of the recipes that hold every word, best first. Without a text, all from A to Z."""
    if not text.strip():
        return by_title(catalogue, among)
    words = list(dict.fromkeys(words_in(text)))[:_MOST_WORDS]
    scores = np.zeros(len(catalogue), dtype=np.int64)
    for positions, part in _index.parts(catalogue) if words else ():
        matches = np.array([part.match(word) for word in words])
        found = np.flatnonzero(matches.all(axis=0) & (positions >= 0))
        matches = matches[:, found]
        in_title = (matches >= _TITLE_INSIDE).sum(axis=0)
        # Words in the title count first, then how exactly they match, then how little else the title says.
        brevity = 999 - part.titles.lengths[found]
        scores[positions[found]] = (in_title * 1000 + matches.sum(axis=0)) * 1000 + brevity
    hits = np.flatnonzero(among & (scores > 0))
    return hits[np.argsort(-scores[hits], kind="stable")]


def search(user: User, text: str) -> RecipeList:
    """Among the recipes that this person can see."""
    catalogue = current_catalogue()
    return RecipeList(user.pk, catalogue.ids[ranked(catalogue, text, catalogue.visible_to(user.pk))])


def mended(text: str, doubtful: Container[str]) -> list[str]:
    """The text with its doubtful words as titles spell them. Empty where that changes nothing."""
    parts = [part for _, part in _index.parts(current_catalogue())]

    def mend(word: str) -> str:
        if word not in doubtful or any(len(part.titles.starting(word)) for part in parts):
            return word
        near = Counter(other for part in parts for other in part.titles.near(word))
        return max(near, key=near.__getitem__, default=word)

    words = words_in(text)[:_MOST_MENDED]
    return [" ".join(other)] if (other := list(map(mend, words))) != words else []
