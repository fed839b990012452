"""A rating log with its catalogue: what every protocol starts from."""

import hashlib
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from evaluation.offline.errors import EvaluationError
from recommender.algorithms.data import Dataset, Indexes, Interactions, Items, Mask

PLAIN = 5.0

_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")


@dataclass(frozen=True, eq=False)
class Data:
    """Ratings ready to evaluate on. Make one with `load`, `simulate` or `Data.from_dataset`.

    `log` is sorted by user, time and item, and may hold a user and item more than once. `items` are those
    that occur in it, or in `test`. `notes` say what was left out on the way in.
    """

    user_ids: NDArray[Any]
    items: Items
    log: Interactions
    simulated: bool = False
    notes: tuple[str, ...] = ()
    test: Interactions | None = None  # the researcher's own test file, sorted as `log` is
    has_ratings: bool = True  # False for plain interactions, which all have the value `PLAIN`
    # For a diet's exclusions, each item's ingredient lines as written, or else its allergens (None: unknown).
    lines: Sequence[Sequence[str]] | None = None
    allergens: Sequence[Collection[str] | None] | None = None

    @classmethod
    def from_dataset(cls, dataset: Dataset, simulated: bool = False, notes: Iterable[str] = ()) -> "Data":
        """Keep the users and items of `dataset` that have an interaction."""
        given, items = dataset.interactions, dataset.items
        if not len(given):
            raise EvaluationError("There are no ratings to evaluate on.")
        user_rows, users = np.unique(given.users, return_inverse=True)
        item_rows, columns = np.unique(given.items, return_inverse=True)
        log = in_order(Interactions(users, columns, given.values, given.times))
        return cls(dataset.user_ids[user_rows], items.take(item_rows), log, simulated, tuple(notes))

    def part(self, rows: Interactions) -> "Data":
        """The data that these rows would have made on their own. It holds no trace of the others."""
        kept = np.unique(rows.items).tolist()
        return replace(
            Data.from_dataset(self.dataset(rows), self.simulated),
            has_ratings=self.has_ratings,
            lines=self.lines and [self.lines[row] for row in kept],
            allergens=self.allergens and [self.allergens[row] for row in kept],
        )

    @cached_property
    def ratings(self) -> Interactions:
        """One row per user and item: the latest."""
        return latest(self.log)

    @property
    def has_features(self) -> bool:
        return bool(self.items.features.nnz)

    @property
    def has_dates(self) -> bool:
        return self.log.times is not None

    @cached_property
    def hash(self) -> str:
        """SHA-256 of all that an algorithm can see. The order and the spelling of a file do not change it."""
        digest = hashlib.sha256()
        log, items = self.log, self.items
        for texts in (self.user_ids, items.ids, items.feature_names, items.titles or ()):
            digest.update("\0".join(map(str, texts)).encode(errors="replace") + b"\1")
        arrays = [*vars(log).values(), items.features.indptr, items.features.indices]
        arrays += [] if self.test is None else vars(self.test).values()
        measures = sorted(items.measures)
        arrays += [np.nan_to_num(items.measures[key], nan=-1).round(6) for key in measures]
        for numbers in arrays:
            digest.update(np.asarray(() if numbers is None else numbers, dtype="<f8").tobytes() + b"\1")
        for texts in (measures, *(items.tags or ())) if measures or items.tags else ():
            digest.update("\0".join(texts).encode(errors="replace") + b"\1")
        return digest.hexdigest()

    def dataset(self, interactions: Interactions) -> Dataset:
        """The training set that holds just these interactions."""
        return Dataset(self.user_ids, self.items, interactions)

    def __repr__(self) -> str:
        ratings = f"{len(self.ratings):,} {'simulated ratings' if self.simulated else 'ratings'}"
        return f"<{ratings}, {len(self.user_ids):,} users, {len(self.items):,} recipes>"


def build(
    users: Sequence[str],
    recipes: Sequence[str],
    values: ArrayLike,
    times: ArrayLike | None = None,
    ingredients: Mapping[str, Iterable[str]] | None = None,
    titles: Mapping[str, str] | None = None,
    simulated: bool = False,
    notes: Iterable[str] = (),
) -> Data:
    """Number the ids of parallel columns. Of two ratings of a recipe at one time, the later row counts."""
    user_ids, user_rows = _number(users)
    item_ids, item_rows = _number(recipes)
    held = [sorted(set((ingredients or {}).get(str(item), ()))) for item in item_ids]
    names, columns = np.unique(
        np.array([name for row in held for name in row], dtype=object), return_inverse=True
    )
    starts = np.cumsum([0, *map(len, held)])
    features = sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(len(item_ids), len(names)))
    named = [titles.get(str(item), "") for item in item_ids] if titles else None
    moments = None if times is None else np.asarray(times, dtype=np.float64)
    log = Interactions(user_rows, item_rows, np.asarray(values, dtype=np.float64), moments)
    dataset = Dataset(user_ids, Items(item_ids, features, names.tolist(), named), log)
    return Data.from_dataset(dataset, simulated, notes)


def in_half(data: Data, half: str | None) -> Mask:
    """Which users are in half "a" or "b". A hash of the id decides, so no seed or other file moves anyone."""
    if half is None:
        return np.ones(len(data.user_ids), dtype=bool)
    coins = [hashlib.sha256(str(user).encode(errors="replace")).digest()[0] % 2 for user in data.user_ids]
    return np.asarray(np.array(coins) == (half == "b"))


def in_order(log: Interactions) -> Interactions:
    """Sorted by user, time and item. Rows that agree in all three keep their order."""
    keys = (log.items, log.users) if log.times is None else (log.items, log.times, log.users)
    return log.take(np.lexsort(keys))


def latest(log: Interactions) -> Interactions:
    """The last row of each user and item in a log that is in time order, sorted by user and item."""
    _, from_end = np.unique(pair_keys(log)[::-1], return_index=True)
    return log.take(len(log) - 1 - from_end)


def is_first(log: Interactions) -> Mask:
    """Which rows are a user's first interaction with an item."""
    first = np.zeros(len(log), dtype=bool)
    first[np.unique(pair_keys(log), return_index=True)[1]] = True
    return first


def pair_keys(log: Interactions) -> Indexes:
    return (log.users << 32) | log.items


def user_starts(log: Interactions, user_count: int) -> Indexes:
    """In a log sorted by user, user `u` has the rows from `starts[u]` to `starts[u + 1]`."""
    return np.searchsorted(log.users, np.arange(user_count + 1))


def _number(ids: Sequence[str]) -> tuple[NDArray[Any], Indexes]:
    distinct = sorted(set(ids))
    whole = all(_WHOLE_NUMBER.fullmatch(name) for name in distinct)
    if whole or all(_NUMBER.fullmatch(name) for name in distinct):
        distinct.sort(key=int if whole else float)
    row_of = {name: row for row, name in enumerate(distinct)}
    rows = np.fromiter((row_of[name] for name in ids), dtype=np.int64, count=len(ids))
    return np.array(distinct, dtype=np.int64 if whole else object), rows
