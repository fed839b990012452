"""Researchers' own scorers and rerankers, named in the settings."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string
from numpy.typing import NDArray

from recommender.algorithms import registry, rerankers
from recommender.algorithms.base import Algorithm, State
from recommender.algorithms.data import Dataset, Floats, Interactions, Items, Profile


def register_paths(paths: Iterable[str]) -> None:
    for path in paths:
        try:
            cls = import_string(path.replace(":", "."))
            if not (isinstance(cls, type) and issubclass(cls, Algorithm | rerankers.Reranker)):
                raise TypeError(
                    "it is not a subclass of recommender.algorithms.base.Algorithm, nor a Reranker"
                )
            if cls.__abstractmethods__:
                raise TypeError(f"it has no {' or '.join(sorted(cls.__abstractmethods__))}")
            if issubclass(cls, Algorithm):
                registry.register(servable(cls))
            else:
                rerankers.register(cls)
        except Exception as error:  # importing someone's module may raise anything
            raise ImproperlyConfigured(f"MEALPLANNER_ALGORITHMS names {path}, but: {error}") from None


def servable(cls: type[Algorithm]) -> type[Algorithm]:
    """The class with whatever live serving needs besides `fit` and `score`."""
    bases: list[type] = [cls]
    if cls.state is Algorithm.state:
        bases.insert(0, _Refitted)
    if cls.set_items is Algorithm.set_items:
        bases.insert(0, _FixedCatalogue)
    own = {"name": cls.name or cls.__name__.lower(), "__doc__": cls.__doc__, "__module__": cls.__module__}
    return type(cls.__name__, tuple(bases), own | {"_observes": cls.observe is not Algorithm.observe})


class _Refitted(Algorithm):
    """Saves its training rows, and each process fits them again when it loads the model."""

    def fit(self, dataset: Dataset) -> Self:
        self.__dataset = dataset
        super().fit(dataset)  # type: ignore[safe-super]
        return self

    def state(self) -> State:
        rows = {name: array for name, array in vars(self.__dataset.interactions).items() if array is not None}
        return rows | {"user_ids": self.__dataset.user_ids}

    def restore(self, state: Mapping[str, NDArray[Any]], items: Items) -> Self:
        rows = Interactions(state["users"], state["items"], state["values"], state.get("times"))
        return self.fit(Dataset(state["user_ids"], items, rows))


class _FixedCatalogue(Algorithm):
    """Never meets an item or a person that came after its training. Such items get no prediction."""

    _observes: bool
    __users: int | None = None

    def fit(self, dataset: Dataset) -> Self:
        self.__known = self.__size = len(dataset.items)
        self.__users = len(dataset.user_ids)
        super().fit(dataset)  # type: ignore[safe-super]
        return self

    def restore(self, state: Mapping[str, NDArray[Any]], items: Items) -> Self:
        self.__known = self.__size = len(items)
        super().restore(state, items)
        return self

    def set_items(self, items: Items) -> None:
        self.__size = len(items)

    def observe(self, interactions: Interactions) -> None:
        super().observe(interactions.take(interactions.items < self.__known))

    def score(self, profile: Profile) -> Floats:
        known = profile.items < self.__known
        times = None if profile.times is None else profile.times[known]
        profile = replace(profile, items=profile.items[known], values=profile.values[known], times=times)
        if not self._observes and self.__users is not None and (profile.user or 0) >= self.__users:
            profile = replace(profile, user=None)
        scores = super().score(profile)  # type: ignore[safe-super]
        return np.append(scores, np.full(self.__size - self.__known, np.nan))
