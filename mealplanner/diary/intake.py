"""What was eaten of one measure, day by day or week by week, beside its target."""

import datetime as dt
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from mealplanner.diets.compliance import RuleStatus
from mealplanner.diets.rules import Rule
from mealplanner.foods.nutrition import Range
from mealplanner.measures import MEASURE_BY_KEY
from mealplanner.plans.days import Day
from mealplanner.plans.models import Entry

STATES = ("within", "under", "over", "unknown", "no_target", "partly_logged", "not_logged")
UNKNOWN = Range()
_MAIN_MEALS = {"breakfast", "lunch", "dinner"}


class Target(NamedTuple):
    """What a rule bounds. Its bounds may differ from day to day."""

    measure: str
    per: str = "day"
    meal: str | None = None

    @classmethod
    def of(cls, rule: Rule) -> "Target":
        return cls(rule.measure, rule.per, rule.meal)

    @property
    def label(self) -> str:
        period = f"at {self.meal}" if self.meal else f"per {self.per}"
        return f"{MEASURE_BY_KEY[self.measure].label} {period}"


@dataclass(frozen=True)
class Intake:
    """Of one measure, on a day or in the week that starts on it."""

    day: dt.date
    state: str  # one of STATES
    at_least: float | None  # the known part of what was eaten; None where none of it is known
    is_whole: bool  # everything is logged, and has a figure
    unmarked: float  # planned, and marked neither eaten nor skipped
    min: float | None
    max: float | None
    at_most: float | None = None  # above the total where a figure is the low end of a range
    is_reference: bool = False  # the bounds are a reference intake's, and no rule of the diet

    @property
    def total(self) -> float | None:
        return self.at_least if self.is_whole else None

    @property
    def amount(self) -> Range:
        most = self.total if self.at_most is None else self.at_most
        return Range(self.at_least or 0.0, math.inf if most is None else most)

    @property
    def has_target(self) -> bool:
        return (self.min, self.max) != (None, None)

    @property
    def bounds(self) -> tuple[float | None, float | None, bool]:
        return self.min, self.max, self.is_reference


@dataclass(frozen=True)
class Series:
    target: Target
    intakes: list[Intake]

    @cached_property
    def totals(self) -> list[float]:
        return [intake.total for intake in self.intakes if intake.total is not None]

    @property
    def average(self) -> float | None:
        return fmean(self.totals) if self.totals else None

    @cached_property
    def averaged(self) -> list[Intake]:
        """Those with a total. Where most lack one, those with a known part count too."""
        whole = [intake for intake in self.intakes if intake.is_whole]
        in_part = [
            each
            for each in self.logged
            if each.at_least and not each.is_whole and each.state != "partly_logged"
        ]
        return whole if len(whole) >= len(in_part) else whole + in_part

    @cached_property
    def mean(self) -> Range:
        """Of `averaged`."""
        amounts = [intake.amount for intake in self.averaged]
        return Range(*map(fmean, zip(*amounts, strict=True)))

    @cached_property
    def logged(self) -> list[Intake]:
        return [intake for intake in self.intakes if intake.state != "not_logged"]

    @cached_property
    def stretches(self) -> list["Series"]:
        """What is logged, cut wherever the target changed. There is always one."""
        runs = groupby(self.logged or self.intakes[-1:], lambda intake: intake.bounds)
        return [Series(self.target, list(run)) for _, run in runs]

    def count(self, state: str) -> int:
        return sum(intake.state == state for intake in self.intakes)

    @property
    def within(self) -> int:
        return self.count("within")

    @property
    def judged(self) -> int:
        return sum(intake.state in ("within", "under", "over") for intake in self.intakes)


def is_closed(day: Day, today: dt.date) -> bool:
    """Something was eaten and nothing waits for a mark. Today must also have had its three main meals."""
    statuses = {entry.status for entry in day.entries}
    if Entry.Status.PLANNED in statuses or Entry.Status.EATEN not in statuses or day.date > today:
        return False
    return day.date < today or {entry.meal for entry in day.entries} >= _MAIN_MEALS


class Log:
    """A day's or a week's entries, summed once for all the targets."""

    def __init__(self, span: list[Day], today: dt.date, reference: Sequence[Rule] = ()) -> None:
        self.day, self.own, self.reference = span[0].date, span[-1].diet.rules, reference
        self.is_closed = all(is_closed(day, today) for day in span)
        self.helpings = [entry.helping for day in span for entry in day.entries if entry.counts]

    def intake(self, target: Target) -> Intake:
        own = [rule for rule in self.own if Target.of(rule) == target]
        rules = own or [rule for rule in self.reference if Target.of(rule) == target]
        low = max((rule.min for rule in rules if rule.min is not None), default=None)
        high = min((rule.max for rule in rules if rule.max is not None), default=None)
        counted = [helping for helping in self.helpings if target.meal in (None, helping.meal)]
        eaten = [helping.nutrition.shown_range(target.measure) for helping in counted if helping.eaten]
        unmarked = sum(helping.nutrition.at_least(target.measure) for helping in counted if not helping.eaten)
        least = float(sum(each.least for each in eaten))
        most = float(sum(each.most for each in eaten)) if self.is_closed else math.inf
        is_whole, is_known = most < math.inf, any(each != UNKNOWN for each in eaten)
        state = standing(target, Range(least, most), low, high)
        # Few weeks are logged without a gap, so one is judged as soon as its logged part settles the matter.
        is_settled_week = target.per == "week" and is_known and state != "unknown"
        if not self.is_closed and not is_settled_week:
            state = "partly_logged" if eaten else "not_logged"
        at_least, at_most = least if is_known or is_whole else None, most if is_whole else None
        is_reference = bool(rules and not own)
        return Intake(self.day, state, at_least, is_whole, unmarked, low, high, at_most, is_reference)


def standing(target: Target, amount: Range, low: float | None, high: float | None) -> str:
    is_open = amount.most == math.inf
    slack = 0.0 if is_open else amount.most - amount.least
    # A rule for each bound, since those of two rules may cross.
    bounds = [pair for pair in ((low, None), (None, high)) if pair != (None, None)]
    states = {
        RuleStatus(Rule(target.measure, "day", *pair), amount.least, 0, is_open, slack).state
        for pair in bounds
    }
    without_rules = "unknown" if is_open else "no_target"
    return next((each for each in ("over", "under", "unknown", "within") if each in states), without_rules)
