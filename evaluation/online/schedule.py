"""Which arm a person was in at each moment of an experiment."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from evaluation.online.allocation import arm_in_period


@dataclass(frozen=True)
class Schedule:
    start: datetime
    end: datetime  # or now
    pauses: Sequence[tuple[datetime, datetime]]
    period: timedelta | None  # of a crossover. Periods follow the calendar, also through a pause
    arms: int

    def period_at(self, time: datetime) -> int:
        return max((time - self.start) // self.period, 0) if self.period else 0

    def arm_at(self, first: int, time: datetime) -> int | None:
        """None while the experiment was not running."""
        if not self.start <= time <= self.end or any(since <= time < until for since, until in self.pauses):
            return None
        return arm_in_period(first, self.period_at(time), self.arms)

    def exposure(self, first: int, since: datetime, until: datetime | None = None) -> list[timedelta]:
        """The time spent in each arm."""
        until = min(until or self.end, self.end)
        changes = [time for pause in self.pauses for time in pause]
        if self.period:
            periods = range(self.period_at(since) + 1, self.period_at(until) + 1)
            changes += [self.start + self.period * period for period in periods]
        edges = sorted({since, until, *(time for time in changes if since < time < until)})
        spent = [timedelta()] * self.arms
        for begin, finish in pairwise(edges) if since < until else ():
            if (arm := self.arm_at(first, begin)) is not None:
                spent[arm] += finish - begin
        return spent
