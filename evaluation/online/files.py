"""The two log files, read into arrays a batch of rows at a time."""

import gc
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from itertools import islice, repeat
from operator import itemgetter, sub
from typing import Any

import numpy as np

from evaluation.online.codes import EMPTY, Codes
from evaluation.online.logs import (
    EPOCH,
    KINDS,
    NO_LIST,
    SECOND,
    UNKNOWN_LIST,
    Events,
    Impressions,
    Ints,
    Logs,
    microseconds,
)
from mealplanner.tabular import Column, Source, clean_id, open_table
from mealplanner.tabular.errors import quoted
from mealplanner.tabular.times import FIRST_YEAR, LAST_YEAR
from recommender.clients import client_of

File = Source | str | os.PathLike[str]
IMPRESSION_COLUMNS = ("impression_id", "user_id", "arm", "time", "items")
EVENT_COLUMNS = ("user_id", "recipe_id", "time", "kind", "impression_id", "value")
MOST_ARMS = 50

_ALIASES = {
    "impression_id": ("list_id", "impression"),
    "user_id": ("user",),
    "recipe_id": ("item_id", "recipe", "item"),
    "arm": ("variant", "group"),
    "time": ("timestamp", "datetime", "date"),
    "kind": ("event", "type"),
    "value": ("rating",),
    "user_agent": ("agent",),
}
_OPTIONAL = ("value", "user_agent")
_ROWS_AT_ONCE = 2000  # few enough to stay in the processor's cache
_NOTHING = frozenset({"", "na", "n/a", "nan", "null", "none", "-", "\\n"})
_TIMES = range(*(microseconds(datetime(year, 1, 1, tzinfo=UTC)) for year in (FIRST_YEAR, LAST_YEAR + 1)))

_Cells = Sequence[str]


class _File:
    def __init__(self, file: File, names: Sequence[str]) -> None:
        self.table = open_table(file, [Column(n, _ALIASES.get(n, ()), n not in _OPTIONAL) for n in names])
        self._read_time = self.table.time_reader("time")
        self.lines: Sequence[int] = ()

    def batches(self) -> Iterator[Iterator[_Cells]]:
        """The columns of some rows, whose line numbers are then in `lines`."""
        rows = iter(self.table)
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            self.lines, cells = (list(map(itemgetter(at), batch)) for at in (0, 1))
            yield (list(map(itemgetter(at), cells)) for at in range(len(self.table.columns)))

    def refuse(self, row: int, reason: str) -> Exception:
        return self.table.error(reason, self.lines[row])

    def filled(self, column: str, codes: Ints) -> Ints:
        if codes.min() == EMPTY:
            raise self.refuse(int(codes.argmin()), f"{column} is empty.")
        return codes

    def times(self, cells: _Cells) -> Ints:
        # ISO times, all with a zone or all without, need no Python for each row.
        with suppress(ValueError, TypeError):
            moments = list(map(datetime.fromisoformat, cells))
            epoch = EPOCH if moments[0].tzinfo else EPOCH.replace(tzinfo=None)
            seconds = map(timedelta.total_seconds, map(sub, moments, repeat(epoch)))
            times: Ints = np.rint(np.fromiter(seconds, float, len(cells)) * SECOND).astype(np.int64)
            if cells[0][4:5] == "-" and int(times.min()) in _TIMES and int(times.max()) in _TIMES:
                return times
        spelt = list(map(self._read_time, cells, self.lines))
        if None in spelt:
            raise self.refuse(spelt.index(None), "time is empty.")
        return np.array([microseconds(moment) for moment in spelt if moment])


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Rows form no cycles, and every full collection would walk a million ids."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_garbage_collection()
def read_logs(impressions: File, events: File) -> Logs:
    """Raises `TableError`. Rows that repeat an impression's id count once, at the earliest of their times."""
    shown, done = _File(impressions, (*IMPRESSION_COLUMNS, "user_agent")), _File(events, EVENT_COLUMNS)
    users, items, arms = Codes(), Codes(), Codes(str)
    ids: list[str] = []
    parts, agents = [], dict[int, int]()
    for list_ids, user_ids, arm_names, times, listed, user_agents in shown.batches():
        if "" in list_ids:
            raise shown.refuse(list_ids.index(""), "impression_id is empty.")
        ids += _cleaned(list_ids)
        who, where = shown.filled("user_id", users.of(user_ids)), shown.filled("arm", arms.of(arm_names))
        if len(arms.names) > MOST_ARMS:
            raise shown.refuse(int(where.argmax()), f"there are over {MOST_ARMS} arms.")
        parts.append((who, where, shown.times(times), *_lists(shown, listed, items), np.array(shown.lines)))
        if shown.table.has("user_agent"):
            for user, agent in set(zip(who.tolist(), user_agents, strict=True)):
                agents[user] = max(agents.get(user, 0), client_of(agent))
    who, where, when, sizes, slots, lines = _joined(parts, 6)
    row_of = dict(zip(ids, range(len(ids)), strict=True))
    if len(row_of) < len(ids):
        kept = _first_of_each_id(shown, ids, row_of, who, where, when, lines)
        who, where, when, slots = who[kept], where[kept], when[kept], slots[np.repeat(kept, sizes)]
        sizes = sizes[kept]
        row_of = {ids[row]: number for number, row in enumerate(np.flatnonzero(kept).tolist())}
    names = sorted(arms.names)
    by_name = np.array([names.index(name) for name in arms.names], dtype=np.int32)
    acted = _read_events(done, users, items, row_of)
    clients = np.zeros(len(users.names), np.int8)
    clients[list(agents)] = list(agents.values())
    lists = Impressions(who, by_name[where], when, sizes, slots, np.zeros(len(who), bool))
    return Logs(names, clients, lists, acted)


