"""What a live model makes of one person: scores, fallbacks and reasons, each worked out when first needed."""

from functools import cached_property

import numpy as np

from recommender.algorithms.arrays import ratio, resized, round_predictions
from recommender.algorithms.base import Algorithm, Grounds
from recommender.algorithms.cb import ContentBased, ingredient_scores
from recommender.algorithms.content import Content
from recommender.algorithms.crowd import Crowd
from recommender.algorithms.data import Floats, Mask, Profile
from recommender.algorithms.ordering import ALIKE
from recommender.algorithms.reasons import Reason
from recommender.algorithms.taste import CLEAR, LIKED, NEUTRAL, Taste

AVERSION = 0.6  # the strength from which a dislike is clear

_FALLBACK_GROUNDS: dict[str, Grounds] = {"cb": "ingredients", "popular": "acclaim"}


class Opinion:
    """A reranker reads `scores`, `content.items` and `profile`, and asks `reason` for each of its picks."""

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
        return self.algorithm.predicts_ratings and self.algorithm.ranks_by_stars

    @property
    def curated(self) -> bool:
        """Whether the scorer's lists are varied where a spec names no reranker."""
        return self.algorithm.default_reranker == "varied"

    @cached_property
    def stars(self) -> Floats:
        """What the person would give each item, or NaN."""
        if not self.algorithm.predicts_ratings:
            return np.full(self.size, np.nan)
        if self.in_stars:
            return self.scores
        return resized(self.algorithm.predict(self.profile), self.size, np.nan)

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
        if self.algorithm.name == self._fallback.name:
            return self.scores
        return round_predictions(self._fallback.score(self.profile))

    @cached_property
    def unwanted(self) -> Mask:
        """Whatever holds an ingredient that the person said they dislike."""
        if not self.profile.taste:
            return np.zeros(self.size, bool)
        return self.content.holding(np.flatnonzero(self.taste.corrections <= -CLEAR))

    @cached_property
    def clearly_disliked(self) -> Mask:
        """That, and whatever holds an ingredient that their history speaks clearly against."""
        taste = self.taste
        return self.content.holding(
            np.flatnonzero((taste.strengths <= -AVERSION) | (taste.corrections <= -CLEAR))
        )

    @cached_property
    def own_values(self) -> dict[int, float]:
        return dict(zip(self.profile.items.tolist(), self.profile.values.tolist(), strict=True))

    def reason(self, item: int, source: str) -> Reason:
        """What put `item` where it is, given the algorithm or fallback that placed it."""
        if (item, source) not in self._reasons:
            self._reasons[item, source] = self._reason(item, source)
        return self._reasons[item, source]

    def _reason(self, item: int, source: str) -> Reason:
        is_own = source == self.algorithm.name
        grounds = self.algorithm.grounds if is_own else _FALLBACK_GROUNDS.get(source, "")
        if grounds == "chance":
            return Reason("random")
        if grounds == "neighbours" and self._others_enjoyed(item):
            return Reason("neighbours")
        if grounds in ("together", "similar") and (reason := self._by_link(item, grounds)):
            return reason
        if grounds == "acclaim" and (kind := self.crowd.acclaim(item, self.profile)):
            return Reason(kind)
        if grounds == "ingredients":
            return self._by_ingredients(item, self.scores if is_own else self.fallback_scores)
        return self._by_evidence(item, breaks_ties=grounds in ("acclaim", "ties"))

    def _others_enjoyed(self, item: int) -> bool:
        if self.in_stars:
            return bool(self.scores[item] >= LIKED)
        return bool(self.scores[item] > 0 and self.crowd.acclaim(item, self.profile))

    def _by_link(self, item: int, kind: str) -> Reason | None:
        because = self.algorithm.strongest_link(self.profile, item) if self.scores[item] > 0 else None
        if because is None or because == item or self.own_values.get(because, 0) < LIKED:
            return None
        if kind == "similar":
            both = self.content.dense(np.array([item, because]))
            is_true = bool(both[0] @ both[1] >= ALIKE)
        else:
            is_true = self.crowd.acclaim(item, self.profile) is not None
        return Reason(kind, items=(because,)) if is_true else None

    def _by_evidence(self, item: int, breaks_ties: bool) -> Reason:
        """Where the source had nothing to say, the tie was broken by ingredients or by chance."""
        if self.own_values.get(item, 0) >= LIKED:
            return Reason("again")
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
