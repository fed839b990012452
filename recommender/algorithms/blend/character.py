"""What each dish is like, beyond its very ingredients, and how near that is to what a person chooses."""

import copy
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recommender.algorithms.arrays import compact, ratio, resized, sum_of_rows, totals, with_data
from recommender.algorithms.blend.themes import SAMPLE, Themes
from recommender.algorithms.content import Content, Singles, word_matrix
from recommender.algorithms.data import Floats, Indexes, Items
from recommender.algorithms.styles import Method, Region, styles_of
from recommender.algorithms.words import WORD_COLUMNS, name_columns, promises, tag_column

NUTRIENTS = ("protein_g", "saturated_fat_g", "sugar_g")  # each as a share of the energy
EFFORT, NUTRITION = slice(0, 2), slice(2, None)  # rows of the measures
DOUBT = 10.0  # a person's leaning counts half once it rests on this many dishes
STYLE_DOUBT = 3.0
NEAR = 0.75  # standard deviations
CARRY_LIMIT = 0.15  # a crowd of one mind must not lift a lookalike above the dishes that it cooked
SMALL = 1000  # a catalogue that is described anew at every change
DRIFT = 0.1  # a larger one is, once this share of it has changed

Rows = Mapping[str, Singles]  # by the name of their signal


class Character:
    """Immutable: `over` gives a new one."""

    def __init__(self, content: Content) -> None:
        self._follow(content)
        items = content.items
        sample = np.random.default_rng(0).permutation(len(items))[:SAMPLE]
        self._themes, self._changes = Themes(self._bags(sample), len(items)), 0
        self._places = self._themes.of(self._bags(np.arange(len(items))))
        self._styles, self._titles = styles_of(items), _titles(items)
        self._summarise()

    def over(self, content: Content) -> "Character":
        """For a changed catalogue. Only the changed items are read, so that saving a recipe stays quick."""
        if content is self._content:
            return self
        size, rows = len(content.items), _changed(self._content.items, content.items)
        if size < SMALL or self._changes + len(rows) > DRIFT * size:
            return Character(content)
        new = copy.copy(self)
        new._follow(content)
        new._changes += len(rows)
        changed = content.items.take(rows)
        new._places = _patched(self._places, size, rows, self._themes.of(new._bags(rows)))
        new._styles = _patched(self._styles, size, rows, styles_of(changed))
        new._titles = _patched(self._titles, size, rows, _titles(changed))
        new._summarise()
        return new

    def _follow(self, content: Content) -> None:
        self._content = content
        self._names = word_matrix(map(name_columns, content.items.feature_names))

    def _bags(self, rows: Indexes) -> sparse.csr_array:
        """Items × the words of their ingredients, titles and tags."""
        content, tags = self._content, self._content.items.tags
        bags = content.features[rows] @ self._names + content.words[rows]
        if tags is not None:
            bags += word_matrix([*map(tag_column, tags[row])] for row in rows.tolist())
        return compact(bags, np.float32)

    def _summarise(self) -> None:
        content, size = self._content, len(self._content.items)
        self._mean_place = self._places.sum(axis=1) / max(size, 1)
        self._style_codes = self._styles[0].astype(np.intp) * len(Method) + self._styles[1]
        self._style_shares = [
            totals(row, None, len(kind)) / max(size, 1)
            for row, kind in zip(self._styles, (Region, Method), strict=True)
        ]
        measures = np.array([_standardised(values) for values in _measures(content)], np.float32)
        self._measured, self._measures = ~np.isnan(measures), np.nan_to_num(measures)
        self._spelling = _spelling(content, self._names)
        self._spelt_in = compact(self._spelling.T, np.float32)
        self._mean_words = self._spelt_in @ content.mean_vector
        # Where most ingredient names are one of a kind, as in raw lines, only their words can match.
        holders = content.share * size
        self._word_stress = 0.4 + float(holders[holders < 2.5].sum() / max(holders.sum(), 1))
        self.appeal = _appeal(content, self._titles)

    def word_lifts(self, seen: Singles, count: float) -> Singles:
        """For each term, how unusually often its words turn up in `seen`, a mixture of `count` dishes.

        So "chicken thighs" speaks for "chicken breast", however a source words its ingredients.
        """
        words = np.log((self._spelt_in @ seen + 0.5) / (self._mean_words * count + 0.5))
        lifts: Singles = self._spelling @ (self._word_stress * words)
        return lifts

    def match(self, items: Indexes, weights: Floats, rows: Rows) -> None:
        """Write how well each item matches these, in which a dislike has a negative weight."""
        sizes = np.abs(weights)
        place = (self._places[:, items] - self._mean_place[:, None]) @ weights / (sizes.sum() + DOUBT)
        leaning = self._measures[:, items] @ weights / (self._measured[:, items] @ sizes + DOUBT)
        sum_of_rows(place, self._places, rows["themes"])
        sum_of_rows(leaning[EFFORT], self._measures[EFFORT], rows["effort"])
        sum_of_rows(leaning[NUTRITION], self._measures[NUTRITION], rows["nutrition"])
        lifts = np.add.outer(*self._style_lifts(items, weights)).astype(np.float32)
        lifts.take(self._style_codes, out=rows["style"], mode="clip")

    def carried_from(self, likes: Singles) -> Singles:
        """From -1 to 1: how well each item's themes match those of the items with these many likes."""
        count = float(likes.sum())
        place = (self._places @ likes - count * self._mean_place) / (count + 5 * DOUBT)
        return sum_of_rows(place / np.hypot(np.linalg.norm(place), CARRY_LIMIT), self._places)

    def _style_lifts(self, items: Indexes, weights: Floats) -> Iterator[Floats]:
        for styles, shares in zip(self._styles[:, items], self._style_shares, strict=True):
            lifts = np.zeros(len(shares))
            for sign in (1, -1):
                seen = totals(styles, np.maximum(sign * weights, 0), len(shares))
                lifts += sign * np.log((seen + STYLE_DOUBT) / (shares * seen.sum() + STYLE_DOUBT))
            lifts[0] = 0  # dishes of no known style are not thereby alike
            yield lifts

    def shared_style(self, item: int, liked: Indexes) -> Region | Method | None:
        """A style of `item` that three or more of `liked` have, at twice the catalogue's rate or more."""
        for row, (styles, shares) in enumerate(zip(self._styles, self._style_shares, strict=True)):
            style = int(styles[item])
            if style and np.count_nonzero(styles[liked] == style) >= max(3, 2 * shares[style] * len(liked)):
                return Method(style) if row else Region(style)
        return None

    def is_near(self, item: int, liked: Indexes, measures: slice) -> bool:
        """Whether `item` lies near the mean of three or more of `liked`, in all of `measures` that it has."""
        values, known = self._measures[measures], self._measured[measures]
        counts, own = known[:, liked].sum(axis=1), known[:, item]
        gaps = np.abs(values[:, item] - values[:, liked].sum(axis=1) / np.maximum(counts, 1))
        return bool(own.any() and ((counts >= 3) & (gaps <= NEAR))[own].all())


