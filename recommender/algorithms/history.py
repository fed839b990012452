"""Everyone's interactions, for the algorithms whose model is little more than that."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from recommender.algorithms.base import Algorithm, State
from recommender.algorithms.data import Dataset, Indexes, Interactions, Items, Profile


def joined(first: Interactions, second: Interactions) -> Interactions:
    dated = [part.times for part in (first, second) if part.times is not None]
    complete = sum(map(len, dated)) == len(first) + len(second)
    return Interactions(
        np.concatenate([first.users, second.users]),
        np.concatenate([first.items, second.items]),
        np.concatenate([first.values, second.values]),
        np.concatenate(dated) if dated and complete else None,
    )


def own_rows(interactions: Interactions, profile: Profile) -> Indexes:
    """The rows that `profile` replaces."""
    if profile.user is None:
        return np.empty(0, np.int64)
    return np.flatnonzero(interactions.users == profile.user)


def pack(interactions: Interactions) -> State:
    state: State = {
        "users": interactions.users.astype(np.int32),
        "items": interactions.items.astype(np.int32),
        "values": interactions.values,
    }
    return state if interactions.times is None else state | {"times": interactions.times}


def unpack(state: Mapping[str, NDArray[Any]]) -> Interactions:
    users, items = state["users"].astype(np.int64), state["items"].astype(np.int64)
    return Interactions(users, items, state["values"], state.get("times"))


class Memorising(Algorithm):
    """An algorithm that is saved as its interactions, since it is rebuilt from them in a moment."""

    interactions: Interactions
    items: Items

    def fit(self, dataset: Dataset) -> Self:
        self.interactions = dataset.interactions
        self.set_items(dataset.items)
        self._build()
        return self

    def _build(self) -> None:
        """Derive what `score` needs from `interactions` and `items`."""

    def set_items(self, items: Items) -> None:
        self.items = items

    def state(self) -> State:
        return pack(self.interactions)

    def restore(self, state: Mapping[str, NDArray[Any]], items: Items) -> Self:
        interactions = unpack(state)
        return self.fit(Dataset(np.arange(interactions.users.max(initial=-1) + 1), items, interactions))
