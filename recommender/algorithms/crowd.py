"""How many people liked each item, for the popular fallback and for reasons that are true."""

import copy

import numpy as np

from recommender.algorithms.arrays import resized, totals
from recommender.algorithms.base import State
from recommender.algorithms.data import Floats, Indexes, Interactions, Profile
from recommender.algorithms.taste import LIKED
from recommender.algorithms.timeline import DAY

LATELY = 45 * DAY
ENOUGH = 2  # people; one is not a crowd, and could be told apart in a small household


class Crowd:
    """Counts each person once for each item. Immutable: `extended` gives a new one."""

    def __init__(self, state: State) -> None:
        """Sorted pairs of item and user; for each, whether it was liked, and when."""
        self._trained = state
        self._recent: dict[int, dict[int, tuple[bool, float]]] = {}  # by item, then by pair
        items = state["pairs"] >> 32
        size = int(items.max(initial=-1)) + 1
        self._raters, self._fans = totals(items, None, size), totals(items, state["liked"], size)

    @classmethod
    def of(cls, interactions: Interactions) -> "Crowd":
        pairs, rows = np.unique(_pairs(interactions), return_index=True)
        return cls(
            {"pairs": pairs, "liked": interactions.values[rows] >= LIKED, "times": _times(interactions)[rows]}
        )

    def state(self) -> State:
        facts = {pair: fact for of_item in self._recent.values() for pair, fact in of_item.items()}
        pairs = np.concatenate([self._trained["pairs"], np.array(list(facts), np.int64)])
        recent = np.array(list(facts.values())).reshape(-1, 2)
        order = np.argsort(pairs)
        return {
            "pairs": pairs[order],
            "liked": np.concatenate([self._trained["liked"], recent[:, 0] > 0])[order],
            "times": np.concatenate([self._trained["times"], recent[:, 1]])[order],
        }

    def extended(self, events: Interactions) -> tuple["Crowd", Interactions]:
        """With these events, and those of them that are a person's first with their item."""
        pairs, rows = np.unique(_pairs(events)[::-1], return_index=True)
        trained = self._trained["pairs"]
        fresh = np.searchsorted(trained, pairs) == np.searchsorted(trained, pairs, side="right")
        pairs, events = pairs[fresh], events.take(len(events) - 1 - rows[fresh])
        earlier = [self._recent.get(pair >> 32, {}).get(pair) for pair in pairs.tolist()]
        first = np.array([fact is None for fact in earlier], bool)
        was_liked = np.array([fact is not None and fact[0] for fact in earlier], np.float64)
        liked, size = events.values >= LIKED, max(len(self._fans), int(events.items.max(initial=-1)) + 1)
        new = copy.copy(self)
        changed = {item: dict(self._recent.get(item, {})) for item in set(events.items.tolist())}
        for pair, is_liked, at in zip(pairs.tolist(), liked.tolist(), _times(events).tolist(), strict=True):
            changed[pair >> 32][pair] = is_liked, at
        new._recent = self._recent | changed
        new._raters = resized(self._raters, size) + totals(events.items, first, size)
        new._fans = resized(self._fans, size) + totals(events.items, liked - was_liked, size)
        return new, events.take(first)

    def raters(self, size: int) -> Floats:
        return resized(self._raters, size)

    def fans(self, size: int) -> Floats:
        return resized(self._fans, size)

    def acclaim(self, item: int, profile: Profile) -> str | None:
        """The reason "trending" or "popular" where enough other people liked the item, lately or ever."""
        if item >= len(self._fans) or self._fans[item] < ENOUGH:
            return None
        own = -1 if profile.user is None else item << 32 | int(profile.user)
        rows = slice(*np.searchsorted(self._trained["pairs"], [item << 32, item + 1 << 32]))
        times = self._trained["times"][rows][
            self._trained["liked"][rows] & (self._trained["pairs"][rows] != own)
        ]
        since = np.inf if profile.now is None else profile.now - LATELY
        ever, lately = len(times), np.count_nonzero(times > since)
        for pair, (liked, at) in reversed(self._recent.get(item, {}).items()):
            if lately >= ENOUGH:
                break
            if liked and pair != own:
                ever, lately = ever + 1, lately + (at > since)
        return "trending" if lately >= ENOUGH else "popular" if ever >= ENOUGH else None


def _pairs(interactions: Interactions) -> Indexes:
    return np.asarray(interactions.items.astype(np.int64) << 32 | interactions.users.astype(np.int64))


def _times(interactions: Interactions) -> Floats:
    return np.full(len(interactions), -np.inf) if interactions.times is None else interactions.times
