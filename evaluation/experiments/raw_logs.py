"""One experiment's rows of the recommender's logs. Digests and exports both read them here, so they agree."""

from array import array
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np

from evaluation.experiments.assigning import arm_tag
from evaluation.experiments.models import Experiment, Participant
from evaluation.online.logs import (
    KINDS,
    NO_LIST,
    UNKNOWN_LIST,
    Events,
    Impressions,
    Logs,
    Numbering,
    microseconds,
)
from recommender.models import Event, Impression

_ROWS_AT_ONCE = 5000


class Shown(NamedTuple):
    person: int  # their place in the list of participants
    list_id: str
    arm: str
    time: datetime
    items: list[int]
    algorithm: str
    model_version: int
    fallback: bool
    client: int


class Done(NamedTuple):
    person: int
    item_id: int
    time: datetime
    kind: str
    list_id: str  # of the first showing; empty unless it came through one of the experiment's lists
    value: float | None
    client: int


class RawLogs:
    def __init__(self, experiment: Experiment, participants: Iterable[Participant], until: datetime) -> None:
        self.experiment, self.participants = experiment, list(participants)
        self._tag = arm_tag(experiment.pk)
        self._span = (experiment.started_at or until, until)
        self._people = {place.user_id: (at, place.enrolled_at) for at, place in enumerate(self.participants)}
        self._showings = Impression.objects.filter(time__range=self._span, arm__startswith=self._tag)

    def lists(self) -> Iterator[Shown]:
        """First showings only."""
        columns = (
            "first_list_id",
            "list_id",
            "arm",
            "items",
            "algorithm",
            "model_version",
            "fallback",
            "client",
        )
        for person, time, (first, list_id, arm, *rest) in self._theirs(self._showings, columns):
            if first == list_id:
                yield Shown(person, list_id, arm.removeprefix(self._tag), time, *rest)

    def events(self) -> Iterator[Done]:
        pairs = self._showings.values_list("list_id", "first_list_id").iterator(_ROWS_AT_ONCE)
        repeats = {list_id: first for list_id, first in pairs if list_id != first}
        events = Event.objects.filter(time__range=self._span)
        columns = ("item_id", "kind", "list_id", "arm", "value", "client")
        for person, time, (item_id, kind, list_id, arm, value, client) in self._theirs(events, columns):
            through = repeats.get(list_id, list_id) if arm.startswith(self._tag) else ""
            yield Done(person, item_id, time, kind, through, value, client)

    def _theirs(self, rows: Any, columns: tuple[str, ...]) -> Iterator[tuple[int, datetime, list[Any]]]:
        ordered = rows.order_by("time", "pk").values_list("user_id", "time", *columns)
        for user_id, time, *rest in ordered.iterator(_ROWS_AT_ONCE):
            person, enrolled_at = self._people.get(user_id, (0, None))
            if enrolled_at and time >= enrolled_at:
                yield person, time, rest

    def as_arrays(self) -> Logs:
        names = [arm.name for arm in self.experiment.arm_list]
        clients, items, row_of = [0] * len(self.participants), Numbering(), {"": NO_LIST}
        shown, listed, done, values = array("q"), array("i"), array("q"), array("d")
        for row, one in enumerate(self.lists()):
            row_of[one.list_id] = row
            clients[one.person] = max(clients[one.person], one.client)
            shown.extend(
                (one.person, names.index(one.arm), microseconds(one.time), len(one.items), one.fallback)
            )
            listed.extend(map(items.__getitem__, one.items))
        for event in self.events():
            clients[event.person] = max(clients[event.person], event.client)
            kind, through = KINDS.index(event.kind), row_of.get(event.list_id, UNKNOWN_LIST)
            done.extend((event.person, items[event.item_id], microseconds(event.time), kind, through))
            values.append(np.nan if event.value is None else event.value)
        users, arms, times, sizes, fallbacks = np.array(shown).reshape(-1, 5).T
        narrow_users, narrow_arms, narrow_sizes = (column.astype(np.int32) for column in (users, arms, sizes))
        who, what, when, kinds, lists = np.array(done).reshape(-1, 5).T
        return Logs(
            names,
            np.array(clients, np.int8),
            Impressions(narrow_users, narrow_arms, times, narrow_sizes, np.array(listed), fallbacks > 0),
            Events(who, what, when, kinds, lists, np.array(values)),
        )
