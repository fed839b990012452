"""The top-K protocols, `loo`, `lloo` and `replay`: each target is sought in the whole catalogue."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evaluation.offline.data import Data, is_first, latest, pair_keys, user_starts
from evaluation.offline.errors import EvaluationError
from evaluation.offline.models import answers, profile_of
from evaluation.offline.outcome import PADDING, Advance, Outcome, item_shares
from evaluation.offline.ranking import TieBreaker, rank_of, top
from evaluation.offline.settings import Settings, iso, seconds
from recommender.algorithms.arrays import round_predictions
from recommender.algorithms.base import Algorithm
from recommender.algorithms.data import Floats, Indexes, Interactions, Mask, Profile

_SPLIT_STREAM = 3
_DEFAULT_TRAINING_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class _Query:
    """One request for a list, and the targets that it may hit."""

    targets: range
    user: int
    now: float | None
    history: Interactions
    identity: tuple[float, ...]


class TopKProtocol:
    """Splits the data once; `run` then puts the same queries to each algorithm."""

    def __init__(self, data: Data, settings: Settings) -> None:
        self.data, self.settings = data, settings
        self.log = data.ratings if settings.protocol == "loo" else data.log
        self.later: Interactions | None = None
        if settings.protocol == "replay":
            training, tested = self._split_by_time()
        else:
            tested = np.isin(self.log.users, self._test_users())
            training = ~tested
        self.starts = user_starts(self.log, len(data.user_ids))
        self.has_repeats = len(data.log) > len(data.ratings)
        self.training = latest(self.log.take(training))
        self.item_shares = item_shares(self.training, len(data.items))
        targets = self.log.take(tested & self._may_be_target())
        if not len(targets):
            raise EvaluationError(
                f"There is nothing to predict: no test user has a rating of {settings.relevant:g} or more"
                + (" in the window, after an earlier rating." if self.later is not None else ".")
            )
        if self.later is not None:
            targets = targets.take(np.argsort(_times(targets), kind="stable"))
        self.targets = targets
        self.users_left_out = len(np.unique(self.log.users[tested])) - len(np.unique(targets.users))

    def run(self, algorithm: Algorithm, advance: Advance) -> Outcome:
        count, item_count, length = len(self.targets), len(self.data.items), self.settings.list_length
        predictions, ranks, sizes = np.empty(count), np.empty(count), np.empty(count, dtype=np.int64)
        lists = np.full((count, length), PADDING, dtype=np.int32)
        ties = TieBreaker(item_count, self.settings.seed)
        algorithm.fit(self.data.dataset(self.training))
        observed = 0
        for query in self._queries():
            advance(query.targets.start / count)
            if self.later is not None and query.now is not None:
                due = int(_times(self.later).searchsorted(query.now))
                if due > observed:
                    algorithm.observe(self.later.take(slice(observed, due)))
                    observed = due
            profile = self._profile(query)
            given = answers(algorithm.score(profile), item_count, algorithm)
            scores = np.fmax(round_predictions(given), -np.inf)
            if not self.settings.repeats:
                scores[query.history.items] = -np.inf
            luck = ties.order(*query.identity)
            best = top(scores, luck, length)
            for row in query.targets:
                item = self.targets.items[row]
                predictions[row], ranks[row] = given[item], rank_of(item, scores, luck)
                sizes[row], lists[row, : len(best)] = len(profile.items), best
        return Outcome(self.targets, predictions, ranks, sizes, np.arange(count), lists, self.item_shares)

    def _test_users(self) -> Indexes:
        count = len(self.data.user_ids)
        if count < 2:
            raise EvaluationError(
                f"{self.settings.protocol} needs two users or more: one to train on, one to test."
            )
        tested = min(max(round(count * self.settings.test_users), 1), count - 1)
        return np.random.default_rng([self.settings.seed, _SPLIT_STREAM]).permutation(count)[:tested]

    def _split_by_time(self) -> tuple[Mask, Mask]:
        until, times = self.settings.until, _times(self.log)
        start = self.settings.start or default_start(self.data, until)
        span = f"The ratings run from {iso(times.min())} to {iso(times.max())}."
        if until:
            self.log = self.log.take(times < seconds(until))
        before = _times(self.log) < seconds(start)
        if not before.any():
            raise EvaluationError(
                f"No rating is earlier than --from {start}, so there is nothing to fit. {span}"
            )
        if before.all():
            raise EvaluationError(
                f"No rating lies from {start} {f'until {until}' if until else 'on'}. {span}"
            )
        later = self.log.take(~before)
        self.later = later.take(np.argsort(_times(later), kind="stable"))
        return before, ~before

    def _may_be_target(self) -> Mask:
        log, threshold = self.log, self.settings.relevant
        if self.settings.repeats:
            eligible = log.values >= threshold
        else:
            folded = latest(log)
            eligible = is_first(log) & np.isin(pair_keys(log), pair_keys(folded)[folded.values >= threshold])
        if self.later is not None:
            eligible &= _times(log) > _times(log)[self.starts[log.users]]
        return eligible

    def _queries(self) -> Iterator[_Query]:
        targets, held_out_alone = self.targets, self.settings.protocol == "loo"
        apart = targets.items if held_out_alone else _times(targets)
        changes = np.flatnonzero((np.diff(targets.users) != 0) | (np.diff(apart) != 0)) + 1
        for first, end in zip([0, *changes], [*changes, len(targets)], strict=True):
            user = int(targets.users[first])
            now = None if targets.times is None else float(targets.times[first])
            own = self.log.take(slice(self.starts[user], self.starts[user + 1]))
            if held_out_alone:
                history = own.take(own.items != targets.items[first])
            else:
                history = own.take(slice(0, int(_times(own).searchsorted(apart[first]))))
                history = latest(history) if self.has_repeats else history
            yield _Query(range(first, end), user, now, history, (user, apart[first]))

    def _profile(self, query: _Query) -> Profile:
        """The part of the history that the algorithm is shown."""
        shown, settings = query.history, self.settings
        if settings.history == "relevant":
            shown = shown.take(shown.values >= settings.relevant)
        if settings.history_window and query.now is not None:
            shown = shown.take(_times(shown) >= query.now - settings.window_seconds)
            recent = np.argsort(_times(shown), kind="stable")
            shown = shown.take(recent[-(settings.window_count or len(recent)) :])
        return profile_of(shown, query.user, query.now)


def default_start(data: Data, until: str | None) -> str:
    """The time by which four fifths of the ratings before `until` had been made."""
    times = np.sort(_times(data.log))
    count = int(times.searchsorted(seconds(until))) if until else len(times)
    after_the_first = min(int(times.searchsorted(times[0], "right")), len(times) - 1)
    return iso(times[max(int(count * _DEFAULT_TRAINING_SHARE), after_the_first)])


def _times(log: Interactions) -> Floats:
    if log.times is None:
        raise EvaluationError("lloo and replay need dates, and these ratings have none. Use loo instead.")
    return log.times
