"""Live serving without the web: one algorithm, its fallbacks, and lists with reasons."""

import copy
import math
import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import special

from recommender.algorithms.base import Algorithm, State
from recommender.algorithms.blend.model import Blend
from recommender.algorithms.blend.opinion import BlendOpinion
from recommender.algorithms.cb import ContentBased
from recommender.algorithms.content import Content
from recommender.algorithms.crowd import Crowd
from recommender.algorithms.data import Dataset, Floats, Indexes, Interactions, Items, Mask, Profile
from recommender.algorithms.discovery import items_to_rate, similar_items
from recommender.algorithms.lineup import Lineup, Pick
from recommender.algorithms.opinion import Opinion
from recommender.algorithms.reasons import Reason, describe
from recommender.algorithms.registry import create
from recommender.algorithms.taste import NEUTRAL, Taste

__all__ = ["LiveModel", "Pick", "Reason", "describe", "items_to_rate", "similar_items"]

TICK = 600  # seconds. The clock is read as the end of the current tick, so that scores can be reused
REMEMBERED_SCORES = 700_000  # people × items; at most about 70 MB


@dataclass(frozen=True)
class _Snapshot:
    """All that a request reads. An update swaps in a new one, which remembers no opinions."""

    algorithm: Algorithm
    fallback: ContentBased
    content: Content
    crowd: Crowd
    opinions: dict[Hashable, Opinion] = field(default_factory=dict, init=False)


