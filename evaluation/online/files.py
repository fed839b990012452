"""The two log files, read into arrays a batch of rows at a time."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import repeat
from operator import sub
from typing import Any

import numpy as np

from evaluation.online.codes import EMPTY, Codes
from evaluation.online.logs import (
    EPOCH,
    FILLED,
    KINDS,
    NO_LIST,
    SECOND,
    TEAMS,
    UNKNOWN_LIST,
    Events,
    Impressions,
    Ints,
    Logs,
    Mask,
    by_name,
    microseconds,
)
from evaluation.online.matching import search
from mealplanner.tabular import Column, Source, clean_id, open_table
from mealplanner.tabular.errors import quoted
from mealplanner.tabular.header import header_key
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
    "household_id": ("household",),
}
_MORE_OF_IMPRESSIONS = ("user_agent", "household_id", "teams", "fallbacks")
_OPTIONAL = ("value", *_MORE_OF_IMPRESSIONS)
_PROBABILITY = re.compile("propensit|probabilit|pscore|^probs?$")
_NO_ID = ("", "-", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "\\N")
_TIMES = range(*(microseconds(datetime(year, 1, 1, tzinfo=UTC)) for year in (FIRST_YEAR, LAST_YEAR + 1)))

_Cells = Sequence[str]


class _File:
    def __init__(self, file: File, names: Sequence[str]) -> None:
        self.table = open_table(file, [Column(n, _ALIASES.get(n, ()), n not in _OPTIONAL) for n in names])
        self._read_time = self.table.time_reader("time")
        self.lines: Sequence[int] = ()

    def batches(self) -> Iterator[Sequence[_Cells]]:
        """The columns of some rows, whose line numbers are then in `lines`."""
        for lines, columns in self.table.column_batches():
            self.lines = lines
            yield columns

    def notes(self) -> Iterator[str]:
        """Of the columns that play no part in the report."""
        table, used = self.table, set(self.table.positions.values())
        unused = [name for at, name in enumerate(table.header) if at not in used and name.strip()]
        weights = [name for name in unused if _PROBABILITY.search(header_key(name))]
        if weights:
            yield (
                f"{table.name}: {_columns(weights)} not used. These rates are what happened in each arm, "
                "unweighted. To estimate another policy's CTR from logged probabilities, use "
                "`mealplanner off_policy`."
            )
        if others := [name for name in unused if name not in weights]:
            yield f"{table.name}: {_columns(others)} not used."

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


def _columns(names: Sequence[str]) -> str:
    listed = ", ".join(map(quoted, names[:8])) + " and more" * (len(names) > 8)
    return f"the column {listed} is" if len(names) == 1 else f"the columns {listed} are"


def read_logs(impressions: File, events: File) -> Logs:
    """Raises `TableError`. Rows that repeat an impression's id count once, at the earliest of their times."""
    shown, done = (
        _File(impressions, (*IMPRESSION_COLUMNS, *_MORE_OF_IMPRESSIONS)),
        _File(events, EVENT_COLUMNS),
    )
    users, items, arms = Codes(), Codes(), Codes(str)
    parts, agents, marker, households = [], dict[int, int](), _Marker(shown), _Households()
    for list_ids, user_ids, arm_names, times, listed, user_agents, homes, teams, filled in shown.batches():
        if not all(list_ids):
            raise shown.refuse(list_ids.index(""), "impression_id is empty.")
        who, where = shown.filled("user_id", users.of(user_ids)), shown.filled("arm", arms.of(arm_names))
        if len(arms.names) > MOST_ARMS:
            raise shown.refuse(int(where.argmax()), f"there are over {MOST_ARMS} arms.")
        when, lines = shown.times(times), np.fromiter(shown.lines, np.int64)
        sizes, slots = _lists(shown, listed, items)
        parts.append((_fingerprints(list_ids), who, where, when, sizes, slots, lines))
        marker.read(teams, filled, sizes)
        if shown.table.has("household_id"):
            households.read(who, homes)
        if shown.table.has("user_agent"):
            for user, agent in set(zip(who.tolist(), user_agents, strict=True)):
                agents[user] = max(agents.get(user, 0), client_of(agent))
    ids, who, where, when, sizes, slots, lines = _joined(parts, 7)
    by_id, (rankers, marks) = np.argsort(ids), marker.result()
    if not np.diff(ids[by_id]).all():
        kept = _first_of_each_id(shown, ids, who, where, when, lines)
        kept_items = np.repeat(kept, sizes)
        slots, marks = slots[kept_items], None if marks is None else marks[kept_items]
        ids, who, where, when, sizes = (column[kept] for column in (ids, who, where, when, sizes))
        by_id = np.argsort(ids)
    names = sorted(arms.names, key=by_name)
    in_order = np.array([names.index(name) for name in arms.names], dtype=np.int32)
    acted = _read_events(done, users, items, ids[by_id], by_id)
    clients = np.zeros(len(users.names), np.int8)
    clients[list(agents)] = list(agents.values())
    lists = Impressions(who, in_order[where], when, sizes, slots, np.zeros(len(who), bool), marks)
    notes = [*shown.notes(), *done.notes()]
    return Logs(names, clients, lists, acted, rankers, households.units(len(clients)), notes)


