"""How each top-K protocol divides the data: what a model is fitted on, and the lists that it is asked for."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from evaluation.offline.data import Data, in_half, in_order, is_first, latest, pair_keys, user_starts
from evaluation.offline.errors import EvaluationError
from evaluation.offline.settings import Settings, iso, seconds
from recommender.algorithms.data import Dataset, Floats, Indexes, Interactions, Mask

LEAST_ALONE = 6  # ratings that a person needs to be tested alone

_SPLIT_STREAM = 3
_TRAINING_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class Query:
    """One request for a list, and the targets that it may hit."""

    targets: range
    user: int
    now: float | None
    history: Interactions
    identity: tuple[float, ...]


class Split(ABC):
    training: Interactions
    targets: Interactions
    users_left_out: int
    one_list_a_user = False  # otherwise each target has a list of its own
    trains_on_all_dates = False  # so the model must be trusted to ignore what is not before `now`
    later: Interactions | None = None  # events that reach a model as their time passes
    candidates: Mask | None = None  # the items that may be listed, if not all

    def __init__(self, data: Data, settings: Settings) -> None:
        self.data, self.settings = data, settings
        self.notes: list[str] = []
        self._in_half = in_half(data, settings.half)

    @abstractmethod
    def queries(self) -> Iterator[Query]:
        """In the order of the targets."""

    @abstractmethod
    def validation(self) -> tuple["Split", str]:
        """A split of the same kind that knows nothing of this one's test part, and what it is in words."""

    def dataset(self) -> Dataset:
        return self.data.dataset(self.training)

    def counted(self) -> Interactions:
        """The interactions that give the metrics each item's popularity."""
        return self.training

    def row_of(self, user: int) -> int:
        """The user's row in `dataset`."""
        return user

    def _aim_at(self, targets: Interactions, tested_users: Indexes, where: str = "") -> None:
        if not len(targets):
            raise EvaluationError(
                "There is nothing to predict: no test user has a rating of "
                f"{self.settings.relevant:g} or more{where}."
            )
        self.targets = targets
        self.users_left_out = len(np.unique(tested_users)) - len(np.unique(targets.users))


class _EventByEvent(Split):
    """Each target is sought with the history that `loo`, `lloo` or `replay` allows it."""

    log: Interactions

    @property
    def starts(self) -> Indexes:
        return user_starts(self.log, len(self.data.user_ids))

    @property
    def has_repeats(self) -> bool:
        return len(self.data.log) > len(self.data.ratings)

    def queries(self) -> Iterator[Query]:
        targets, held_out_alone = self.targets, self.settings.protocol == "loo"
        starts, has_repeats = self.starts, self.has_repeats
        apart = targets.items if held_out_alone else times_of(targets)
        changes = np.flatnonzero((np.diff(targets.users) != 0) | (np.diff(apart) != 0)) + 1
        for first, end in zip([0, *changes], [*changes, len(targets)], strict=True):
            user = int(targets.users[first])
            now = None if targets.times is None else float(targets.times[first])
            own = self.log.take(slice(starts[user], starts[user + 1]))
            if held_out_alone:
                history = own.take(own.items != targets.items[first])
            else:
                history = own.take(slice(0, int(times_of(own).searchsorted(apart[first]))))
                history = latest(history) if has_repeats else history
            yield Query(range(first, end), user, now, history, (user, apart[first]))

    def _may_be_target(self) -> Mask:
        log, threshold = self.log, self.settings.relevant
        if self.settings.repeats:
            return log.values >= threshold
        folded = latest(log)
        return is_first(log) & np.isin(pair_keys(log), pair_keys(folded)[folded.values >= threshold])


class ByUser(_EventByEvent):
    """`loo` and `lloo`: some users are tested, and models are fitted on the others."""

    trains_on_all_dates = True

    def __init__(self, data: Data, settings: Settings) -> None:
        super().__init__(data, settings)
        self.log = data.ratings if settings.protocol == "loo" else data.log
        if settings.protocol == "lloo":
            times_of(self.log)
        count = len(data.user_ids)
        if count < 2:
            raise EvaluationError(
                f"{settings.protocol} needs two users or more: one to train on, one to test."
            )
        drawn = np.random.default_rng([settings.seed, _SPLIT_STREAM]).permutation(count)
        self._held = np.isin(
            self.log.users, drawn[: min(max(round(count * settings.test_users), 1), count - 1)]
        )
        self.training = latest(self.log.take(~self._held))
        tested = self._held & self._in_half[self.log.users]
        self._aim_at(self.log.take(tested & self._may_be_target()), self.log.users[tested])

    def validation(self) -> tuple[Split, str]:
        rest = self.data.part(self.log.take(~self._held))
        return ByUser(rest, self.settings), f"{self.settings.protocol} among the training users"


