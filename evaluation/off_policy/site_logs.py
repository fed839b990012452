"""The site's own logs: the sampled lists that count, and the feedback that came before them."""

from array import array
from collections import Counter
from collections.abc import Iterator
from datetime import datetime

import numpy as np
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Least

from evaluation.experiments.models import Participant
from evaluation.experiments.results import DEFAULT_LEAVE_OUT
from evaluation.off_policy.past import Action, Past, Row
from evaluation.off_policy.replaying import ShownList
from evaluation.online import robots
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
from evaluation.online.matching import ACCEPTED, match
from mealplanner.accounts.models import User
from recommender import pools
from recommender.algorithms.data import Indexes, Items
from recommender.alignment import find
from recommender.models import Event, Feedback, Impression, Pool

MOST_LISTS = 50_000
_ROWS_AT_ONCE = 500


def sampled_lists(simulated: bool) -> QuerySet[Impression]:
    return _first_showings(simulated).filter(Exists(Pool.objects.filter(pk=OuterRef("pool_id"))))


def withdrawals(simulated: bool) -> QuerySet[Participant]:
    """Whoever has left or declined any experiment is in no estimate."""
    return Participant.objects.filter(withdrawn_at__isnull=False, user__origin=_origin(simulated))


def past_of(items: Items, simulated: bool) -> Past:
    others = _origin(not simulated)
    rows = Feedback.objects.exclude(value=None).exclude(user__origin=others).order_by("pk")
    events = Event.objects.exclude(kind=Event.Kind.VIEW).exclude(user__origin=others).order_by("time", "pk")
    return Past(
        items,
        map(Row._make, rows.values_list(*Row._fields).iterator(_ROWS_AT_ONCE)),
        (
            Action(user_id, item_id, time.timestamp(), *rest)
            for user_id, item_id, time, *rest in events.values_list(*Action._fields).iterator(_ROWS_AT_ONCE)
        ),
    )


class SiteLog:
    """Counted as experiments count: first showings, of people who are no robots and have not withdrawn."""

    def __init__(self, simulated: bool, until: datetime) -> None:
        self._simulated, self._until = simulated, until
        sampled = sampled_lists(simulated).filter(time__lte=until)
        newest = list(sampled.order_by("-time").values_list("pk", "list_id", "user_id", "time")[:MOST_LISTS])
        total = sampled.count()
        self.left_out = Counter(
            no_probability=_first_showings(simulated).filter(time__lte=until).count() - total,
            robots=0,
            withdrawn=0,
            older=total - len(newest),
        )
        self.since = newest[-1][3] if newest else until
        robot_ids, self._accepted = self._reactions()
        gone = set(withdrawals(simulated).values_list("user_id", flat=True))
        self.user_ids, self._counted = set[int](), set[int]()
        for pk, _, user_id, _ in newest:
            if user_id in gone or user_id in robot_ids:
                self.left_out["withdrawn" if user_id in gone else "robots"] += 1
            else:
                self._counted.add(pk)
                self.user_ids.add(user_id)
        self.seconds = (newest[0][3] - self.since).total_seconds() if newest else 0.0

    def __len__(self) -> int:
        return len(self._counted)

    def lists(self, item_ids: Indexes) -> Iterator[ShownList]:
        """Each as of when it was drawn, since whatever happened after that may be owed to the draw."""

        def rows(ids: list[int]) -> list[int]:
            return list((find(item_ids, np.array(ids, np.int64)) % (len(item_ids) + 1)).tolist())

        dated = sampled_lists(self._simulated).filter(time__range=(self.since, self._until))
        times = dated.annotate(drawn_at=Least("time", "pool__time")).order_by("drawn_at", "pk")
        order = [(pk, time) for pk, time in times.values_list("pk", "drawn_at") if pk in self._counted]
        for start in range(0, len(order), _ROWS_AT_ONCE):
            batch = dict(order[start : start + _ROWS_AT_ONCE])
            found = Impression.objects.select_related("pool").in_bulk(batch)
            for pk, time in batch.items():
                if (shown := found.get(pk)) and shown.pool and shown.probabilities:
                    yield ShownList(
                        shown.user_id,
                        time.timestamp(),
                        pools.request_of(shown.pool, item_ids),
                        rows(shown.items),
                        shown.probabilities,
                        [(shown.list_id, place) in self._accepted for place in range(len(shown.items))],
                        rows(shown.pool.items),
                    )

    def _reactions(self) -> tuple[set[int], set[tuple[str, int]]]:
        """The robots' user ids, and each accepted item's list and place."""
        logs, user_ids, list_ids = self._logs()
        is_robot = robots.left_out(robots.flags_of(logs), DEFAULT_LEAVE_OUT)
        reactions = match(logs).reactions
        accepted = reactions.kinds & ACCEPTED > 0
        places = zip(reactions.lists[accepted].tolist(), reactions.positions[accepted].tolist(), strict=True)
        return set(np.array(user_ids)[is_robot].tolist()), {(list_ids[row], place) for row, place in places}

    def _logs(self) -> tuple[Logs, list[int], list[str]]:
        """All lists, sampled or not, since a robot is known by all that it does."""
        within = {"time__range": (self.since, self._until), "user__origin": _origin(self._simulated)}
        people, items, row_of, repeats = Numbering(), Numbering(), dict[str, int](), dict[str, str]()
        shown, listed, done, clients = array("q"), array("i"), array("q"), Counter[int]()
        showings = Impression.objects.filter(**within).values_list(
            "user_id", "client", "time", "list_id", "first_list_id", "items"
        )
        for user_id, client, time, list_id, first, item_ids in showings.iterator(_ROWS_AT_ONCE):
            if list_id != first:
                repeats[list_id] = first
                continue
            person, row_of[list_id] = people[user_id], len(row_of)
            clients[person] = max(clients[person], client)
            shown.extend((person, microseconds(time), len(item_ids)))
            listed.extend(map(items.__getitem__, item_ids))
        events = Event.objects.filter(**within).values_list(
            "user_id", "client", "time", "list_id", "item_id", "kind"
        )
        for user_id, client, time, list_id, item_id, kind in events.iterator(_ROWS_AT_ONCE):
            person = people[user_id]
            clients[person] = max(clients[person], client)
            through = row_of.get(repeats.get(list_id, list_id), UNKNOWN_LIST) if list_id else NO_LIST
            done.extend((person, items[item_id], microseconds(time), KINDS.index(kind), through))
        users, times, sizes = np.array(shown).reshape(-1, 3).T
        who, what, when, kinds, lists = np.array(done).reshape(-1, 5).T
        logs = Logs(
            [""],
            np.array([clients[person] for person in range(len(people))], np.int8),
            Impressions(
                users, np.zeros_like(users), times, sizes, np.array(listed), np.zeros(len(users), bool)
            ),
            Events(who, what, when, kinds, lists, np.full(len(who), np.nan)),
        )
        return logs, list(people), list(row_of)


def _origin(simulated: bool) -> str:
    return User.Origin.SIMULATED if simulated else User.Origin.PERSON


def _first_showings(simulated: bool) -> QuerySet[Impression]:
    return Impression.objects.filter(list_id=F("first_list_id"), user__origin=_origin(simulated))
