"""The rating protocols, `loo-rating` and `kfold`: every rating is predicted once, without itself."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from evaluation.offline.data import Data, in_half, user_starts
from evaluation.offline.errors import CannotRun, EvaluationError
from evaluation.offline.exact.folds import collaborative_fold
from evaluation.offline.exact.predictions import DOWN_DATES
from evaluation.offline.models import predictions_of, profile_of
from evaluation.offline.outcome import Advance, Outcome, item_shares
from evaluation.offline.ranking import rank_held_out
from evaluation.offline.settings import Settings
from recommender.algorithms.base import Algorithm
from recommender.algorithms.cf import Collaborative
from recommender.algorithms.data import Floats
from recommender.algorithms.trending import Trending

MOST_REFITS = 5000
_FOLD_STREAM = 4


class RatingProtocol:
    """Deals the folds once; `run` then asks each algorithm for the same ratings."""

    def __init__(self, data: Data, settings: Settings) -> None:
        self.data, self.settings = data, settings
        self.ratings = ratings = data.ratings
        self.starts = user_starts(ratings, len(data.user_ids))
        self.item_shares = item_shares(ratings, len(data.items))
        self.folds = np.random.default_rng([settings.seed, _FOLD_STREAM]).permutation(len(ratings))
        self.folds %= settings.folds
        if settings.protocol == "kfold":
            lists = ratings.users * settings.folds + self.folds
            held_out = np.bincount(lists)[lists]
        else:
            lists, held_out = ratings.users, np.ones(len(ratings), dtype=np.int64)
        # Tuning needs ratings that are not tested, so then only the first fold is.
        self.tested = in_half(data, settings.half)[ratings.users] & ((self.folds == 0) | (not settings.tune))
        self.targets = targets = ratings.take(self.tested)
        if not len(targets):
            raise EvaluationError(
                f"There is nothing to predict: no rating is left in --half {settings.half}."
            )
        self.lists = np.unique(lists[self.tested], return_inverse=True)[1]
        self.profile_sizes = (np.diff(self.starts)[ratings.users] - held_out)[self.tested]
        relevant = targets.users[targets.values >= settings.relevant]
        self.users_left_out = len(np.unique(targets.users)) - len(np.unique(relevant))

    def validation(self) -> tuple["RatingProtocol", str]:
        """The same protocol on the ratings that are not tested, and what it is in words."""
        settings = replace(self.settings, tune=False)
        rest = RatingProtocol(self.data.part(self.ratings.take(self.folds != 0)), settings)
        return (
            rest,
            f"{settings.protocol} on {settings.folds - 1} folds of {settings.folds}; the other is the test",
        )

    def notes(self, algorithms: Mapping[str, Algorithm]) -> list[str]:
        return []

    def check(self, algorithm: Algorithm) -> None:
        refits = type(algorithm) not in DOWN_DATES and type(algorithm) is not Trending
        if self.settings.protocol == "loo-rating" and refits and len(self.ratings) > MOST_REFITS:
            raise CannotRun(
                f"it has no exact down-date, so loo-rating would refit it {len(self.ratings):,} times "
                f"(the limit is {MOST_REFITS:,}). Use kfold."
            )

    def run(self, algorithm: Algorithm, advance: Advance, spec: str | None = None) -> Outcome:
        if self.settings.protocol == "kfold":
            predictions = self._by_folds(algorithm, advance)
        elif down_date := DOWN_DATES.get(type(algorithm)):
            predictions = down_date(algorithm, self.data, advance)
        else:
            predictions = self._one_by_one(algorithm, advance)
        predictions = predictions[self.tested]
        length, seed = self.settings.list_length, self.settings.seed
        ranks, lists = rank_held_out(self.targets, predictions, self.lists, length, seed)
        return Outcome(
            self.targets, predictions, ranks, self.profile_sizes, self.lists, lists, self.item_shares
        )

    def _by_folds(self, algorithm: Algorithm, advance: Advance) -> Floats:
        predictions = np.empty(len(self.ratings))
        for fold in np.unique(self.folds[self.tested]).tolist():
            predictions[self.folds == fold] = self._fold(algorithm, fold, advance)
        return predictions

    def _fold(self, algorithm: Algorithm, fold: int, advance: Advance) -> Floats:
        def advance_fold(share: float) -> None:
            advance((fold + share) / self.settings.folds)

        ratings, held_out = self.ratings, self.folds == fold
        training = self.data.dataset(ratings.take(~held_out))
        if type(algorithm) is Collaborative:
            return collaborative_fold(algorithm, training, ratings.take(held_out), advance_fold)
        algorithm.fit(training)
        now = None if ratings.times is None else float(ratings.times.max()) + 1
        predictions = []
        for user in np.unique(ratings.users[held_out]).tolist():
            own = np.arange(self.starts[user], self.starts[user + 1])
            advance_fold(own[0] / len(ratings))
            profile = profile_of(ratings.take(own[~held_out[own]]), user, now)
            predictions.append(
                predictions_of(algorithm, profile, len(self.data.items))[ratings.items[own[held_out[own]]]]
            )
        return np.concatenate(predictions)

    def _one_by_one(self, algorithm: Algorithm, advance: Advance) -> Floats:
        ratings = self.ratings
        predictions = np.empty(len(ratings))
        # Trending counts only what came strictly before the rating, so one fit serves for all of them.
        refit = type(algorithm) is not Trending
        if not refit:
            algorithm.fit(self.data.dataset(ratings))
        for row in np.flatnonzero(self.tested).tolist():
            user = ratings.users[row]
            advance(row / len(ratings))
            if refit:
                algorithm.fit(self.data.dataset(ratings.take(np.arange(len(ratings)) != row)))
            own = np.arange(self.starts[user], self.starts[user + 1])
            now = None if ratings.times is None else float(ratings.times[row])
            profile = profile_of(ratings.take(own[own != row]), user, now)
            predictions[row] = predictions_of(algorithm, profile, len(self.data.items))[ratings.items[row]]
        return predictions