class ByTime(_EventByEvent):
    """`replay`: models are fitted on all before a date, and then live through what followed."""

    later: Interactions

    def __init__(self, data: Data, settings: Settings) -> None:
        super().__init__(data, settings)
        until, times = settings.until, times_of(data.log)
        self.start = settings.start or default_start(data, until)
        self.log = log = data.log.take(times < seconds(until)) if until else data.log
        before = times_of(log) < seconds(self.start)
        span = f"The ratings run from {iso(times.min())} to {iso(times.max())}."
        if not before.any():
            raise EvaluationError(
                f"No rating is earlier than --from {self.start}, so there is nothing to fit. {span}"
            )
        if before.all():
            raise EvaluationError(
                f"No rating lies from {self.start} {f'until {until}' if until else 'on'}. {span}"
            )
        self._earlier, self.later = log.take(before), _by_time(log.take(~before))
        self.training = latest(self._earlier)
        tested = ~before & self._in_half[log.users]
        first_times = times_of(log)[user_starts(log, len(data.user_ids))[log.users]]
        wanted = tested & self._may_be_target() & (times_of(log) > first_times)
        where = " in the window, after an earlier rating"
        if least := settings.established:
            self.candidates = np.bincount(self.training.items, minlength=len(data.items)) >= least
            kept = wanted & self.candidates[log.items]
            self.notes.append(
                f"Only established recipes are ranked and sought, those with {least:,} or more ratings "
                f"before {self.start}: {self.candidates.sum():,} of {len(data.items):,} recipes, and "
                f"{kept.sum():,} of {wanted.sum():,} targets."
            )
            wanted, where = kept, f"{where}, of a recipe that had {least:,} ratings before it"
        self._aim_at(_by_time(log.take(wanted)), log.users[tested], where)

    def validation(self) -> tuple[Split, str]:
        earlier = ByTime(self.data.part(self._earlier), replace(self.settings, start=None, until=None))
        return earlier, f"replay from {earlier.start} until {self.start}"


class _UserByUser(Split):
    """Each user gets one list, from the history in `shown`. It is sorted by user, as the targets are."""

    one_list_a_user = True
    shown: Interactions

    def queries(self) -> Iterator[Query]:
        return self.queries_for(self.targets)

    def queries_for(self, targets: Interactions) -> Iterator[Query]:
        shown, sought = (user_starts(rows, len(self.data.user_ids)) for rows in (self.shown, targets))
        for user in np.unique(targets.users).tolist():
            history = self.shown.take(slice(shown[user], shown[user + 1]))
            yield Query(range(sought[user], sought[user + 1]), user, self._now(history), history, (user,))

    @abstractmethod
    def _now(self, history: Interactions) -> float | None:
        """When the list is asked for. No date of the test part may show in it."""