class _Households:
    """Someone who moves stays in the household of their first row that names one."""

    def __init__(self) -> None:
        self._codes, self._of_person = Codes(), dict[int, int]()

    def read(self, people: Ints, cells: _Cells) -> None:
        for person, cell in dict.fromkeys(zip(people.tolist(), cells, strict=True)):
            if cell not in _NO_ID:
                self._of_person.setdefault(person, self._codes[cell])

    def units(self, people: int) -> Ints | None:
        if not self._of_person:
            return None
        keys = np.arange(people) + len(self._codes.names)
        keys[list(self._of_person)] = list(self._of_person.values())
        return np.unique(keys, return_inverse=True)[1]


class _Marker:
    """Reads the two columns that have a value for each listed item."""

    def __init__(self, file: _File) -> None:
        self._file, self._rankers, self._flags = file, Codes(str), Codes()
        self._flags.of(["0", "1"])
        self._parts: list[tuple[Ints, Ints]] = []

    def read(self, teams: _Cells, fallbacks: _Cells, sizes: Ints) -> None:
        if self._file.table.has("teams") or self._file.table.has("fallbacks"):
            self._parts.append(
                (
                    self._per_item("teams", teams, sizes, self._rankers, "names a third ranker"),
                    self._per_item("fallbacks", fallbacks, sizes, self._flags, "may hold only 0 and 1"),
                )
            )

    def result(self) -> tuple[list[str], Ints | None]:
        """The rankers in order of name, and `Impressions.marks`."""
        if not self._parts:
            return [], None
        names = sorted(self._rankers.names, key=by_name)
        if len(names) == 1:
            raise self._file.table.error(
                f"teams names only {quoted(names[0])}. Interleaving takes two rankers."
            )
        bits = np.array([*(TEAMS[names.index(name)] for name in self._rankers.names), 0], np.int8)
        teams, flags = _joined(self._parts, 2)
        return names, bits[teams] | (flags == 1) * np.int8(FILLED)

    def _per_item(self, column: str, cells: _Cells, sizes: Ints, codes: Codes, third: str) -> Ints:
        """Of two possible values. An empty cell says nothing of any item."""
        filled = []
        for row, (cell, size) in enumerate(zip(cells, sizes.tolist(), strict=True)):
            if cell and cell.count("|") + 1 != size:
                raise self._file.refuse(
                    row, f"{column} needs a value for each of the {size} items, separated by |."
                )
            if size:
                filled.append(cell or "|" * (size - 1))
        values = codes.of_joined("|".join(filled)) if filled else np.empty(0, np.int32)
        if len(codes.names) > 2:
            row = int(np.searchsorted(np.cumsum(sizes), np.argmax(values > 1), side="right"))
            raise self._file.refuse(row, f"{column} {third}: {quoted(cells[row])}.")
        return values.astype(np.int8)


def _fingerprints(ids: _Cells) -> Ints:
    """Lists go by a 64-bit hash of their id. Of a million, two share one in about 1 report in 37 million."""
    joined = "".join(ids)
    cleaned = map(clean_id, ids) if "." in joined or "," in joined else ids  # a spreadsheet writes 12 as 12.0
    return np.fromiter(map(hash, cleaned), np.int64, len(ids))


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


def _first_of_each_id(file: _File, ids: Ints, users: Ints, arms: Ints, times: Ints, lines: Ints) -> Mask:
    order = np.lexsort((times, ids))
    repeats = np.flatnonzero(np.diff(ids[order]) == 0)
    earlier, later = order[repeats], order[repeats + 1]
    if len(clashes := np.flatnonzero((users[earlier] != users[later]) | (arms[earlier] != arms[later]))):
        first, second = sorted(int(lines[rows[clashes[0]]]) for rows in (earlier, later))
        raise file.table.error(
            f"its impression_id is used again on line {second}, for another user or arm.", first
        )
    kept = np.ones(len(ids), bool)
    kept[later] = False
    return kept


def _read_events(file: _File, users: Codes, items: Codes, sorted_ids: Ints, rows: Ints) -> Events:
    kinds, read_value = Codes(str.lower), file.table.number_reader("value")
    kinds.of(KINDS)
    parts = []
    for user_ids, item_ids, times, kind_names, list_ids, values in file.batches():
        kind = file.filled("kind", kinds.of(kind_names))
        if kind.max() >= len(KINDS):
            row = int(np.argmax(kind >= len(KINDS)))
            raise file.refuse(row, f"kind {quoted(kind_names[row])} is not one of {', '.join(KINDS)}.")
        numbers = np.full(len(kind), np.nan)
        for row in np.flatnonzero(kind == KINDS.index("rate")).tolist():
            numbers[row] = read_value(values[row], file.lines[row])
        who, what = file.filled("user_id", users.of(user_ids)), file.filled("recipe_id", items.of(item_ids))
        parts.append((who, what, file.times(times), kind, _fingerprints(list_ids), numbers))
    who, what, when, kind, ids, numbers = _joined(parts, 6)
    lists = np.where(np.isin(ids, _fingerprints(_NO_ID)), NO_LIST, UNKNOWN_LIST)
    places, known = search(sorted_ids, ids)
    lists[known] = rows[places[known]]
    return Events(who, what, when, kind, lists, numbers)


def _joined(parts: Sequence[Sequence[Any]], columns: int) -> list[Any]:
    return [np.concatenate([part[at] for part in parts] or [np.empty(0, np.int64)]) for at in range(columns)]
