"""Each item's interactions, decayed with age, as they stood at any moment."""

import copy
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.algorithms.arrays import resized
from recommender.algorithms.data import Floats, Indexes, Interactions, Profile
from recommender.algorithms.history import own_rows

DAY = 86_400.0
ROOM = 4096  # for events to come, so that adding one does not copy all the others


class Checkpoint(NamedTuple):
    rows: int  # how many events it sums
    time: float  # of the last of them
    sums: Floats  # time constants × items


class Timeline:
    """Σ exp(−age/τ) for each item and several τ. Immutable: `extended` gives a new one."""

    def __init__(self, events: Interactions, days: Sequence[float]) -> None:
        if events.times is None and len(events):
            raise ValueError("This algorithm needs a date on every rating, and these have none.")
        self._scales = np.array(days, np.float64)[:, None] * DAY
        self._index(events)

    def _index(self, events: Interactions) -> None:
        times = np.empty(0) if events.times is None else events.times
        order = np.argsort(times, kind="stable")
        self.times = times[order]
        users: NDArray[Any] = events.users[order].astype(np.int32)  # every request searches them
        self.events = Interactions(users, events.items[order], events.values[order], self.times)
        self._spare: list[list[NDArray[Any]]] = []
        self._checkpoints = [Checkpoint(0, -np.inf, np.zeros((len(self._scales), 0)))]
        # This spacing keeps the checkpoints about as large as the events themselves.
        self._step = max(2048, int(events.items.max(initial=0)))
        # A live site asks only about the present, so `before` makes the earlier ones if it needs them.
        self._checkpoints += deque(self._walk(len(events)), maxlen=2)
        self._asked = self._checkpoints[-1]  # kept, as the next question is often about the same moment

    def _walk(self, end: int) -> Iterator[Checkpoint]:
        point = self._checkpoints[0]
        for rows in (*range(self._step, end, self._step), end):
            yield (point := self._advance(point, rows))

    def extended(self, events: Interactions) -> "Timeline":
        if events.times is None or not len(events):
            return self
        new = copy.copy(self)
        events = events.take(np.argsort(events.times, kind="stable"))
        assert events.times is not None
        known, total = len(self.times), len(self.times) + len(events)
        in_order = int(np.searchsorted(self.times, events.times[0], side="right"))
        columns = self._room_for(total, shared=in_order == known)
        for column, added in zip(columns, _columns(events), strict=True):
            column[known:total] = added
        if in_order < known:
            late = in_order + np.argsort(columns[3][in_order:total], kind="stable")
            for column in columns:
                column[in_order:total] = column[late]
        new.events = Interactions(*(column[:total] for column in columns))
        new.times, new._spare = columns[3][:total], [columns]
        kept = [point for point in self._checkpoints if point.rows <= in_order]
        head = new._advance(kept[-1], len(new.events))
        if len(kept) > 1 and kept[-1].rows - kept[-2].rows < max(2048, head.sums.shape[1]):
            kept.pop()
        new._checkpoints, new._asked = [*kept, head], head
        return new

    def _room_for(self, total: int, shared: bool) -> list[NDArray[Any]]:
        """Columns that begin with the events. The first to extend a timeline may use the room behind them."""
        with suppress(IndexError):
            columns = self._spare.pop()
            if shared and len(columns[0]) >= total:
                return columns
        return [resized(column, total + ROOM) for column in _columns(self.events)]

    def _advance(self, start: Checkpoint, rows: int) -> Checkpoint:
        if rows == start.rows:
            return start
        items, times = self.events.items[start.rows : rows], self.times[start.rows : rows]
        size = max(start.sums.shape[1], int(items.max()) + 1)
        sums = resized(start.sums, size) * np.exp((start.time - times[-1]) / self._scales)
        self._add(sums, items, times - times[-1])
        return Checkpoint(rows, float(times[-1]), sums)

    def _add(self, sums: Floats, items: Indexes, offsets: Floats, sign: float = 1) -> None:
        for row, weights in zip(sums, sign * np.exp(offsets / self._scales), strict=True):
            if len(items) * 16 > len(row):
                row += np.bincount(items, weights, len(row))
            else:
                np.add.at(row, items, weights)

    def rows_before(self, now: float | None) -> int:
        return len(self.times) if now is None else int(np.searchsorted(self.times, now))

    def before(self, now: float | None) -> Checkpoint:
        """The sums over the events strictly before `now`, aged to the last of those."""
        rows, asked = self.rows_before(now), self._asked
        if asked.rows != rows:
            origin, first, *later = self._checkpoints
            if self._step <= rows < first.rows:
                self._checkpoints = [origin, *self._walk(first.rows), *later]
            start = next(point for point in reversed(self._checkpoints) if point.rows <= rows)
            asked = self._asked = self._advance(start, rows)
        return asked

    def by_everyone(self, now: float | None, size: int, at: float, dtype: Any = np.float64) -> NDArray[Any]:
        """The sums over the events before `now`, aged to the moment `at`."""
        point = self.before(now)
        sums: NDArray[Any] = np.zeros((len(self._scales), size), dtype)
        if point.rows:
            known, ageing = min(size, point.sums.shape[1]), np.exp((point.time - at) / self._scales)
            np.multiply(point.sums[:, :known], ageing, out=sums[:, :known], casting="same_kind")
        return sums

    def without_own(self, profile: Profile, size: int, at: float) -> tuple[Indexes, Floats]:
        """The items at which `by_others` differs from `by_everyone`, and its sums there."""
        point, stale = self.before(profile.now), own_rows(self.events, profile)
        stale = stale[(stale < point.rows) & (self.events.items[stale] < size)]
        if not len(stale):
            return stale, np.zeros((len(self._scales), 0))
        touched, places = np.unique(self.events.items[stale], return_inverse=True)
        whole = point.sums[:, touched] * np.exp((point.time - at) / self._scales)
        rest = whole.copy()
        self._add(rest, places, self.times[stale] - at, -1)
        return touched, rest * (rest > 1e-12 * whole)  # standardising would blow up a rounding residue

    def by_others(self, profile: Profile, size: int, at: float, dtype: Any = np.float64) -> NDArray[Any]:
        """The sums over other people's events before `profile.now`, aged to the moment `at`."""
        sums = self.by_everyone(profile.now, size, at, dtype)
        touched, rest = self.without_own(profile, size, at)
        sums[:, touched] = rest
        return sums

    def sums(self, profile: Profile, size: int) -> Floats:
        """The sums before `profile.now`, with the profile in place of that person's stored events.

        They are aged to the latest event, which is all that a standardised score needs.
        """
        items, times = profile.items[:0], np.empty(0)
        if profile.times is not None:
            earlier = profile.times < (np.inf if profile.now is None else profile.now)
            items, times = profile.items[earlier], profile.times[earlier]
        rows = self.rows_before(profile.now)
        latest = times.max(initial=self.times[rows - 1] if rows else -np.inf)
        sums = self.by_others(profile, size, latest)
        self._add(sums, items, times - latest)
        return sums


def _columns(events: Interactions) -> list[NDArray[Any]]:
    assert events.times is not None
    kinds = (np.int32, np.int64, np.float64, np.float64)
    columns = (events.users, events.items, events.values, events.times)
    return [column.astype(kind, copy=False) for column, kind in zip(columns, kinds, strict=True)]
