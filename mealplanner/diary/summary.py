"""How a period went. Only what is marked as eaten is intake, and each day meets the diet that it had."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from django.core.exceptions import ValidationError

from mealplanner.accounts.models import User
from mealplanner.diary.models import Weight
from mealplanner.diary.trend import REACH_DAYS, WeighIn, weekly_change, with_trend
from mealplanner.diets.compliance import RuleStatus, monday_of
from mealplanner.diets.rules import Rule
from mealplanner.foods.measures import MEASURE_BY_KEY
from mealplanner.plans.days import Day, load_days
from mealplanner.plans.models import Entry
from mealplanner.web.dates import FIRST_DAY

USUAL_DAYS = 28
MAX_DAYS = 366
OUTCOMES = ("compliant", "outside", "unknown", "no_target", "partly_logged", "not_logged")
STATES = ("within", "under", "over", "unknown", "no_target", "partly_logged", "not_logged")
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

    @property
    def total(self) -> float | None:
        return self.at_least if self.is_whole else None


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

    @property
    def within(self) -> int:
        return sum(intake.state == "within" for intake in self.intakes)

    @property
    def judged(self) -> int:
        return sum(intake.state in ("within", "under", "over") for intake in self.intakes)


@dataclass(frozen=True)
class Summary:
    first: dt.date
    last: dt.date
    outcomes: dict[dt.date, str]  # one of OUTCOMES for each day
    series: list[Series]  # energy per day comes first, with or without a rule
    weigh_ins: list[WeighIn]

    @cached_property
    def counts(self) -> dict[str, int]:
        counted = Counter(self.outcomes.values())
        return {outcome: counted[outcome] for outcome in OUTCOMES}

    @property
    def judged_days(self) -> int:
        return self.counts["compliant"] + self.counts["outside"]

    @property
    def logged_days(self) -> int:
        return self.judged_days + self.counts["unknown"] + self.counts["no_target"]

    @property
    def weekly_change(self) -> float | None:
        return weekly_change(self.weigh_ins)


def summarise(user: User, first: dt.date | None = None, last: dt.date | None = None) -> Summary:
    """By default the four weeks up to `last`, which is today at the latest."""
    today = user.today()
    last = min(last or today, today)
    first = first or max(last - dt.timedelta(days=USUAL_DAYS - 1), FIRST_DAY)
    if first > last:
        raise ValidationError("The first day must not be after the last day, or after today.")
    if (last - first).days >= MAX_DAYS:
        raise ValidationError(f"A summary covers at most {MAX_DAYS} days.")
    # A weekly rule is about whole weeks, wherever the period cuts them.
    around = load_days(user, monday_of(first), monday_of(last) + dt.timedelta(days=6), with_recipes=False)
    weeks = [list(week) for _, week in groupby(around, lambda day: monday_of(day.date))]
    days = [day for day in around if first <= day.date <= last]
    in_force = (Target.of(rule) for day in reversed(days) for rule in day.diet.rules)
    series = []
    for target in dict.fromkeys([Target("energy_kcal"), *in_force]):
        spans = weeks if target.per == "week" else [[day] for day in days]
        series.append(Series(target, [_intake(target, span, today) for span in spans]))
    outcomes = {day.date: outcome_of(day, today) for day in days}
    return Summary(first, last, outcomes, series, _weigh_ins(user, first, last))


def outcome_of(day: Day, today: dt.date) -> str:
    if not any(entry.status == Entry.Status.EATEN for entry in day.entries):
        return "not_logged"
    if not _is_closed(day, today):
        return "partly_logged"
    if all(rule.per == "week" for rule in day.diet.rules):
        return "no_target"
    return {True: "compliant", False: "outside", None: "unknown"}[day.compliant]


def _is_closed(day: Day, today: dt.date) -> bool:
    """Something was eaten and nothing waits for a mark. Today must also have had its three main meals."""
    statuses = {entry.status for entry in day.entries}
    if Entry.Status.PLANNED in statuses or Entry.Status.EATEN not in statuses or day.date > today:
        return False
    return day.date < today or {entry.meal for entry in day.entries} >= _MAIN_MEALS


def _intake(target: Target, span: list[Day], today: dt.date) -> Intake:
    rules = [rule for rule in span[-1].diet.rules if Target.of(rule) == target]
    low = max((rule.min for rule in rules if rule.min is not None), default=None)
    high = min((rule.max for rule in rules if rule.max is not None), default=None)
    counted = [entry for day in span for entry in day.entries if target.meal in (None, entry.meal)]
    eaten = [_amount(entry, target) for entry in counted if entry.status == Entry.Status.EATEN]
    unmarked = sum(_amount(entry, target) or 0 for entry in counted if entry.status == Entry.Status.PLANNED)
    known = [amount for amount in eaten if amount is not None]
    closed = all(_is_closed(day, today) for day in span)
    is_whole = closed and len(known) == len(eaten)
    total = float(sum(known))
    states = {RuleStatus(rule, total, total, not is_whole).state for rule in rules}
    without_rules = "no_target" if is_whole else "unknown"
    state = next((each for each in ("over", "under", "unknown", "within") if each in states), without_rules)
    # Few weeks are logged without a gap, so one is judged as soon as its logged part settles the matter.
    is_settled_week = target.per == "week" and known and state != "unknown"
    if not closed and not is_settled_week:
        state = "partly_logged" if eaten else "not_logged"
    return Intake(span[0].date, state, total if known or is_whole else None, is_whole, unmarked, low, high)


def _amount(entry: Entry, target: Target) -> float | None:
    return entry.nutrition[target.measure]


def _weigh_ins(user: User, first: dt.date, last: dt.date) -> list[WeighIn]:
    reach = dt.timedelta(days=REACH_DAYS)
    rows = Weight.objects.filter(user=user, day__range=(first - reach, last + reach))
    smoothed = with_trend(dict(rows.values_list("day", "kilograms")))
    return [each for each in smoothed if first <= each.day <= last]
