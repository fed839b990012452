"""Live serving without the web: one fitted scorer, its fallbacks, and the lists that are made of them."""

import copy
import hashlib
import math
import threading
import zlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from recommender.algorithms.base import Algorithm, State
from recommender.algorithms.cb import ContentBased
from recommender.algorithms.content import Content
from recommender.algorithms.crowd import Crowd
from recommender.algorithms.data import Dataset, Floats, Indexes, Interactions, Items, Mask, Profile
from recommender.algorithms.discovery import items_to_rate, similar_items
from recommender.algorithms.lineup import Pick
from recommender.algorithms.memory import release_freed_memory
from recommender.algorithms.opinion import Opinion
from recommender.algorithms.pipeline import Pipeline
from recommender.algorithms.reasons import Reason, describe
from recommender.algorithms.registry import create
from recommender.algorithms.rerankers import Request
from recommender.algorithms.samplers import Draw
from recommender.algorithms.taste import Taste

__all__ = ["LiveModel", "Pick", "Reason", "describe", "items_to_rate", "similar_items"]

LOWEST_WELCOME_RATING = 3  # what a person rated lower is not suggested to them again
TICK = 600  # seconds. The clock is read as the end of the current tick, so that scores can be reused
REMEMBERED_SCORES = 450_000  # people × items; at most about 70 MB


@dataclass(frozen=True)
class _Snapshot:
    """All that a request reads. An update swaps in a new one, which remembers no opinions."""

    algorithm: Algorithm
    fallback: ContentBased
    content: Content
    crowd: Crowd
    opinions: dict[Hashable, Opinion] = field(default_factory=dict, init=False)


class _Shared:
    """What a model and its variants hold once."""

    def __init__(self, snapshot: _Snapshot) -> None:
        self.snapshot = snapshot
        self.updating, self.remembering = threading.Lock(), threading.Lock()


