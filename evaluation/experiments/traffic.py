"""How many people the site has, and how they have used the suggestions lately."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
from django.conf import settings
from django.core.cache import cache
from django.db.models import Count, F, Min, QuerySet
from django.utils import timezone

from evaluation.online.sample_size import Assumptions
from mealplanner.accounts.models import User
from mealplanner.households.models import Member
from recommender.clients import Client
from recommender.models import Event, Impression

RECENT = timedelta(days=28)
_WEEK = timedelta(weeks=1)
_ENOUGH_TO_MEASURE = 10  # active units; or half of all


@dataclass(frozen=True)
class Traffic:
    people: int
    units: int  # housemates counted as one
    active_units: int  # who were shown a list lately
    lists_a_week: float | None  # of an active unit; None while too few are to tell

    @property
    def expected_units(self) -> int:
        return self.units if self.lists_a_week is None else self.active_units


def traffic() -> Traffic:
    """The form asks as it is typed in, so this is kept for a minute."""
    found: Traffic | None = cache.get_or_set("experiments:traffic", _traffic, 60)
    return found or _traffic()


def measured_assumptions() -> Assumptions | None:
    """Of CTR on this site lately. None while it has had too little use."""
    key = "experiments:measured-assumptions"
    if not (known := cache.get(key)):
        cache.set(key, known := [_measure()], 3600)
    measured: Assumptions | None = known[0]
    return measured


def _traffic() -> Traffic:
    people = list(_people().values_list("pk", flat=True))
    units = len(_by_unit((person, 1) for person in people))
    lists = _by_unit(_shown().values_list("user_id").annotate(count=Count("pk")))
    if not lists or len(lists) < min(_ENOUGH_TO_MEASURE, units / 2):
        return Traffic(len(people), units, len(lists), None)
    weeks = max((timezone.now() - _shown().aggregate(first=Min("time"))["first"]) / _WEEK, 1)
    return Traffic(len(people), units, len(lists), lists.total() / len(lists) / weeks)


def _measure() -> Assumptions | None:
    events = Event.objects.filter(kind__in=[Event.Kind.VIEW, Event.Kind.ADD], **_recent()).exclude(list_id="")
    lists = _by_unit(_shown().values_list("user_id").annotate(count=Count("pk")))
    accepted = _by_unit(events.values_list("user_id").annotate(count=Count("list_id", distinct=True)))
    trials = np.array(list(lists.values()), dtype=float)
    return Assumptions.measured(np.minimum([accepted[unit] for unit in lists], trials), trials)


def _people() -> QuerySet[User]:
    origin = User.Origin.SIMULATED if settings.DEMO else User.Origin.PERSON
    return User.objects.filter(origin=origin, is_active=True)


def _recent() -> dict[str, object]:
    return {"time__gte": timezone.now() - RECENT, "client__lt": Client.ROBOT, "user__in": _people()}


def _shown() -> QuerySet[Impression]:
    return Impression.objects.filter(list_id=F("first_list_id"), **_recent())


def _by_unit(counts: Iterable[tuple[int, int]]) -> Counter[tuple[str, int]]:
    homes = dict(Member.objects.present().values_list("user_id", "household_id"))
    totals = Counter[tuple[str, int]]()
    for person, count in counts:
        totals[("household", homes[person]) if person in homes else ("person", person)] += count
    return totals
