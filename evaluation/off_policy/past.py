"""Everyone's feedback as it stood at any earlier time.

A feedback row holds only a person's latest word on an item, so the earlier ones are rebuilt from the events.
Times are seconds since the epoch.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recommender.algorithms.data import Dataset, Indexes, Interactions, Items, Profile
from recommender.alignment import find
from recommender.fold import zeta

_UNDATED = 0.0  # as in training: older than everything else
_SAME_MOMENT = 5.0  # an event is stamped just after the row that it changed


class Action(NamedTuple):
    user_id: int
    item_id: int
    time: float
    kind: str
    value: float | None


class Row(NamedTuple):
    """A feedback row as it is now."""

    user_id: int
    item_id: int
    stars: float | None
    value: float
    time: float | None
    written_at: float


class _Change(NamedTuple):
    known_at: float
    value: float  # NaN: the feedback was taken back
    time: float


@dataclass
class _Standing:
    """What `recommender.feedback` keeps for one person and item."""

    stars: float | None = None
    dismissed: bool = False
    printed: bool = False
    planned: int = 0
    eaten: int = 0
    time: float = _UNDATED

    def after(self, action: Action) -> _Change:
        if action.kind == "remove":
            self.planned = max(self.planned - 1, 0)
            self.eaten = min(self.eaten, self.planned)
        elif not (action.kind == "print" and self.printed):
            self.time = action.time
        self.stars = action.value if action.kind == "rate" else self.stars
        self.dismissed |= action.kind == "dismiss"
        self.printed |= action.kind == "print"
        self.eaten += action.kind == "eat"
        self.planned = max(self.planned + (action.kind == "add"), self.eaten)
        value = zeta(
            self.stars,
            dismissed=self.dismissed,
            eaten=self.eaten > 0,
            planned=self.planned > 0,
            printed=self.printed,
        )
        return _Change(action.time, math.nan if value is None else value, self.time)


class Past:
    """Every answer is of what was known strictly before the time that is given."""

    def __init__(self, items: Items, rows: Iterable[Row], actions: Iterable[Action]) -> None:
        """`items` are in order of id, and `actions` in order of time."""
        self.items = items
        table = np.fromiter(_all_changes(rows, actions), (np.float64, 5))
        table = table[find(items.ids, table[:, 1].astype(np.int64)) >= 0]
        user_ids, item_ids, self._known_at, values, times = table[np.argsort(table[:, 2], kind="stable")].T
        self._user_ids, users = np.unique(user_ids.astype(np.int64), return_inverse=True)
        self._changes = Interactions(users, find(items.ids, item_ids.astype(np.int64)), values, times)
        self._by_user = np.argsort(users, kind="stable")
        self._starts = np.searchsorted(users[self._by_user], np.arange(len(self._user_ids) + 1))

    def dataset(self, before: float) -> Dataset:
        """People who come later have a row, with nothing in it."""
        return Dataset(self._user_ids, self.items, self.news(-math.inf, before))

    def news(self, since: float, before: float) -> Interactions:
        first, last = np.searchsorted(self._known_at, (since, before))
        return self._changes.take(self._latest(np.arange(first, last)))

    def profile(self, user_id: int, before: float) -> Profile:
        user = int(find(self._user_ids, np.array([user_id]))[0])
        own = self._by_user[self._starts[user] : self._starts[user + 1]] if user >= 0 else self._by_user[:0]
        rows = self._latest(own[self._known_at[own] < before])
        rows = rows[np.argsort(self._changes.items[rows])]
        history = self._changes.take(rows)
        return Profile(history.items, history.values, history.times, user if user >= 0 else None, before)

    def _latest(self, rows: Indexes) -> Indexes:
        """Of these changes, the last of each person and item, unless it took the feedback back."""
        changes, backwards = self._changes, rows[::-1]
        pairs = changes.users[backwards] * len(self.items) + changes.items[backwards]
        last = np.sort(backwards[np.unique(pairs, return_index=True)[1]])
        return np.asarray(last[~np.isnan(changes.values[last])])


def _all_changes(rows: Iterable[Row], actions: Iterable[Action]) -> Iterator[tuple[float, ...]]:
    by_pair = defaultdict[tuple[int, int], list[Action]](list)
    for action in actions:
        if action.kind != "view":
            by_pair[action.user_id, action.item_id].append(action)
    for row in rows:
        for change in _changes(row, by_pair.pop((row.user_id, row.item_id), [])):
            yield (row.user_id, row.item_id, *change)
    for pair, theirs in by_pair.items():
        for change in map(_Standing().after, theirs):
            yield (*pair, *change)


def _changes(row: Row, actions: list[Action]) -> list[_Change]:
    standing, changes = _Standing(), []
    if row.stars is not None and row.time is not None and all(action.kind != "rate" for action in actions):
        # The stars were imported, or their event has been rolled up.
        if any(abs(action.time - row.time) < _SAME_MOMENT for action in actions):
            # A later event took the row's date. Dropping the stars would hide just what went on to be chosen.
            standing.stars = row.stars
            changes.append(_Change(-math.inf, row.stars, _UNDATED))
        else:
            rating = Action(row.user_id, row.item_id, row.time, "rate", row.stars)
            actions = sorted([*actions, rating], key=lambda action: action.time)
    changes += map(standing.after, actions)
    if not changes or changes[-1].value != row.value:
        # What no event tells, such as stars taken back, is known from the row's last writing.
        known_at = max([row.written_at, *(change.known_at for change in changes)])
        changes.append(_Change(known_at, row.value, row.time or _UNDATED))
    return changes
