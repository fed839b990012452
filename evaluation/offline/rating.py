"""The rating protocols, `loo-rating` and `kfold`: every rating is predicted once, without itself."""

import numpy as np

from evaluation.offline.data import Data, user_starts
from evaluation.offline.errors import CannotRun
from evaluation.offline.exact.folds import collaborative_fold
from evaluation.offline.exact.predictions import DOWN_DATES
from evaluation.offline.models import answers, profile_of
from evaluation.offline.outcome import Advance, Outcome, item_shares
from evaluation.offline.ranking import rank_held_out
from evaluation.offline.settings import Settings
from recommender.algorithms.base import Algorithm
from recommender.algorithms.cf import Collaborative
from recommender.algorithms.data import Floats, Profile
from recommender.algorithms.trending import Trending

MOST_REFITS = 5000
_FOLD_STREAM = 4


class RatingProtocol:
    """Deals the folds once; `run` then asks each algorithm for the same ratings."""

    def __init__(self, data: Data, settings: Settings) -> None:
        self.data, self.settings = data, settings
        self.targets = ratings = data.ratings
        self.starts = user_starts(ratings, len(data.user_ids))
        self.item_shares = item_shares(ratings, len(data.items))
        relevant = ratings.users[ratings.values >= settings.relevant]
        self.users_left_out = len(data.user_ids) - len(np.unique(relevant))
        if settings.protocol == "kfold":
            self.folds = np.random.default_rng([settings.seed, _FOLD_STREAM]).permutation(len(ratings))
            self.folds %= settings.folds
            self.lists = np.unique(ratings.users * settings.folds + self.folds, return_inverse=True)[1]
            held_out = np.bincount(self.lists)[self.lists]
        else:
            self.lists, held_out = ratings.users, np.ones(len(ratings), dtype=np.int64)
        self.profile_sizes = np.diff(self.starts)[ratings.users] - held_out

    def check(self, algorithm: Algorithm) -> None:
        refits = type(algorithm) not in DOWN_DATES and type(algorithm) is not Trending
        if self.settings.protocol == "loo-rating" and refits and len(self.targets) > MOST_REFITS:
            raise CannotRun(
                f"it has no exact down-date, so loo-rating would refit it {len(self.targets):,} times "
                f"(the limit is {MOST_REFITS:,}). Use kfold."
            )

    def run(self, algorithm: Algorithm, advance: Advance) -> Outcome:
        if self.settings.protocol == "kfold":
            predictions = self._by_folds(algorithm, advance)
        elif down_date := DOWN_DATES.get(type(algorithm)):
            predictions = down_date(algorithm, self.data, advance)
        else:
            predictions = self._one_by_one(algorithm, advance)
        length, seed = self.settings.list_length, self.settings.seed
        ranks, lists = rank_held_out(self.targets, predictions, self.lists, length, seed)
        return Outcome(
            self.targets, predictions, ranks, self.profile_sizes, self.lists, lists, self.item_shares
        )

    def _by_folds(self, algorithm: Algorithm, advance: Advance) -> Floats:
        predictions = np.empty(len(self.targets))
        for fold in np.unique(self.folds).tolist():
            predictions[self.folds == fold] = self._fold(algorithm, fold, advance)
        return predictions

    def _fold(self, algorithm: Algorithm, fold: int, advance: Advance) -> Floats:
        def advance_fold(share: float) -> None:
            advance((fold + share) / self.settings.folds)

        ratings, held_out = self.targets, self.folds == fold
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
            predictions.append(self._ask(algorithm, profile)[ratings.items[own[held_out[own]]]])
        return np.concatenate(predictions)

    def _one_by_one(self, algorithm: Algorithm, advance: Advance) -> Floats:
        ratings = self.targets
        predictions = np.empty(len(ratings))
        # Trending counts only what came strictly before the rating, so one fit serves for all of them.
        refit = type(algorithm) is not Trending
        if not refit:
            algorithm.fit(self.data.dataset(ratings))
        for row, user in enumerate(ratings.users):
            advance(row / len(ratings))
            if refit:
                algorithm.fit(self.data.dataset(ratings.take(np.arange(len(ratings)) != row)))
            own = np.arange(self.starts[user], self.starts[user + 1])
            now = None if ratings.times is None else float(ratings.times[row])
            profile = profile_of(ratings.take(own[own != row]), user, now)
            predictions[row] = self._ask(algorithm, profile)[ratings.items[row]]
        return predictions

    def _ask(self, algorithm: Algorithm, profile: Profile) -> Floats:
        given = algorithm.predict(profile) if algorithm.predicts_ratings else algorithm.score(profile)
        return answers(given, len(self.data.items), algorithm)
