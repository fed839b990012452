"""The two ways from a model to a list: the order of its scores, or the pipeline that serves it."""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from evaluation.offline.diet import DEFAULT_MEAL, Menu
from evaluation.offline.ranking import TieBreaker, rank_of, top
from evaluation.offline.settings import iso
from evaluation.offline.splits import Query, Split
from recommender.algorithms.arrays import round_predictions
from recommender.algorithms.base import Algorithm
from recommender.algorithms.data import Dataset, Floats, Indexes, Interactions, Profile
from recommender.algorithms.live import LOWEST_WELCOME_RATING, TICK, LiveModel, list_seed


class Lister(ABC):
    def __init__(self, algorithm: Algorithm, split: Split) -> None:
        self.algorithm, self._split, self._length = algorithm, split, split.settings.list_length

    def fit(self, dataset: Dataset) -> None:
        self.algorithm.fit(dataset)

    def observe(self, interactions: Interactions) -> None:
        self.algorithm.observe(interactions)

    @abstractmethod
    def listed(self, query: Query, profile: Profile, given: Floats) -> tuple[Indexes, list[float]]:
        """The list, and the rank of each of the query's targets. `given` are the algorithm's scores."""

    def _sought(self, query: Query) -> list[int]:
        return [int(self._split.targets.items[row]) for row in query.targets]


class ByScore(Lister):
    def __init__(self, algorithm: Algorithm, split: Split) -> None:
        super().__init__(algorithm, split)
        self._ties = TieBreaker(len(split.data.items), split.settings.seed)
        self._barred = np.flatnonzero(() if split.candidates is None else ~split.candidates)

    def listed(self, query: Query, profile: Profile, given: Floats) -> tuple[Indexes, list[float]]:
        scores = np.fmax(round_predictions(given), -np.inf)
        scores[self._barred] = -np.inf
        if not self._split.settings.repeats:
            scores[query.history.items] = -np.inf
        luck = self._ties.order(*query.identity)
        return top(scores, luck, self._length), [rank_of(item, scores, luck) for item in self._sought(query)]


class AsServed(Lister):
    """Asks a `LiveModel` as the panel does, for a day with nothing planned and an empty kitchen."""

    def __init__(self, algorithm: Algorithm, split: Split, spec: str | None, menu: Menu | None) -> None:
        super().__init__(algorithm, split)
        self._spec, self._menu = spec, menu
        self._allowed = np.ones(len(split.data.items), dtype=bool)
        if split.candidates is not None:
            self._allowed &= split.candidates
        if menu:
            self._allowed &= menu.fits

    def fit(self, dataset: Dataset) -> None:
        super().fit(dataset)
        self._model = LiveModel.around(self.algorithm, dataset, self._spec)

    def observe(self, interactions: Interactions) -> None:
        self._model.observe(interactions)
        self.algorithm = self._model.algorithm

    def listed(self, query: Query, profile: Profile, given: Floats) -> tuple[Indexes, list[float]]:
        history, menu, allowed = query.history, self._menu, self._allowed.copy()
        allowed[history.items[history.values < LOWEST_WELCOME_RATING]] = False
        day = "" if query.now is None else iso(query.now)[:10]
        context = f"{day} {menu.meal if menu else DEFAULT_MEAL}"
        if profile.now is not None and self._split.trains_on_all_dates:
            # Serving reads the clock as the end of its tick, which must not lie after the target.
            profile = replace(profile, now=profile.now - TICK)
        picks = self._model.rank(
            profile,
            allowed,
            self._length,
            last=menu.last if menu else None,
            nudge=menu.nudge if menu else None,
            seed=list_seed(self._split.data.user_ids[query.user], context) ^ self._split.settings.seed,
        )
        ranks = {pick.item: float(rank) for rank, pick in enumerate(picks, 1)}
        return np.array(list(ranks), dtype=np.int64), [
            ranks.get(item, np.inf) for item in self._sought(query)
        ]
