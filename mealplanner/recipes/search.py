"""Search by the words of titles and ingredients, from an index in memory: the same on every database."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from mealplanner.accounts.models import User
from mealplanner.foods.current import current_table
from mealplanner.foods.lookup.name_index import LONGEST_QUERY, is_joining, names_like, words_near
from mealplanner.recipes.catalogue import Catalogue, current_catalogue
from mealplanner.recipes.derived import Derived, Rows
from mealplanner.recipes.listing import RecipeList, by_title
from mealplanner.recipes.words import words_in
from recommender.algorithms.data import Indexes, Mask

_MOST_WORDS = 60
_MOST_MENDED = 12
_LONGEST_NAME = 4  # in words
_ENOUGH = 6  # so many recipes with every word leave no need for those with only some
_RECIPES_FOR_A_SLIP = 20_000  # a large collection has its own misspellings: about one in so many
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

    def match(self, word: str, *, whole: bool = False) -> NDArray[np.int8]:
        quality = np.zeros(len(self.titles.lengths), dtype=np.int8)
        forms = _singular_and_plural(word)
        if not whole:
            quality[self.ingredients.starting(word)] = _INGREDIENT_START
        quality[self.ingredients.any_of(forms)] = _INGREDIENT
        if not whole:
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
    if not words:
        return np.zeros(0, np.int64)
    matches = np.array([_match(catalogue, word) for word in words])
    return _best_first(catalogue, matches, among & matches.all(axis=0))


@dataclass(frozen=True)
class Found:
    """A term is a word, or the words of one name such as "spring onion"."""

    positions: Indexes  # best first
    terms: list[str] = field(default_factory=list)
    holds: Mask = field(default_factory=lambda: np.zeros((0, 0), bool))  # terms × the catalogue
    slips: dict[str, str] = field(default_factory=dict)  # what was typed, and what it was taken for

    def missed(self, positions: Indexes) -> Indexes:
        """How many terms each of these recipes lacks."""
        if not self.terms:
            return np.zeros(len(positions), np.int64)
        return np.asarray(len(self.terms) - self.holds[:, positions].sum(axis=0))

    def terms_in(self, position: int) -> list[str]:
        return [term for term, row in zip(self.terms, self.holds, strict=True) if row[position]]


def nearest(catalogue: Catalogue, text: str, among: Mask, visible: Mask) -> Found:
    """As `ranked`, but with slips mended, by either country's names, and then by how many terms they hold.

    Only what is `visible` decides whether a word is a slip, so a filter never changes what was meant.
    """
    typed = words_in(text[:LONGEST_QUERY])[:_MOST_WORDS]
    if not typed:
        return Found(ranked(catalogue, text, among))
    doubtful = list(dict.fromkeys(typed))[:_MOST_MENDED]
    slips = {word: meant for word in doubtful if (meant := _meant(catalogue, word, visible))}
    names = list(dict.fromkeys(_names_in([slips.get(word, word) for word in typed])))
    names = [name for name in names if len(name) > 1 or not is_joining(name[0])] or names
    matches = np.array([_match_name(catalogue, name) for name in names])
    for word, meant in slips.items():
        if (meant,) in names:  # a recipe that spells it just so is still found
            row = matches[names.index((meant,))]
            np.maximum(row, _match(catalogue, word), out=row)
    hits = among & matches.all(axis=0)
    if np.count_nonzero(hits) < _ENOUGH:
        hits = among & matches.any(axis=0)
    return Found(_best_first(catalogue, matches, hits), list(map(" ".join, names)), matches > 0, slips)


def _match(catalogue: Catalogue, word: str, *, whole: bool = False) -> NDArray[np.int8]:
    quality = np.zeros(len(catalogue), dtype=np.int8)
    for positions, part in _index.parts(catalogue):
        current = positions >= 0
        quality[positions[current]] = part.match(word, whole=whole)[current]
    return quality


def _match_name(catalogue: Catalogue, name: Sequence[str]) -> NDArray[np.int8]:
    """Another name counts a little less than the one typed, and only in whole words."""
    best: NDArray[np.int8] = np.min([_match(catalogue, word) for word in name], axis=0)
    for other in names_like(name):
        quality = np.min([_match(catalogue, word, whole=True) for word in other], axis=0)
        np.maximum(best, quality - 1, out=best)
    return best


def _names_in(words: list[str]) -> Iterator[tuple[str, ...]]:
    while words:
        sizes = range(min(_LONGEST_NAME, len(words)), 1, -1)
        size = next((size for size in sizes if names_like(words[:size])), 1)
        yield tuple(words[:size])
        words = words[size:]


def _meant(catalogue: Catalogue, word: str, visible: Mask) -> str:
    """What a slip stands for: the near word that finds most. Empty for a food, or a word that recipes use."""
    table = current_table()
    query = table.query(word)
    if not word.isalpha() or not query.unknown or names_like([word]):
        return ""

    def found_by(word: str) -> int:
        return int(np.count_nonzero(_match_name(catalogue, [word])[visible]))

    if (as_typed := found_by(word)) > np.count_nonzero(visible) // _RECIPES_FOR_A_SLIP:
        return ""
    parts = [part for _, part in _index.parts(catalogue)]
    near = Counter(
        other for part in parts for other in (*part.titles.near(word), *part.ingredients.near(word))
    )
    others = {table.names.mended(query), *(other for other, _ in near.most_common(_MOST_MENDED))}
    counts = {other: found_by(other) for other in sorted(others - {word, ""})}
    best = max(counts, key=counts.__getitem__, default="")
    return best if counts.get(best, 0) > as_typed else ""


def _best_first(catalogue: Catalogue, matches: NDArray[np.int8], hits: Mask) -> Indexes:
    """By how many words match, how many in the title, how exactly, then how little else the title says."""
    lengths = np.zeros(len(catalogue), dtype=np.int32)
    for positions, part in _index.parts(catalogue):
        lengths[positions[positions >= 0]] = part.titles.lengths[positions >= 0]
    found = np.flatnonzero(hits)
    matches = matches[:, found]
    scores = (matches > 0).sum(axis=0) * 1000 + (matches >= _TITLE_INSIDE).sum(axis=0)
    scores = (scores * 1000 + matches.sum(axis=0)) * 1000 - lengths[found]
    return found[np.argsort(-scores, kind="stable")]


def search(user: User, text: str, *, near: bool = False) -> RecipeList:
    """Among the recipes that this person can see: those that are `ranked`, or else the `nearest`."""
    catalogue = current_catalogue()
    visible = catalogue.visible_to(user.pk)
    found = nearest(catalogue, text, visible, visible).positions if near else ranked(catalogue, text, visible)
    return RecipeList(user.pk, catalogue.ids[found])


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
