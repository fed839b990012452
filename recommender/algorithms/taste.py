"""The ingredients that one person likes and dislikes, as far as their history shows."""

from functools import cached_property

import numpy as np

from recommender.algorithms.arrays import entries, totals, weighted_rows
from recommender.algorithms.content import Content, Singles
from recommender.algorithms.data import Floats, Indexes, Profile

NEUTRAL = 3.0
LIKED = 3.5
NOTABLE = 0.15  # a strength that rests on more than one dish
CLEAR = 0.5  # a strength from which a like or dislike is acted on outright


class Taste:
    """`strengths` holds -1 to 1 for each feature. The person's own corrections replace what was inferred.

    A strength is high when several recipes agree, few disagree, and the ingredient turns up among them
    more often than it does in the catalogue. So three fish dishes speak for fish, but hardly for onion.
    """

    def __init__(self, content: Content, profile: Profile) -> None:
        self.content, self.profile = content, profile
        size = content.feature_count
        positions, owners = entries(content.features, profile.items)
        held = content.features.indices[positions]
        opinions = np.clip((profile.values - NEUTRAL) / 2, -1, 1)
        likes, dislikes = np.sqrt(np.maximum(opinions, 0)), np.maximum(-opinions, 0)
        pro, contra = totals(held, likes[owners], size), totals(held, dislikes[owners], size)
        met = np.flatnonzero((pro + contra > 0) & ~content.basic)
        pro, contra, share = pro[met], contra[met], content.share[met]
        balance = (pro - contra) / (pro + contra)
        support = np.where(balance > 0, pro, contra)
        expected = share * np.where(balance > 0, likes.sum(), dislikes.sum())
        lift = np.log((support + 0.7) / (expected + 0.7))
        weight = np.maximum(lift, 0.1) * support**2 / (support**2 + 5) * (1 + 2 * content.centrepiece[met])
        self.strengths: Floats = np.zeros(size)
        self.strengths[met] = np.tanh(balance * weight * 0.6)
        self._concentration = np.zeros(size)
        self._concentration[met] = pro / max(likes.sum(), 1)
        self._contrast = min(dislikes.sum() / 2, 1)
        self.corrections: Floats = np.zeros(size)
        for feature, value in profile.taste.items():
            if 0 <= feature < size and np.isfinite(value):
                self.strengths[feature] = self.corrections[feature] = min(max(value, -1), 1)

    @cached_property
    def evidence(self) -> Singles:
        """For each item, how far its ingredients speak for it."""
        return self.over_items(self.strengths)

    @cached_property
    def corrected(self) -> Singles:
        """For each item, the sum of the person's corrections of its ingredients."""
        return self.over_items(self.corrections)

    @cached_property
    def convictions(self) -> Floats:
        """The strengths that should override a crowd: clear dislikes, and what nearly every liked dish holds.

        They count for more where the person gives low ratings too, since then a high one is a choice.
        """
        firm = self.strengths * np.abs(self.strengths)
        firm = np.where(firm > 0, firm * self._concentration**2 * (0.25 + 0.75 * self._contrast), firm)
        firm[np.abs(firm) < 0.01] = 0
        return np.where(self.corrections != 0, self.corrections / 2, firm)

    def evidence_for(self, items: Indexes) -> Singles:
        if len(items) * 8 > len(self.content.items):
            return self.evidence[items]
        positions, owners = entries(self.content.features, items)
        strengths = self.strengths[self.content.features.indices[positions]]
        return totals(owners, strengths, len(items)).astype(np.float32)

    def over_items(self, weights: Floats) -> Singles:
        return weighted_rows(self.content.holders, weights)

    def liked_in(self, item: int, weights: Floats | None = None) -> tuple[int, ...]:
        """The one or two ingredients of `item` that speak most for it."""
        weights = self.strengths if weights is None else weights
        held = self.content.held_by(item)
        held = held[(weights[held] > 0) & (self.strengths[held] > 0) & ~self.content.basic[held]]
        first, *others = held[np.argsort(-weights[held], kind="stable")].tolist() or [None]
        if first is None:
            return ()
        families, strengths = self.content.families, self.strengths
        # "Salmon and dill" or "fish and dill", but never "fish and salmon".
        apart = [other for other in others if families[other] != first and families[first] != other]
        kinds = [other for other in others if families[other] == first and strengths[other] >= NOTABLE]
        return (*(kinds or [first])[:1], *(other for other in apart[:1] if strengths[other] >= NOTABLE / 3))