class LiveModel:
    """Any method may be called from any thread."""

    def __init__(self, spec: str, algorithm: Algorithm, items: Items, crowd: Crowd, trained: int) -> None:
        self.spec, self._trained = spec, trained
        self._snapshot = _Snapshot(algorithm, ContentBased().restore({}, items), Content.of(items), crowd)
        self._updating, self._remembering = threading.Lock(), threading.Lock()

    @classmethod
    def train(cls, spec: str, dataset: Dataset, seed: int = 0) -> Self:
        algorithm = create(spec, seed).fit(dataset)
        return cls(spec, algorithm, dataset.items, Crowd.of(dataset.interactions), len(dataset.items))

    def state(self) -> State:
        snapshot = self._snapshot
        parts = {"algorithm": snapshot.algorithm.state(), "crowd": snapshot.crowd.state()}
        state = {f"{name}.{key}": array for name, part in parts.items() for key, array in part.items()}
        return state | {"seed": np.array(snapshot.algorithm.seed), "trained": np.array(self._trained)}

    @classmethod
    def restore(cls, spec: str, state: Mapping[str, NDArray[Any]], items: Items) -> Self:
        def part(prefix: str) -> State:
            return {key.removeprefix(prefix): state[key] for key in state if key.startswith(prefix)}

        algorithm = create(spec, int(state["seed"])).restore(part("algorithm."), items)
        return cls(spec, algorithm, items, Crowd(part("crowd.")), int(state["trained"]))

    @property
    def algorithm(self) -> Algorithm:
        return self._snapshot.algorithm

    def popularity(self) -> Floats:
        """How many people liked each item."""
        snapshot = self._snapshot
        return snapshot.crowd.fans(len(snapshot.content.items)).copy()

    def set_items(self, items: Items) -> None:
        with self._updating:
            algorithm = copy.copy(self.algorithm)
            algorithm.set_items(items)
            fallback, content = ContentBased().restore({}, items), Content.of(items)
            self._snapshot = _Snapshot(algorithm, fallback, content, self._snapshot.crowd)

    def observe(self, interactions: Interactions) -> None:
        """Each person counts once for each item, so a row that was seen before does no harm."""
        if not len(interactions):
            return
        with self._updating:
            crowd, unseen = self._snapshot.crowd.extended(interactions)
            algorithm = copy.copy(self.algorithm)
            if len(unseen):
                algorithm.observe(unseen)
            self._snapshot = replace(self._snapshot, algorithm=algorithm, crowd=crowd)

    def rank(
        self,
        profile: Profile,
        allowed: Mask,
        k: int,
        *,
        last: Mask | None = None,
        nudge: Callable[[Indexes], Floats] | None = None,
        seed: int = 0,
        preferred: Sequence[Mask] = (),
    ) -> list[Pick]:
        """The best `k` allowed items, or all of them. Those in `last` come after all others.

        `nudge` gives -1 to 1 for each item of a shortlist, and moves it mildly. `seed` settles the ties.
        The best of each of the `preferred` groups gets a place near the top, in their order.
        """
        opinion = self._opinion(profile)
        allowed = _fitted(allowed, opinion.size)
        later = np.zeros(opinion.size, bool) if last is None else _fitted(last, opinion.size)
        lineup = Lineup(opinion, k, nudge, int(seed), self._trained)
        return lineup.picks(
            allowed & ~later, allowed & later, [_fitted(group, opinion.size) for group in preferred]
        )

    def taste(self, profile: Profile) -> list[tuple[int, float]]:
        """Features with a strength from -1 to 1, best liked first. Corrections are always among them."""
        content = self._snapshot.content
        strengths = Taste(content, _within(profile, len(content.items))).strengths
        shown = np.abs(strengths) >= 0.02
        shown[[feature for feature in profile.taste if 0 <= feature < len(shown)]] = True
        features = np.flatnonzero(shown)
        features = features[np.argsort(-strengths[features], kind="stable")]
        return list(zip(features.tolist(), strengths[features].tolist(), strict=True))

    def liking(self, profile: Profile) -> Floats:
        """From 0 to 1 for every item, where 0.5 is no opinion. The person's own ratings count most."""
        opinion = self._opinion(profile)
        scores, profile = opinion.scores, opinion.profile
        known = ~np.isnan(scores)
        liking = (np.nan_to_num(opinion.fallback_scores, nan=NEUTRAL) - 1) / 4
        if opinion.in_stars:
            liking[known] = (scores[known] - 1) / 4
        elif known.any():
            liking[known] = special.expit(
                (scores[known] - scores[known].mean()) / (scores[known].std() + 1e-9)
            )
        fans = opinion.crowd.fans(opinion.size)
        liking = 0.7 * liking + 0.3 * special.expit(3.0 * opinion.taste.evidence + 0.3 * np.log1p(fans))
        liking += 0.5 * (1 - liking) * np.clip(opinion.taste.corrected, 0, 1)
        liking[profile.items] = 0.2 * liking[profile.items] + 0.8 * (profile.values - 1) / 4
        liking[opinion.unwanted] *= 0.2
        return np.asarray(np.clip(liking, 0, 1))

    def _opinion(self, profile: Profile) -> Opinion:
        snapshot = self._snapshot
        size = len(snapshot.content.items)
        profile = _within(profile, size)
        if profile.now is not None:
            profile = replace(profile, now=(math.floor(profile.now / TICK) + 1.0) * TICK)
        arrays = (profile.items, profile.values, profile.times)
        history = tuple(None if array is None else array.tobytes() for array in arrays)
        key = (profile.user, profile.now, history, frozenset(profile.taste.items()))
        kind = BlendOpinion if isinstance(snapshot.algorithm, Blend) else Opinion
        with self._remembering:
            opinions = snapshot.opinions
            opinion = opinions.pop(key, None) or kind(
                snapshot.algorithm, snapshot.fallback, snapshot.content, snapshot.crowd, profile
            )
            opinions[key] = opinion
            if len(opinions) > min(64, REMEMBERED_SCORES // (size + 1) + 1):
                del opinions[next(iter(opinions))]
        return opinion


def _fitted(mask: Mask, size: int) -> Mask:
    """Another thread may have grown the catalogue since the caller made its mask."""
    return mask if len(mask) == size else np.pad(mask[:size], (0, max(size - len(mask), 0)))


def _within(profile: Profile, size: int) -> Profile:
    """A private copy of `profile`, without items that the model has not been told of yet."""
    known = profile.items < size
    times = None if profile.times is None else profile.times[known].astype(np.float64)
    items, values = profile.items[known].astype(np.int64), profile.values[known].astype(np.float64)
    return Profile(items, values, times, profile.user, profile.now, dict(profile.taste))
