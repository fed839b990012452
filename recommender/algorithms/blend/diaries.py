"""Everyone's liked dishes in the order of cooking, and what they suggest for one more person."""

import copy
from typing import NamedTuple

import numpy as np
from scipy import sparse

from recommender.algorithms.arrays import entries, largest, resized, totals
from recommender.algorithms.data import Floats, Indexes, Interactions
from recommender.algorithms.timeline import DAY

KIN = 150  # people
KIN_MEMORY = 1000 * DAY
KIN_DEPTH = 120  # latest entries of each
MEETINGS = 400
REACH = 10  # entries on either side
STEPS = np.concatenate([np.arange(-REACH, 0), np.arange(1, REACH + 1)])
STEP_WEIGHTS = (0.85 ** np.abs(STEPS) * np.where(STEPS < 0, 0.7, 1)).astype(np.float32)


class Meetings(NamedTuple):
    """The entries in which other people cooked one of this person's dishes."""

    rows: Indexes
    weights: Floats
    ends: Indexes  # for each user, where their entries from before now end


class Trails(NamedTuple):
    """What was cooked just before and after each meeting."""

    sources: Indexes
    items: Indexes  # meetings × steps
    weights: Floats


class Diaries:
    """Entries sorted by user, then time. Immutable: `extended` gives a new one."""

    def __init__(self, events: Interactions) -> None:
        assert events.times is not None
        order = np.lexsort((events.times, events.users))
        self._users = events.users[order].astype(np.int32)
        self._items, self._times = events.items[order].astype(np.int64), events.times[order]
        self._starts = np.concatenate([[0], np.cumsum(np.bincount(self._users))]).astype(np.int64)
        self._latest = float(self._times.max(initial=-np.inf))
        self._item_count, count = int(self._items.max(initial=-1)) + 1, len(order)
        # Each item's rows as they are now. Later entries are listed apart, so that adding one is quick.
        marks = (np.ones(count, bool), (self._items, np.arange(count)))
        self._index = sparse.csr_array(marks, shape=(self._item_count, count))
        self._added = np.empty(0, np.int64)

    def extended(self, events: Interactions) -> "Diaries":
        assert events.times is not None
        if not len(events):
            return self
        order = np.lexsort((events.times, events.users))
        users, items, times = events.users[order], events.items[order], events.times[order]
        starts = resized(self._starts, max(len(self._starts), users[-1] + 2), self._starts[-1])
        places = starts[users + 1]
        for row in np.flatnonzero(times < self._latest):
            start = starts[users[row]]
            places[row] = start + np.searchsorted(self._times[start : places[row]], times[row], side="right")
        new = copy.copy(self)
        new._users = np.insert(self._users, places, users)
        new._items, new._times = np.insert(self._items, places, items), np.insert(self._times, places, times)
        new._starts = starts + np.cumsum(np.bincount(users + 1, minlength=len(starts)))
        moved = self._added + np.searchsorted(places, self._added, side="right")
        new._added = np.sort(np.concatenate([moved, places + np.arange(len(places))]), kind="stable")
        new._latest = max(self._latest, float(times.max()))
        new._item_count = max(self._item_count, int(items.max()) + 1)
        return new

    def places(self, events: Interactions) -> Indexes:
        """How many entries would come before each of `events` in its person's diary, if added at the end."""
        assert events.times is not None
        order = np.lexsort((events.times, events.users))
        users, places = events.users[order], np.empty(len(events), np.int64)
        lengths = resized(np.diff(self._starts), int(users.max(initial=-1)) + 1)
        places[order] = lengths[users] + np.arange(len(users)) - np.searchsorted(users, users)
        return places

    def meetings(self, items: Indexes, weights: Floats, user: int | None, now: float) -> Meetings:
        """Strictly before `now`, and never in `user`'s own diary."""
        table = np.zeros(max(self._item_count, int(items.max(initial=-1)) + 1), np.float32)
        table[items] = weights
        indexed = np.flatnonzero(table[: self._index.shape[0]] > 0)
        rows = np.sort(self._index.indices[entries(self._index, indexed)[0]]).astype(np.int64)
        if len(added := self._added):
            rows += np.searchsorted(added - np.arange(len(added)), rows, side="right")
            rows = np.sort(np.concatenate([rows, added[table[self._items[added]] > 0]]), kind="stable")
        ends = self._starts[1:]
        if now <= self._latest:
            rows = rows[self._times[rows] < now]
            ends = ends - np.bincount(self._users[self._times >= now], minlength=len(ends))
        if user is not None:
            rows = rows[self._users[rows] != user]
        return Meetings(rows, table[self._items[rows]].astype(np.float64), ends)

    def kin(self, meetings: Meetings, size: int) -> Floats:
        """What the most similar people have cooked, the recent more than the old."""
        users = self._users[meetings.rows]
        if not len(users):
            return np.zeros(size)
        firsts = np.flatnonzero(np.diff(users, prepend=-1))
        users = users[firsts]
        lengths = meetings.ends[users] - self._starts[users]
        likeness = np.add.reduceat(meetings.weights, firsts) ** 2 / (lengths + 10)
        latest = self._times[meetings.ends[users] - 1]
        chosen = largest(likeness * np.exp((latest - latest.max()) / KIN_MEMORY) * (lengths > 1), KIN)
        lengths = np.minimum(lengths[chosen], KIN_DEPTH)
        rows = np.repeat(meetings.ends[users[chosen]] - np.cumsum(lengths), lengths) + np.arange(
            lengths.sum()
        )
        freshness = np.exp(((self._times[rows] - latest.max()) / KIN_MEMORY).astype(np.float32))
        return totals(self._items[rows], np.repeat(likeness[chosen], lengths) * freshness, size)

    def trails(self, meetings: Meetings) -> Trails:
        """Each step counts less the further it lies from the meeting, in entries and in time."""
        kept = largest(meetings.weights, MEETINGS)
        rows, users = meetings.rows[kept], self._users[meetings.rows[kept]]
        near = rows[:, None] + STEPS
        inside = (near >= self._starts[users, None]) & (near < meetings.ends[users, None])
        apart = np.abs((self._times.take(near, mode="clip") - self._times[rows, None]).astype(np.float32))
        weights = np.exp(apart / np.float32(-365 * DAY)) * STEP_WEIGHTS * inside
        return Trails(
            self._items[rows], self._items.take(near, mode="clip"), weights * meetings.weights[kept, None]
        )