def _cleaned(ids: _Cells) -> _Cells:
    """A spreadsheet turns the id 12 into 12.0."""
    joined = "".join(ids)
    return list(map(clean_id, ids)) if "." in joined or "," in joined else ids


def _lists(file: _File, cells: _Cells, items: Codes) -> tuple[Ints, Ints]:
    joined = "|".join(cells)
    if any(mark in joined for mark in ",;["):
        for row, cell in enumerate(cells):
            if "|" not in cell and any(mark in cell for mark in ",;["):
                raise file.refuse(row, f"items {quoted(cell)} must be separated by |.")
    sizes = np.fromiter(map(str.count, cells, repeat("|")), np.int32, len(cells)) + 1
    codes = items.of_joined(joined)
    if codes.min() == EMPTY:
        named = codes != EMPTY
        return np.add.reduceat(named.astype(np.int32), np.cumsum(sizes) - sizes), codes[named]
    return sizes, codes


def _first_of_each_id(
    file: _File, ids: list[str], row_of: dict[str, int], users: Ints, arms: Ints, times: Ints, lines: Ints
) -> Any:
    last = np.fromiter(map(row_of.__getitem__, ids), np.int64, len(ids))
    if len(clashes := np.flatnonzero((users != users[last]) | (arms != arms[last]))):
        row = int(clashes[0])
        reason = f"impression_id {quoted(ids[row])} is used again on line {lines[last[row]]}"
        raise file.table.error(f"{reason}, for another user or arm.", int(lines[row]))
    repeated = np.flatnonzero(np.bincount(last)[last] > 1)
    repeated = repeated[np.lexsort((times[repeated], last[repeated]))]
    kept = np.ones(len(ids), bool)
    kept[repeated[1:][np.diff(last[repeated]) == 0]] = False
    return kept


def _read_events(file: _File, users: Codes, items: Codes, row_of: dict[str, int]) -> Events:
    kinds, read_value = Codes(str.lower), file.table.number_reader("value")
    kinds.of(KINDS)
    for nothing in _NOTHING:
        for spelling in (nothing, nothing.upper(), nothing.title(), "NaN"):
            row_of.setdefault(spelling, NO_LIST)
    parts = []
    for user_ids, item_ids, times, kind_names, list_ids, values in file.batches():
        kind = file.filled("kind", kinds.of(kind_names))
        if kind.max() >= len(KINDS):
            row = int(np.argmax(kind >= len(KINDS)))
            raise file.refuse(row, f"kind {quoted(kind_names[row])} is not one of {', '.join(KINDS)}.")
        numbers = np.full(len(kind), np.nan)
        for row in np.flatnonzero(kind == KINDS.index("rate")).tolist():
            numbers[row] = read_value(values[row], file.lines[row])
        lists = np.fromiter(map(row_of.get, _cleaned(list_ids), repeat(UNKNOWN_LIST)), np.int64, len(kind))
        who, what = file.filled("user_id", users.of(user_ids)), file.filled("recipe_id", items.of(item_ids))
        parts.append((who, what, file.times(times), kind, lists, numbers))
    return Events(*_joined(parts, 6))


def _joined(parts: Sequence[Sequence[Any]], columns: int) -> list[Any]:
    return [np.concatenate([part[at] for part in parts] or [np.empty(0, np.int64)]) for at in range(columns)]
