"""What a person's rating of a dish would tell about the others, given their ratings so far."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from recommender.algorithms.content import Content
from recommender.algorithms.data import Floats, Indexes, Profile

USUAL = 3.4  # stars
# Variances in stars: of how generously someone rates, of their taste, and of what no ingredient explains.
GENEROSITY, TASTE, NOISE = 0.2, 1.0, 0.5
CENTREPIECE = 2.0  # beside 1 for another ingredient
CONTENDERS = 0.1  # the share of dishes that suggestions are drawn from
LATEST = 100  # answers and skips that are looked at


class Interview:
    """A Gaussian process over a few hundred dishes, in which alike dishes get alike ratings.

    An answer is worth the doubt that it would remove about the `judged` dishes. Each of those counts by its
    chance of being among the person's best, and the whole by the chance that they like the dish asked about.
    So the questions leave what they dislike, and tell apart what they may love.
    """

    def __init__(
        self, content: Content, judged: Indexes, candidates: Indexes, answers: Profile, skipped: Sequence[int]
    ) -> None:
        latest = slice(None) if answers.times is None else np.argsort(answers.times, kind="stable")
        rated, stars = answers.items[latest][-LATEST:], answers.values[latest][-LATEST:]
        passed = np.array(skipped[-LATEST:], np.int64)
        self.items = np.unique(np.concatenate([judged, candidates, rated, passed]))
        self._likeness = likeness = _likeness(content, self.items)
        self._judged, own = self.places(judged), self.places(rated)
        self._welcome = 1 - likeness[self.places(passed)].max(axis=0, initial=0)
        prior = GENEROSITY + TASTE * likeness
        gains = np.linalg.solve(prior[np.ix_(own, own)] + NOISE * np.eye(len(own)), prior[own]).T
        self._means, self._doubts = gains @ (stars - USUAL), prior - gains @ prior[own]

    def places(self, items: Indexes) -> Indexes:
        return np.searchsorted(self.items, items)

    def worth(self, places: Indexes) -> Floats:
        """Of asking about each of these."""
        means, variances = self._means[self._judged], self._doubts.diagonal()
        bar = np.quantile(means, 1 - CONTENDERS)
        chances = special.ndtr((means - bar) / np.sqrt(variances[self._judged]))
        chances /= chances.sum()
        shifts = self._doubts[np.ix_(places, self._judged)]
        shifts -= (shifts @ chances)[:, None]  # what moves all dishes alike changes no order
        shifts[self.items[places, None] == self.items[self._judged]] = 0  # one dish is no taste
        spread = variances[places] + NOISE
        liked = special.ndtr(self._means[places] / np.sqrt(spread))
        worth: Floats = shifts**2 @ chances / spread * liked * self._welcome[places]
        return worth

    def suppose_answered(self, place: int) -> None:
        """An answer removes the same doubt whatever it is. With none to follow up, keep clear of its like."""
        self._welcome *= 1 - 0.9 * self._likeness[place]
        shared = self._doubts[place].copy()
        self._doubts -= np.outer(shared, shared / (shared[place] + NOISE))


def _likeness(content: Content, items: Indexes) -> Floats:
    """The mean of two cosines. Rare terms lead one; the other sees the common foods that tastes divide on."""
    by_rarity = content.dense(items)
    weights = ~content.basic * np.where(content.centrepiece, CENTREPIECE, 1)
    held = content.features[items].multiply(weights).tocsr()
    shared = (held @ held.T).toarray()
    lengths = np.sqrt(np.maximum(shared.diagonal(), 1))
    likeness: Floats = (by_rarity @ by_rarity.T + shared / np.outer(lengths, lengths)) / 2
    np.fill_diagonal(likeness, 1)
    return likeness
