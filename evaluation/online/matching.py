"""Matching events to the lists that they answer. What is left is enough for every metric and window."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from evaluation.online.logs import (
    ADD,
    DISMISS,
    EAT,
    NO_LIST,
    PRINT,
    RATE,
    VIEW,
    Events,
    Impressions,
    Ints,
    Logs,
    Mask,
)

NEVER = np.iinfo(np.int64).max
LOWEST_CREDITING_RATING = 4
ACCEPTED = 1 << VIEW | 1 << ADD
NOT_IGNORED = ACCEPTED | 1 << PRINT | 1 << EAT | 1 << DISMISS

_LISTS_AT_ONCE = 20_000
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_SIEVE_BITS = 24


@dataclass(frozen=True, eq=False)
class Lists:
    """One row for each list shown, without its items."""

    users: Ints
    arms: Ints
    times: Ints
    sizes: Ints
    fallbacks: Mask
    lags: Ints  # until the first crediting interaction with a listed item, by any route, or `NEVER`


@dataclass(frozen=True, eq=False)
class Reactions:
    """One row for each listed item that was acted on through its list, however often."""

    lists: Ints
    positions: Ints  # from 0
    kinds: Ints  # a bit for each kind of event


@dataclass(frozen=True, eq=False)
class Matched:
    lists: Lists
    reactions: Reactions
    strays: Ints  # for each person, events that name a list which they were not shown with that item
    marks: Ints | None = None  # as `Impressions.marks`

    def only(self, people: Mask) -> "Matched":
        if people.all():
            return self
        kept = people[self.lists.users]
        reactions, theirs = self.reactions, kept[self.reactions.lists]
        rows = (np.cumsum(kept) - 1)[reactions.lists[theirs]]
        return Matched(
            Lists(*(getattr(self.lists, field.name)[kept] for field in fields(Lists))),
            Reactions(rows, reactions.positions[theirs], reactions.kinds[theirs]),
            self.strays * people,
            None if self.marks is None else self.marks[np.repeat(kept, self.lists.sizes)],
        )

    def marked(self, bits: int) -> Mask:
        """For every listed item, end to end."""
        return np.zeros(self._starts[-1], bool) if self.marks is None else self.marks & bits > 0

    def count_by_list(self, items: Mask) -> Ints:
        return np.diff(np.concatenate([[0], np.cumsum(items)])[self._starts])

    @property
    def slots(self) -> Ints:
        """Where the item of each reaction is among all listed items."""
        return self._starts[self.reactions.lists] + self.reactions.positions

    @cached_property
    def _starts(self) -> Ints:
        return np.concatenate([[0], np.cumsum(self.lists.sizes, dtype=np.int64)])

    def items_with(self, kinds: int) -> Ints:
        """For each list, how many of its items had any of these kinds of event."""
        return np.bincount(
            self.reactions.lists[self.reactions.kinds & kinds > 0], minlength=len(self.lists.users)
        )


def match(logs: Logs) -> Matched:
    shown, events = logs.impressions, logs.events
    width = int(max(shown.items.max(initial=0), events.items.max(initial=0))) + 1
    history = _History(events, width)
    starts = np.concatenate([[0], np.cumsum(shown.sizes, dtype=np.int64)])
    lags = np.full(len(shown.users), NEVER)
    found = [np.empty((3, 0), np.int64)]
    for first in range(0, len(shown.users), _LISTS_AT_ONCE):
        rows, slots, pairs = _slots_acted_on(shown, starts, first, history)
        np.minimum.at(lags, rows, history.wait(pairs, shown.times[rows]))
        found.append(np.stack([rows, slots - starts[rows], shown.items[slots]]))
    reactions, strays = _reactions(shown, events, np.concatenate(found, axis=1), width)
    lists = Lists(shown.users, shown.arms, shown.times, shown.sizes, shown.fallbacks, lags)
    strays_by_person = np.bincount(events.users[strays], minlength=len(logs.clients))
    return Matched(lists, reactions, strays_by_person, shown.marks)


class _History:
    """The (person, item) pairs that have any event, and when each was interacted with."""

    def __init__(self, events: Events, width: int) -> None:
        self.width = width
        keys = events.users.astype(np.int64) * width + events.items
        self._keys, pairs = np.unique(keys, return_inverse=True)
        self._sieve = np.zeros(1 << _SIEVE_BITS, bool)
        self._sieve[_hashed(self._keys)] = True
        credits = np.isin(events.kinds, (VIEW, PRINT, ADD, EAT))
        credits |= (events.kinds == RATE) & (events.values >= LOWEST_CREDITING_RATING)
        # One sorted number for each interaction: its pair, then the rank of its time.
        self._times, ranks = np.unique(events.times[credits], return_inverse=True)
        self._step = len(self._times) + 1
        self._interactions = np.append(np.sort(pairs[credits] * self._step + ranks), NEVER)

    def find(self, keys: Ints) -> tuple[Ints, Ints]:
        """Which of these keys are known, and their pairs. Most are not, and the sieve spares their search."""
        maybe = np.flatnonzero(self._sieve[_hashed(keys)])
        pairs, known = search(self._keys, keys[maybe])
        return maybe[known], pairs[known]

    def wait(self, pairs: Ints, times: Ints) -> Ints:
        wanted = pairs * self._step + np.searchsorted(self._times, times)
        next_pairs, ranks = np.divmod(
            self._interactions[np.searchsorted(self._interactions, wanted)], self._step
        )
        waits, came = np.full(len(pairs), NEVER), next_pairs == pairs
        waits[came] = self._times[ranks[came]] - times[came]
        return waits


def _hashed(keys: Ints) -> Ints:
    return (keys.view(np.uint64) * _SPREAD >> np.uint64(64 - _SIEVE_BITS)).view(np.int64)


def search(ordered: Ints, keys: Ints) -> tuple[Ints, Mask]:
    """Each key's place, and whether it is there."""
    places = np.searchsorted(ordered, keys)
    known = places < len(ordered)
    known[known] = ordered[places[known]] == keys[known]
    return places, known


def _slots_acted_on(
    shown: Impressions, starts: Ints, first: int, history: _History
) -> tuple[Ints, Ints, Ints]:
    last = min(first + _LISTS_AT_ONCE, len(shown.users))
    rows = np.repeat(np.arange(first, last), shown.sizes[first:last])
    keys = shown.users[rows].astype(np.int64) * history.width + shown.items[starts[first] : starts[last]]
    slots, pairs = history.find(keys)
    return rows[slots], slots + starts[first], pairs


def _reactions(shown: Impressions, events: Events, slots: Ints, width: int) -> tuple[Reactions, Ints]:
    rows, positions, items = slots
    keys, firsts = np.unique(
        rows * width + items, return_index=True
    )  # an item listed twice has its first place
    through = np.flatnonzero(events.lists != NO_LIST)
    lists = events.lists[through].astype(np.int64)
    places, known = search(keys, lists * width + events.items[through])
    known[known] = shown.users[lists[known]] == events.users[through[known]]
    kinds = np.zeros(len(keys), np.int16)
    np.bitwise_or.at(kinds, places[known], (1 << events.kinds[through[known]]).astype(np.int16))
    acted = firsts[kinds > 0]
    return Reactions(rows[acted], positions[acted], kinds[kinds > 0]), through[~known]