def _patched(table: NDArray[Any], size: int, items: Indexes, columns: NDArray[Any]) -> NDArray[Any]:
    table = resized(table, size).copy()
    table[:, items] = columns
    return table


def _changed(old: Items, new: Items) -> Indexes:
    """The items that are new, or have other ingredients, another title or other tags."""
    known = min(len(old), len(new))
    marks = np.random.default_rng(0).random(max(old.features.shape[1], new.features.shape[1]))
    before, after = ((items.features @ marks[: items.features.shape[1]])[:known] for items in (old, new))
    changed = np.abs(before - after) > 1e-12
    for was, now in ((old.titles, new.titles), (old.tags, new.tags)):
        if was is None or now is None:
            changed |= was is not now
        else:
            changed[[row for row, (one, other) in enumerate(zip(was, now, strict=False)) if one != other]] = (
                True
            )
    return np.concatenate([np.flatnonzero(changed), np.arange(known, len(new))])


def _measures(content: Content) -> list[Floats]:
    """Effort, then nutrition. NaN where unknown."""
    given, unknown = content.items.measures, np.full(len(content.items), np.nan)
    counts, energy = np.diff(content.features.indptr), given.get("energy_kcal", unknown)
    shares = [ratio(given.get(key, unknown), energy + 20) for key in NUTRIENTS]
    return [np.where(counts > 0, counts, np.nan), given.get("minutes", unknown), energy, *shares]


def _standardised(values: Floats) -> Floats:
    """On a log scale and clipped, since a recipe that makes 40 servings is often filed as one."""
    known = np.isfinite(values) & (values >= 0)
    scores = np.full(len(values), np.nan)
    if known.any():
        logs = np.log(values[known] + np.median(values[known]) / 2 + 1e-6)
        clipped = np.clip((logs - logs.mean()) / (logs.std() + 1e-3), -2, 2)
        scores[known] = clipped - clipped.mean()
    return scores


def _spelling(content: Content, names: sparse.csr_array) -> sparse.csr_array:
    """Terms × the words in use, as unit rows in which a rarer word counts more."""
    titles = word_matrix([column] for column in content.word_columns.tolist())
    terms = compact(sparse.vstack([names, titles], format="csr"), np.float32)
    holders = (
        np.concatenate(
            [
                content.share * len(content.items),
                totals(content.words.indices, None, WORD_COLUMNS)[content.word_columns],
            ]
        )
        @ terms
    )
    used = np.flatnonzero(holders)
    terms = compact(terms[:, used], np.float32)
    weights = np.log1p(len(content.items) / holders[used]).astype(np.float32)[terms.indices]
    lengths = np.sqrt(with_data(terms, weights**2).sum(axis=1))
    return with_data(terms, weights / np.repeat(lengths, np.diff(terms.indptr)))


def _titles(items: Items) -> Singles:
    """Two rows: how many words each title has, and whether it promises an easy or a very good dish."""
    titles = [""] * len(items) if items.titles is None else items.titles
    return np.array([[len(title.split()) for title in titles], [*map(promises, titles)]], np.float32)


def _appeal(content: Content, titles: Singles) -> Singles:
    """What draws people with no ratings to go by: a typical dish, whose title says much and promises more."""
    typical, length = (
        np.nan_to_num(_standardised(np.where(row > 0, row, np.nan)))
        for row in (content.dot(content.mean_vector), titles[0])
    )
    appeal: Singles = (typical + 0.7 * length + 2 * titles[1]).astype(np.float32)
    return appeal
