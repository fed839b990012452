"""The `blend` algorithm."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from recommender.algorithms.base import Algorithm, State
from recommender.algorithms.blend.learning import learn_weights
from recommender.algorithms.blend.opinion import BlendOpinion
from recommender.algorithms.blend.signals import GROUPS, ROW, SHIPPED_WEIGHTS, Reading, Signals
from recommender.algorithms.blend.stars import Stars
from recommender.algorithms.data import Dataset, Floats, Interactions, Items, Profile
from recommender.algorithms.history import joined, pack, unpack

LEARNING_BUDGET = 55_000_000  # examples × items


class Blend(Algorithm):
    """`score` is the log-odds of being cooked next, up to a constant; `predict` gives stars."""

    name = "blend"
    label = "Blend"
    ranks_by_stars = False
    default_reranker = "varied"
    opinion_type = BlendOpinion
    tuned_state = ("signals", "weights", "mean", "dish_effects", "variances")

    @dataclass(frozen=True)
    class Parameters:
        examples: int = field(default=1500, metadata={"min": 0, "max": 20_000})  # 0: the shipped weights
        without: Literal[
            "nothing",
            "trend",
            "popularity",
            "habit",
            "season",
            "kin",
            "trails",
            "taste",
            "character",
            "appeal",
            "carried",
        ] = "nothing"

    parameters: Parameters

    def fit(self, dataset: Dataset) -> Self:
        events, rng = dataset.interactions, np.random.default_rng(self.seed % 2**64)
        self._signals = Signals(events, dataset.items, self.seed)
        used = self._used
        count = min(self.parameters.examples, max(LEARNING_BUDGET // (len(dataset.items) + 1), 240))
        self._weights = used * learn_weights(self._signals, events, SHIPPED_WEIGHTS, used, count, rng)
        self._stars = Stars.fit(events, self._signals.content, rng)
        return self

    @property
    def _used(self) -> Floats:
        return np.array([group != self.parameters.without for group in GROUPS], np.float64)

    @property
    def weights(self) -> dict[str, float]:
        """Each signal's weight, as learned."""
        return dict(zip(ROW, self._weights.tolist(), strict=True))

    def weigh(self, profile: Profile) -> tuple[Reading, Floats]:
        """The signals for this person, and the weight that each gets."""
        reading = self._signals.read(profile)
        return reading, self._weights * reading.trust

    def score(self, profile: Profile) -> Floats:
        reading, weights = self.weigh(profile)
        return reading.total(weights)

    def predict(self, profile: Profile) -> Floats:
        return self._stars.predict(profile, self._signals.content)

    def observe(self, interactions: Interactions) -> None:
        self._signals = self._signals.extended(interactions)

    def set_items(self, items: Items) -> None:
        self._signals = self._signals.over(items)

    def state(self) -> State:
        events = joined(*self._signals.events())
        events = events if self._signals.dated else replace(events, times=None)
        return pack(events) | self._stars.state() | {"signals": np.array(list(ROW)), "weights": self._weights}

    def restore(self, state: Mapping[str, NDArray[Any]], items: Items) -> Self:
        self._signals = Signals(unpack(state), items, self.seed)
        return self._tune(state)

    def tuned(self, parameters: Parameters, state: Mapping[str, NDArray[Any]]) -> Self:
        other = copy.copy(self)
        other.parameters = parameters
        return other._tune(state)

    def _tune(self, state: Mapping[str, NDArray[Any]]) -> Self:
        self._stars = Stars.restore(state)
        # A model saved by a release with other signals keeps working, on the shipped weights.
        same_signals = state["signals"].tolist() == list(ROW)
        self._weights = state["weights"] if same_signals else self._used * SHIPPED_WEIGHTS
        return self
