"""Whether a planned day keeps to a diet."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mealplanner.diets.rules import Diet, Rule
from mealplanner.foods.nutrition import Nutrition

# Sums of floats miss an exact bound by far less than this; stored amounts differ by far more.
TOLERANCE = 1e-6


@dataclass(frozen=True)
class Helping:
    """Something planned or eaten. `nutrition` is for the whole portion."""

    day: dt.date
    meal: str
    nutrition: Nutrition
    eaten: bool = False


@dataclass(frozen=True)
class RuleStatus:
    rule: Rule
    total: float  # the known part, eaten or not
    eaten: float
    has_unknown: bool
    slack: float = 0.0  # how much more there may be in what has a figure

    @property
    def most(self) -> float:
        """What counts under a maximum."""
        return self.total + self.slack

    @property
    def is_at_least(self) -> bool:
        return self.has_unknown or self.slack > TOLERANCE

    @property
    def planned(self) -> float:
        """Not eaten yet."""
        return self.total - self.eaten

    @property
    def over(self) -> float:
        excess = 0.0 if self.rule.max is None else self.total - self.rule.max
        return excess if excess > TOLERANCE else 0.0

    @property
    def short(self) -> float:
        gap = 0.0 if self.rule.min is None else self.rule.min - self.total
        return gap if gap > TOLERANCE else 0.0

    @property
    def room(self) -> float | None:
        """What may still be added; None without a maximum."""
        return None if self.rule.max is None else max(self.rule.max - self.most, 0.0)

    @property
    def state(self) -> str:
        """One of over, unknown, under and within."""
        if self.over:
            return "over"
        if self.has_unknown and (self.short or self.rule.max is not None):
            return "unknown"
        if self.short > self.slack + TOLERANCE:
            return "under"
        may_pass = self.rule.max is not None and self.most > self.rule.max + TOLERANCE
        return "unknown" if self.short or may_pass else "within"

    @property
    def holds(self) -> bool | None:
        return None if self.state == "unknown" else self.state == "within"


def monday_of(day: dt.date) -> dt.date:
    return day - dt.timedelta(days=day.weekday())


def counts_towards(rule: Rule, day: dt.date, helping: Helping) -> bool:
    if rule.per == "week":
        return monday_of(helping.day) == monday_of(day)
    return helping.day == day and rule.meal in (None, helping.meal)


def rule_statuses(diet: Diet, day: dt.date, helpings: Sequence[Helping]) -> list[RuleStatus]:
    """One for each rule. `helpings` must cover the day's whole week if there are weekly rules."""
    statuses = []
    for rule in diet.rules:
        total, eaten, slack, has_unknown = 0.0, 0.0, 0.0, False
        for helping in helpings:
            if not counts_towards(rule, day, helping):
                continue
            least, most = helping.nutrition.range_of(rule.measure)
            total += least
            eaten += least if helping.eaten else 0.0
            if helping.nutrition[rule.measure] is None:
                has_unknown = True
            else:
                slack += most - least
        statuses.append(RuleStatus(rule, total, eaten, has_unknown, slack))
    return statuses


def all_hold(statuses: Iterable[RuleStatus]) -> bool | None:
    """False if any rule is broken; otherwise None if any is unknown."""
    verdicts = {status.holds for status in statuses}
    if False in verdicts:
        return False
    return None if None in verdicts else True


def is_compliant(statuses: Iterable[RuleStatus]) -> bool | None:
    """A day is judged on its meal and day rules, minimums included."""
    return all_hold(status for status in statuses if status.rule.per != "week")
