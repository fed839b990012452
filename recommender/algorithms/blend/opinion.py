"""`blend` served live: each reason names the signal that lifted the item most."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from recommender.algorithms.arrays import entries, totals
from recommender.algorithms.blend.character import EFFORT, NUTRITION
from recommender.algorithms.blend.signals import GROUPS, ROW, Reading
from recommender.algorithms.data import Floats, Indexes
from recommender.algorithms.opinion import AVERSION as AVERSION
from recommender.algorithms.opinion import Opinion
from recommender.algorithms.reasons import Reason
from recommender.algorithms.styles import in_words
from recommender.algorithms.taste import LIKED, NOTABLE, Taste

if TYPE_CHECKING:
    from recommender.algorithms.blend.model import Blend

SLIGHT = 0.05  # a lift in log-odds that is not worth a word
SOME_PEOPLE = 0.1  # the trust that four other people get

_NAMES = ("taste", "trails", "kin", "trend", "popularity", "season", "character", "carried")
_MEMBERS = np.array(_NAMES)[:, None] == GROUPS


class BlendOpinion(Opinion):
    algorithm: "Blend"

    @cached_property
    def _weighed(self) -> tuple[Reading, Floats]:
        return self.algorithm.weigh(self.profile)

    def _score(self) -> Floats:
        reading, weights = self._weighed
        return reading.total(weights)

    @cached_property
    def taste(self) -> Taste:
        return self._weighed[0].taste

    @cached_property
    def _typical(self) -> Floats:
        """Each signal's mean, over an even sample of the catalogue."""
        means: Floats = self._weighed[0].values[:, :: self.size // 200 + 1].mean(axis=1)
        return means

    def _reason(self, item: int, source: str) -> Reason:
        if source != self.algorithm.name or item in self.own_values:
            return super()._reason(item, source)
        reading, weights = self._weighed
        lifts = _MEMBERS @ (weights * (reading.values[:, item] - self._typical))
        for group in np.argsort(-lifts, kind="stable").tolist():
            if lifts[group] > SLIGHT and (reason := self._in_words(item, _NAMES[group])):
                return reason
        return Reason("variety")

    def _in_words(self, item: int, group: str) -> Reason | None:
        """None where nothing true can be said, or where it would rest on one other person."""
        if group == "taste":
            return self._by_taste(item)
        if group == "character":
            return self._by_character(item)
        if group == "carried":
            reading, row = self._weighed[0], ROW["carried_over"]
            return (
                Reason("carried")
                if reading.trust[row] > SOME_PEOPLE and reading.values[row, item] > 0
                else None
            )
        if group == "kin" and self._weighed[0].values[ROW["kin"], item] <= 0:
            return None
        acclaim = self.crowd.acclaim(item, self.profile)
        if acclaim is None:
            return None
        if group == "trails":
            return self._by_trails(item)
        if group == "kin":
            return Reason("neighbours")
        return Reason("season" if group == "season" else acclaim)

    @cached_property
    def _pulls(self) -> Floats:
        """What each feature adds to the score of an item of ordinary length."""
        reading, weights = self._weighed
        size = self.content.feature_count
        soft = weights[ROW["ingredients"]] * reading.term_lifts[:size] * self.content.rarity[:size] / 12
        pulls: Floats = soft + weights[ROW["convictions"]] * self.taste.convictions
        return pulls

    @cached_property
    def _liked(self) -> Indexes:
        return self.profile.items[self.profile.values >= LIKED]

    def _by_taste(self, item: int) -> Reason | None:
        if self.profile.taste and (features := self.taste.liked_in(item, self.taste.corrections)):
            return Reason("correction", features)
        features = self.taste.liked_in(item, self._pulls)
        if features and self.taste.strengths[list(features)].max() >= NOTABLE:
            return Reason("ingredients", features)
        # No ingredient stands out, so the lift comes from a likeness to one dish.
        liked, vectors = self._liked[-200:], self.content.vectors
        positions, owners = entries(vectors, liked)
        target = self.content.mixture(np.array([item]), np.ones(1))
        cosines = totals(owners, vectors.data[positions] * target[vectors.indices[positions]], len(liked))
        if cosines.max(initial=0) >= 0.2:
            return Reason("similar", items=(int(liked[cosines.argmax()]),))
        return Reason("ingredients", features) if features else None

    def _by_character(self, item: int) -> Reason | None:
        reading, weights = self._weighed
        assert reading.character is not None
        lifts = {
            name: weights[ROW[name]] * reading.values[ROW[name], item]
            for name in ("style", "effort", "nutrition")
        }
        name = max(lifts, key=lifts.__getitem__)
        if name == "style":
            style = reading.character.shared_style(item, self._liked)
            return None if style is None else Reason("style", style=in_words(style))
        near = reading.character.is_near(item, self._liked, EFFORT if name == "effort" else NUTRITION)
        return Reason(name) if near else None

    def _by_trails(self, item: int) -> Reason | None:
        trails = self._weighed[0].trails
        assert trails is not None
        steps = np.flatnonzero(trails.items.ravel() == item)
        sources, places = np.unique(trails.sources[steps // trails.items.shape[1]], return_inverse=True)
        weights = trails.weights.ravel()[steps]
        people = totals(places, weights > 0, len(sources))
        sums = totals(places, weights, len(sources)) * (people > 1) * np.isin(sources, self._liked)
        return Reason("together", items=(int(sources[sums.argmax()]),)) if sums.any() else None