class LiveModel:
    """Any method may be called from any thread."""

    def __init__(self, spec: str, algorithm: Algorithm, items: Items, crowd: Crowd, trained: int) -> None:
        self.spec, self._trained = spec, trained
        self.pipeline = Pipeline.after(algorithm, spec)
        self._shared = _Shared(
            _Snapshot(algorithm, ContentBased().restore({}, items), Content.of(items), crowd)
        )
        self._tune: Callable[[Algorithm], Algorithm] = _as_it_is

    @classmethod
    def train(cls, spec: str, dataset: Dataset, seed: int = 0) -> Self:
        return cls.around(create(spec, seed).fit(dataset), dataset, spec)

    @classmethod
    def around(cls, algorithm: Algorithm, dataset: Dataset, pipeline: Pipeline | str | None = None) -> Self:
        """Serve a scorer that was fitted on `dataset`, through the later stages of `pipeline` or its own."""
        spec = str(pipeline or algorithm.name)
        return cls(spec, algorithm, dataset.items, Crowd.of(dataset.interactions), len(dataset.items))

    def state(self) -> State:
        snapshot = self._snapshot
        parts = {"algorithm": self._tune(snapshot.algorithm).state(), "crowd": snapshot.crowd.state()}
        state = {f"{name}.{key}": array for name, part in parts.items() for key, array in part.items()}
        return state | {"seed": np.array(snapshot.algorithm.seed), "trained": np.array(self._trained)}

    @classmethod
    def restore(cls, spec: str, state: Mapping[str, NDArray[Any]], items: Items) -> Self:
        def part(prefix: str) -> State:
            return {key.removeprefix(prefix): state[key] for key in state if key.startswith(prefix)}

        algorithm = create(spec, int(state["seed"])).restore(part("algorithm."), items)
        return cls(spec, algorithm, items, Crowd(part("crowd.")), int(state["trained"]))

    @staticmethod
    def shareable_part(spec: str, state: Mapping[str, NDArray[Any]]) -> Hashable | None:
        """Equal for stored models that can be each other's `variant`. None for one that cannot be any."""
        kind = type(create(spec))
        if "tuned_state" not in vars(kind):  # A subclass may have parameters that bear on more.
            return None
        digest = hashlib.sha256()
        for key in sorted(state.keys() - {f"algorithm.{name}" for name in kind.tuned_state}):
            digest.update(f"{key} {state[key].dtype} {state[key].shape}".encode())
            digest.update(np.ascontiguousarray(state[key]).data)
        return kind, digest.digest()

    def variant(self, spec: str, state: Mapping[str, NDArray[Any]]) -> Self:
        """As `restore`, in next to no memory. From then on, an update of either model is one of both."""
        unfitted, other = create(spec), copy.copy(self)
        own = {name: state[f"algorithm.{name}"] for name in unfitted.tuned_state}
        other.spec, other._tune = spec, lambda algorithm: algorithm.tuned(unfitted.parameters, own)
        other.pipeline = Pipeline.after(other.algorithm, spec)
        return other

    @property
    def algorithm(self) -> Algorithm:
        return self._tune(self._snapshot.algorithm)

    @property
    def _snapshot(self) -> _Snapshot:
        return self._shared.snapshot

    def popularity(self) -> Floats:
        """How many people liked each item."""
        snapshot = self._snapshot
        return snapshot.crowd.fans(len(snapshot.content.items)).copy()

    def forget_opinions(self) -> None:
        """Frees memory for building what will replace this model."""
        with self._shared.remembering:
            self._snapshot.opinions.clear()
        release_freed_memory()

    def set_items(self, items: Items) -> None:
        with self._shared.updating:
            self.forget_opinions()
            algorithm = copy.copy(self._snapshot.algorithm)
            algorithm.set_items(items)
            fallback, content = ContentBased().restore({}, items), Content.of(items)
            self._shared.snapshot = _Snapshot(algorithm, fallback, content, self._snapshot.crowd)

    def observe(self, interactions: Interactions) -> None:
        """Each person counts once for each item, so a row that was seen before does no harm."""
        if not len(interactions):
            return
        with self._shared.updating:
            crowd, unseen = self._snapshot.crowd.extended(interactions)
            algorithm = copy.copy(self._snapshot.algorithm)
            if len(unseen):
                algorithm.observe(unseen)
            self._shared.snapshot = replace(self._snapshot, algorithm=algorithm, crowd=crowd)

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
        pipeline: Pipeline | None = None,
    ) -> list[Pick]:
        """The best `k` allowed items, or all of them. The arguments are those of a `Request`."""
        last = np.zeros_like(allowed) if last is None else last
        return self.answer(profile, Request(allowed, k, last, nudge, int(seed), preferred), pipeline).picks

    def answer(self, profile: Profile, request: Request, pipeline: Pipeline | None = None) -> Draw:
        """The list, and the pool that it was drawn from. `pipeline` replaces the stages after the scorer."""
        opinion = self._opinion(profile)
        request = replace(
            request,
            allowed=_fitted(request.allowed, opinion.size),
            last=_fitted(request.last, opinion.size),
            preferred=[_fitted(group, opinion.size) for group in request.preferred],
            first_new=self._trained,
        )
        return (pipeline or self.pipeline).run(opinion, request)

    def taste(self, profile: Profile) -> list[tuple[int, float]]:
        """Features with a strength from -1 to 1, best liked first. Corrections are always among them."""
        content = self._snapshot.content
        strengths = Taste(content, _within(profile, len(content.items))).strengths
        shown = np.abs(strengths) >= 0.02
        shown[[feature for feature in profile.taste if 0 <= feature < len(shown)]] = True
        features = np.flatnonzero(shown)
        features = features[np.argsort(-strengths[features], kind="stable")]
        return list(zip(features.tolist(), strengths[features].tolist(), strict=True))

    def liking(self, profile: Profile, pipeline: Pipeline | None = None) -> Floats:
        """From 0 to 1 for every item, where 0.5 is no opinion. The person's own ratings count most."""
        return (pipeline or self.pipeline).reranker.liking(self._opinion(profile))

    def stars(self, profile: Profile) -> Floats:
        """What the person would give each item; NaN where the scorer cannot say."""
        return np.clip(self._opinion(profile).stars, 1, 5)

    def _opinion(self, profile: Profile) -> Opinion:
        snapshot = self._snapshot
        size = len(snapshot.content.items)
        profile = _within(profile, size)
        if profile.now is not None:
            profile = replace(profile, now=(math.floor(profile.now / TICK) + 1.0) * TICK)
        arrays = (profile.items, profile.values, profile.times)
        history = tuple(None if array is None else array.tobytes() for array in arrays)
        key = (self._tune, profile.user, profile.now, history, frozenset(profile.taste.items()))
        kind = snapshot.algorithm.opinion_type or Opinion
        with self._shared.remembering:
            opinions = snapshot.opinions
            opinion = opinions.pop(key, None) or kind(
                self._tune(snapshot.algorithm), snapshot.fallback, snapshot.content, snapshot.crowd, profile
            )
            opinions[key] = opinion
            if len(opinions) > min(64, REMEMBERED_SCORES // (size + 1) + 1):
                del opinions[next(iter(opinions))]
        return opinion


def _as_it_is(algorithm: Algorithm) -> Algorithm:
    return algorithm


def list_seed(user_id: int, context: str) -> int:
    """The same for a person's day and meal, so that a list holds still while its day does."""
    return zlib.crc32(f"{user_id} {context}".encode())


def _fitted(mask: Mask, size: int) -> Mask:
    """Another thread may have grown the catalogue since the caller made its mask."""
    return mask if len(mask) == size else np.pad(mask[:size], (0, max(size - len(mask), 0)))


def _within(profile: Profile, size: int) -> Profile:
    """A private copy of `profile`, without items that the model has not been told of yet."""
    known = profile.items < size
    times = None if profile.times is None else profile.times[known].astype(np.float64)
    items, values = profile.items[known].astype(np.int64), profile.values[known].astype(np.float64)
    return Profile(items, values, times, profile.user, profile.now, dict(profile.taste))