class Alone(_UserByUser):
    """`alone`: a site with one person, whose model was fitted before they rated anything."""

    def __init__(self, data: Data, settings: Settings, least: int = LEAST_ALONE) -> None:
        super().__init__(data, settings)
        ratings = data.ratings
        # The log orders one day's ratings by recipe id, which would put the newer recipes in the second half.
        luck = np.random.default_rng([settings.seed, _SPLIT_STREAM]).random(len(ratings))
        keys = (luck, ratings.users) if ratings.times is None else (luck, ratings.times, ratings.users)
        ratings = ratings.take(np.lexsort(keys))
        starts = user_starts(ratings, len(data.user_ids))
        counts = np.diff(starts)
        tested = ((counts >= least) & self._in_half)[ratings.users]
        if not tested.any():
            raise EvaluationError(f"alone needs a user with {least} ratings or more, and there is none.")
        first = np.arange(len(ratings)) - starts[ratings.users] < counts[ratings.users] // 2
        self.training, self.shown = ratings.take(slice(0)), ratings.take(tested & first)
        wanted = tested & ~first & (ratings.values >= settings.relevant)
        self._aim_at(ratings.take(wanted), ratings.users[tested], " in the second half of their ratings")
        if few := np.count_nonzero((counts < least) & self._in_half):
            self.notes.append(f"Users with fewer than {least} ratings are left out: {few:,}.")

    def dataset(self) -> Dataset:
        return Dataset(np.zeros(1, dtype=np.int64), self.data.items, self.training)

    def counted(self) -> Interactions:
        return self.data.ratings

    def row_of(self, user: int) -> int:
        return 0

    def validation(self) -> tuple[Split, str]:
        halves = Alone(self.data.part(self.shown), self.settings, least=LEAST_ALONE // 2)
        return halves, "alone within the first half of each user's ratings"

    def _now(self, history: Interactions) -> float | None:
        return _just_after(history)


class OwnTest(_UserByUser):
    """`split`: models are fitted on the ratings, and the researcher's test file is sought and predicted."""

    held_out: Interactions  # the ratings to predict, relevant or not

    def __init__(self, data: Data, settings: Settings) -> None:
        super().__init__(data, settings)
        if data.test is None:
            raise EvaluationError("split needs a test file. Give it with --test.")
        self.training = self.shown = data.ratings
        self._after_training = _just_after(self.training)
        test = latest(data.test)
        test = test.take(self._in_half[test.users])
        known = np.isin(pair_keys(test), pair_keys(self.training))
        if len(test) and known.all():
            raise EvaluationError(
                "Every user and recipe of the test file is also a pair of the training file."
            )
        self.held_out = test = test.take(~known)
        self._aim_at(test.take(test.values >= settings.relevant), test.users, " in the test file")
        counts = {
            "Test rows whose user and recipe are also a training row are left out": known,
            "Test rows of users with no training row, predicted from an empty history": ~np.isin(
                test.users, self.training.users
            ),
            "Test rows of recipes with no training row, which stay in the catalogue": ~np.isin(
                test.items, self.training.items
            ),
        }
        self.notes += [f"{what}: {rows.sum():,}." for what, rows in counts.items() if rows.any()]

    def validation(self) -> tuple[Split, str]:
        """By date where the test file follows the training file in time, as the test itself then does."""
        data = self.data.part(self.training)
        rows, tested = data.ratings, self.held_out.times
        order = np.random.default_rng([self.settings.seed, _SPLIT_STREAM]).permutation(len(rows))
        which = "a seeded fifth"
        if rows.times is not None and tested is not None and tested.min() >= rows.times.max():
            order, which = order[np.argsort(rows.times[order], kind="stable")], "the latest fifth"
        held = np.zeros(len(rows), dtype=bool)
        held[order[max(int(len(rows) * _TRAINING_SHARE), 1) :]] = True
        divided = replace(data, log=in_order(rows.take(~held)), test=in_order(rows.take(held)))
        return OwnTest(divided, self.settings), f"{which} of the training file"

    def _now(self, history: Interactions) -> float | None:
        return self._after_training


SPLITS: dict[str, type[Split]] = {
    "loo": ByUser,
    "lloo": ByUser,
    "replay": ByTime,
    "alone": Alone,
    "split": OwnTest,
}


def default_start(data: Data, until: str | None) -> str:
    """The time by which four fifths of the ratings before `until` had been made."""
    times = np.sort(times_of(data.log))
    count = int(times.searchsorted(seconds(until))) if until else len(times)
    after_the_first = min(int(times.searchsorted(times[0], "right")), len(times) - 1)
    return iso(times[max(int(count * _TRAINING_SHARE), after_the_first)])


def times_of(log: Interactions) -> Floats:
    if log.times is None:
        raise EvaluationError("lloo and replay need dates, and these ratings have none. Use loo instead.")
    return log.times


def _by_time(log: Interactions) -> Interactions:
    return log.take(np.argsort(times_of(log), kind="stable"))


def _just_after(log: Interactions) -> float | None:
    return None if log.times is None else float(log.times.max()) + 1
