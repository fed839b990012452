"""What people did with their plans while in an experiment. None of it needs a panel, so every arm has it."""

import datetime as dt
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from evaluation.experiments.models import Participant
from evaluation.online.logs import DAY, Events, Floats, Ints, microseconds
from evaluation.online.metrics import PLANNING_METRICS
from evaluation.online.schedule import Schedule
from mealplanner.accounts.models import User
from mealplanner.diary.models import Weight
from mealplanner.plans.days import load_days
from mealplanner.plans.models import Entry

MAIN_MEALS = frozenset({"breakfast", "lunch", "dinner"})
# A day is timed from its first entry: an arm with no panel has no sign of when choosing that began.
LONGEST_SITTING_GAP = dt.timedelta(minutes=30)
_DAY, _WEEK = dt.timedelta(days=1), dt.timedelta(weeks=1)
_REACH = dt.timedelta(days=31)  # days planned further than this outside a person's time are not looked at

_Row = tuple[str, int, float, float]  # metric, arm, x, n


def outcomes(
    participants: Sequence[Participant],
    schedule: Schedule,
    events: Events,
    progress: Callable[[int, int], None],
) -> dict[str, Floats]:
    """As `Digest.outcomes` holds them."""
    order = np.argsort(events.users, kind="stable")
    edges = np.searchsorted(events.users[order], np.arange(len(participants) + 1))
    totals: dict[str, list[tuple[float, ...]]] = {metric.key: [] for metric in PLANNING_METRICS} | {
        "weeks": []
    }
    for person, place in enumerate(participants):
        progress(person, len(participants))
        history = _History(place, schedule)
        weeks = list(history.weeks(events.times[order[edges[person] : edges[person + 1]]]))
        totals["weeks"] += [(person, *week) for week in weeks]
        retention = [("retention", arm, float(active), 1.0) for arm, week, active in weeks if week]
        sums: dict[tuple[str, int], Floats] = defaultdict(lambda: np.zeros(2))
        for key, arm, x, n in (*history.days(), *history.weight(), *retention):
            sums[key, arm] += (x, n)
        for (key, arm), (x, n) in sums.items():
            totals[key].append((person, arm, x, n))
    return {key: np.array(rows, dtype=float).reshape(-1, 4) for key, rows in totals.items()}


def earlier_outcomes(
    participants: Sequence[Participant], since: dt.datetime, start: dt.datetime
) -> dict[str, Floats]:
    """Days planned and compliance before the start, as `outcomes` gives them for one arm."""
    planned, complied = [], []
    for person, place in enumerate(participants):
        first_day, start_day = (time.astimezone(place.user.zone).date() for time in (since, start))
        entries = Entry.objects.filter(user_id=place.user_id, day__range=(first_day, start_day - _DAY))
        rows = list(entries.values_list("day", "created_at", "changed_at", "removed_at"))
        if begun := {day for day, created_at, _, _ in rows if created_at < start}:
            planned.append((person, 0, len(begun), (start - since) / _DAY))
        # A day that was changed after the start no longer shows how it stood before.
        touched = {day for day, *times in rows if any(time and time >= start for time in times)}
        kept = {day for day, _, _, removed_at in rows if not removed_at}
        if judged := [compliant for _, compliant in _compliance(place.user, kept - touched)]:
            complied.append((person, 0, sum(judged), len(judged)))
    found = {"days_planned": planned, "compliance": complied}
    return {key: np.array(rows, dtype=float).reshape(-1, 4) for key, rows in found.items()}


def _compliance(user: User, dates: Collection[dt.date]) -> Iterator[tuple[dt.date, bool]]:
    """Of those days that have rules and known totals."""
    for day in load_days(user, min(dates), max(dates)) if dates else ():
        has_rules = any(rule.per != "week" for rule in day.diet.rules)
        if day.date in dates and has_rules and (compliant := day.compliant) is not None:
            yield day.date, compliant


class _History:
    def __init__(self, place: Participant, schedule: Schedule) -> None:
        self.place, self.schedule, self.since = place, schedule, place.enrolled_at or schedule.end
        reach = ((self.since - _REACH).date(), (schedule.end + _REACH).date())
        entries = Entry.objects.filter(user_id=place.user_id, day__range=reach, created_at__lte=schedule.end)
        columns = ("day", "meal", "edits", "created_at", "changed_at", "removed_at")
        self.entries = list(entries.order_by("day", "created_at").only(*columns))

    def _arm_at(self, time: dt.datetime) -> int | None:
        return self.schedule.arm_at(self.place.first_arm, time) if time >= self.since else None

    def days(self) -> Iterator[_Row]:
        """A day belongs to the arm that the person was in when they began to plan it."""
        for arm, spent in enumerate(self.schedule.exposure(self.place.first_arm, self.since)):
            if spent:
                yield "days_planned", arm, 0, math.ceil(spent / _DAY)
        today, judged = self.schedule.end.astimezone(self.place.user.zone).date(), {}
        for date, grouped in groupby(self.entries, lambda entry: entry.day):
            entries = list(grouped)
            meals = {entry.meal for entry in entries if entry.removed_at is None}
            if not meals or (planned_in := self._arm_at(entries[0].created_at)) is None:
                continue
            yield "days_planned", planned_in, 1, 0
            if meals >= MAIN_MEALS:
                yield "minutes_to_finish", planned_in, _minutes_spent(entries), 1
                yield "edits_to_finish", planned_in, sum(entry.edits for entry in entries), 1
            if meals >= MAIN_MEALS or date < today:
                judged[date] = planned_in
        for date, compliant in _compliance(self.place.user, judged):
            yield "compliance", judged[date], compliant, 1

    def weeks(self, event_times: Ints) -> Iterator[tuple[int, int, bool]]:
        """The arm, number and activity of each whole week since they joined. Seeing a list is no activity."""
        planned = np.array([microseconds(entry.created_at) for entry in self.entries], dtype=np.int64)
        active = set(
            ((np.concatenate([event_times, planned]) - microseconds(self.since)) // (7 * DAY)).tolist()
        )
        for week in range((self.schedule.end - self.since) // _WEEK):
            if (arm := self._arm_at(self.since + _WEEK * (week + 0.5))) is not None:
                yield arm, week, week in active

    def weight(self) -> Iterator[_Row]:
        """The change between two weigh-ins is shared out by the time that was spent in each arm."""
        if not self.place.consented_at:
            return
        zone = self.place.user.zone
        days = [time.astimezone(zone).date() for time in (self.since, self.schedule.end)]
        logged = list(Weight.objects.filter(user_id=self.place.user_id, day__range=days).order_by("day"))
        if not logged or logged[-1].day - logged[0].day < _WEEK:
            return
        for earlier, later in pairwise(logged):
            since, until = (dt.datetime.combine(one.day, dt.time(12), zone) for one in (earlier, later))
            weekly = (later.kilograms - earlier.kilograms) / ((later.day - earlier.day) / _WEEK)
            for arm, spent in enumerate(
                self.schedule.exposure(self.place.first_arm, max(since, self.since), until)
            ):
                if spent:
                    yield "weight_change", arm, weekly * (spent / _WEEK), spent / _WEEK


def _minutes_spent(entries: Sequence[Entry]) -> float:
    times = sorted(time for entry in entries for time in (entry.created_at, entry.changed_at))
    gaps = (later - earlier for earlier, later in pairwise(times))
    return sum(gap.total_seconds() for gap in gaps if gap <= LONGEST_SITTING_GAP) / 60
