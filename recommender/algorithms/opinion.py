"""What a live model makes of one person: scores, fallbacks and reasons, each worked out when first needed."""

from functools import cached_property

import numpy as np

from recommender.algorithms.arrays import ratio, resized, round_predictions
from recommender.algorithms.base import Algorithm
from recommender.algorithms.cb import ContentBased, ingredient_scores
from recommender.algorithms.content import Content
from recommender.algorithms.crowd import Crowd
from recommender.algorithms.data import Floats, Mask, Profile
from recommender.algorithms.ease import Ease
from recommender.algorithms.reasons import Reason
from recommender.algorithms.taste import CLEAR, LIKED, NEUTRAL, Taste


class Opinion:
    curated = False  # whether lists are varied, and keep places for favourites and for new recipes

    def __init__(
        self, algorithm: Algorithm, fallback: ContentBased, content: Content, crowd: Crowd, profile: Profile
    ) -> None:
        self.algorithm, self._fallback = algorithm, fallback
        self.content, self.crowd, self.profile = content, crowd, profile
        self.size = len(content.items)
        self._reasons: dict[tuple[int, str], Reason] = {}

    @cached_property
    def taste(self) -> Taste:
        return Taste(self.content, self.profile)

    @property
    def in_stars(self) -> bool:
        return self.algorithm.predicts_ratings and not self.curated

    @cached_property
    def scores(self) -> Floats:
        scores = round_predictions(resized(self._score(), self.size, np.nan))
        if not self.in_stars and self.size and scores.min() == scores.max():
            scores[:] = np.nan  # it knows nothing, so the fallbacks speak
        return scores

    def _score(self) -> Floats:
        return self.algorithm.score(self.profile)

    @cached_property
    def fallback_scores(self) -> Floats:
        if isinstance(self.algorithm, ContentBased):
            return self.scores
        return round_predictions(self._fallback.score(self.profile))

    @cached_property
    def unwanted(self) -> Mask:
        """Items that come after the rest, whatever their score."""
        if not self.profile.taste:
            return np.zeros(self.size, bool)
        return self.content.holding(np.flatnonzero(self.taste.corrections <= -CLEAR))

    @cached_property
    def own_values(self) -> dict[int, float]:
        return dict(zip(self.profile.items.tolist(), self.profile.values.tolist(), strict=True))

    def reason(self, item: int, source: str) -> Reason:
        """What put `item` where it is, given the algorithm or fallback that placed it."""
        if (item, source) not in self._reasons:
            self._reasons[item, source] = self._reason(item, source)
        return self._reasons[item, source]

    def _reason(self, item: int, source: str) -> Reason:
        if source == "random":
            return Reason("random")
        if source == "cf" and self.scores[item] >= LIKED:
            return Reason("neighbours")
        if isinstance(self.algorithm, Ease) and source == "ease" and self.scores[item] > 0:
            because = self.algorithm.strongest_link(self.profile, item)
            if self.own_values.get(because, 0) >= LIKED and self.crowd.acclaim(item, self.profile):
                return Reason("together", items=(because,))
        if source in ("popular", "trending") and (kind := self.crowd.acclaim(item, self.profile)):
            return Reason(kind)
        if source in ("cb", "hybrid_recipe", "hybrid_ingr"):
            return self._by_ingredients(item, self.fallback_scores if source == "cb" else self.scores)
        return self._by_evidence(item, source)

    def _by_evidence(self, item: int, source: str) -> Reason:
        """Where the source had nothing to say, the tie was broken by ingredients or by chance."""
        if self.own_values.get(item, 0) >= LIKED:
            return Reason("again")
        breaks_ties = source in ("popular", "trending", "mean", "user_mean")
        if (
            breaks_ties
            and self.taste.strengths[self.content.held_by(item)].sum() > 0
            and (features := self.taste.liked_in(item))
        ):
            return Reason("ingredients", features)
        return Reason("variety")

    @cached_property
    def _ingredient_scores(self) -> Floats:
        return ingredient_scores(self.content.features, self.profile)

    @cached_property
    def _liked_ingredients(self) -> Floats:
        return np.where(self._ingredient_scores >= LIKED, self.taste.strengths, 0)

    def _by_ingredients(self, item: int, scores: Floats) -> Reason:
        if self.own_values.get(item, 0) >= LIKED:
            return Reason("again")
        if features := self.taste.liked_in(item, self._liked_ingredients):
            return Reason("ingredients", features)
        own = self._ingredient_scores[self.content.held_by(item)]
        alone = ratio(np.nansum(own), np.isfinite(own).sum(), NEUTRAL)
        if scores[item] < LIKED:
            return Reason("variety")
        return Reason("neighbour_ingredients" if scores[item] > alone + 1e-6 else "basics")
