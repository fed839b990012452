"""One experiment's rows of the recommender's logs. Digests and exports both read them here, so they agree."""

from array import array
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import numpy as np

from evaluation.experiments.assigning import arm_tag
from evaluation.experiments.models import Experiment, Participant
from evaluation.online.logs import (
    FILLED,
    KINDS,
    NO_LIST,
    TEAMS,
    UNKNOWN_LIST,
    Events,
    Impressions,
    Logs,
    Numbering,
    microseconds,
)
from recommender.algorithms.specs import scorer_of
from recommender.algorithms.stage import name_in
from recommender.loaded import UNTRAINED
from recommender.models import Event, Impression

_ROWS_AT_ONCE = 5000
_OWN_CORRECTION = "taste"  # the source of what a person has asked for, which is no weakness of their arm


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


class Placed(NamedTuple):
    """One item of a list. What the logs do not say of it is None."""

    source: str | None
    team: int | None
    probability: float | None
    filled: bool  # by a fallback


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
        self._tag, self._groups = arm_tag(experiment.pk), experiment.groups
        self._span = (experiment.started_at or until, until)
        self._people = {place.user_id: (at, place.enrolled_at) for at, place in enumerate(self.participants)}
        scorers = {arm.name: name_in(scorer_of(arm.algorithm or "")) for arm in experiment.arm_list}
        # For each group, the scorer of each of its teams.
        self._scorers = {
            group: list(scorers.values()) if experiment.is_interleaved else [scorers[group]]
            for group in self._groups
        }

    @property
    def _showings(self) -> Any:
        return Impression.objects.filter(time__range=self._span, arm__startswith=self._tag)

    def lists(self) -> Iterator[Shown]:
        """First showings only."""
        return (shown for shown, _ in self.lists_with_items())

    def lists_with_items(self) -> Iterator[tuple[Shown, list[Placed]]]:
        of_list = (
            "first_list_id",
            "list_id",
            "arm",
            "items",
            "algorithm",
            "model_version",
            "fallback",
            "client",
        )
        rows = self._theirs(self._showings, (*of_list, "sources", "teams", "probabilities"))
        for person, time, (first, list_id, arm, *rest) in rows:
            if first == list_id:
                shown = Shown(person, list_id, self._group(arm), time, *rest[:-3])
                yield shown, self._placed(shown, *rest[-3:])

    def _group(self, tag: str) -> str:
        return tag.removeprefix(self._tag)

    def _placed(self, shown: Shown, *columns: list[Any] | None) -> list[Placed]:
        sources, teams, probabilities = (column or [None] * len(shown.items) for column in columns)
        scorers = self._scorers[shown.arm]
        by_another = [source != scorers[team or 0] for source, team in zip(sources, teams, strict=True)]
        # No source tells of a model that was not yet trained.
        is_untrained = shown.model_version == UNTRAINED or not any(by_another)
        filled = [
            shown.fallback and (is_untrained or (other and source != _OWN_CORRECTION))
            for other, source in zip(by_another, sources, strict=True)
        ]
        return list(map(Placed, sources, teams, probabilities, filled))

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
        names, marks, has_sources = self._groups, array("b"), True
        clients, items, row_of = [0] * len(self.participants), Numbering(), {"": NO_LIST}
        shown, listed, done, values = array("q"), array("i"), array("q"), array("d")
        for row, (one, placed) in enumerate(self.lists_with_items()):
            row_of[one.list_id] = row
            clients[one.person] = max(clients[one.person], one.client)
            shown.extend(
                (one.person, names.index(one.arm), microseconds(one.time), len(one.items), one.fallback)
            )
            listed.extend(map(items.__getitem__, one.items))
            marks.extend(
                FILLED * item.filled | (0 if item.team is None else TEAMS[item.team]) for item in placed
            )
            has_sources &= all(item.source or item.team is not None for item in placed)
        for event in self.events():
            clients[event.person] = max(clients[event.person], event.client)
            kind, through = KINDS.index(event.kind), row_of.get(event.list_id, UNKNOWN_LIST)
            done.extend((event.person, items[event.item_id], microseconds(event.time), kind, through))
            values.append(np.nan if event.value is None else event.value)
        users, arms, times, sizes, fallbacks = np.array(shown).reshape(-1, 5).T
        narrow_users, narrow_arms, narrow_sizes = (column.astype(np.int32) for column in (users, arms, sizes))
        who, what, when, kinds, lists = np.array(done).reshape(-1, 5).T
        teams = [arm.name for arm in self.experiment.arm_list] if self.experiment.is_interleaved else []
        units = np.unique([place.unit for place in self.participants], return_inverse=True)[1]
        return Logs(
            names,
            np.array(clients, np.int8),
            Impressions(
                narrow_users,
                narrow_arms,
                times,
                narrow_sizes,
                np.array(listed),
                fallbacks > 0,
                np.array(marks, np.int8) if has_sources or teams else None,
            ),
            Events(who, what, when, kinds, lists, np.array(values)),
            teams,
            units,
        )


class EarlierLogs(RawLogs):
    """All that the same people were shown and did from `since` up to the start, as one arm."""

    def __init__(self, experiment: Experiment, participants: Iterable[Participant], since: datetime) -> None:
        super().__init__(experiment, participants, since)
        self._tag, self._groups = "", [""]
        self._span = (since, self._span[0] - timedelta.resolution)
        self._people = {user_id: (at, since) for user_id, (at, _) in self._people.items()}

    def _group(self, tag: str) -> str:
        return ""

    def _placed(self, shown: Shown, *columns: list[Any] | None) -> list[Placed]:
        return [Placed(None, None, None, False)] * len(shown.items)
