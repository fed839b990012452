"""How a period went. Only what is marked as eaten is intake, and each day meets the diet that it had."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from django.core.exceptions import ValidationError

from mealplanner.accounts.models import User
from mealplanner.diary.intake import STATES, Intake, Log, Series, Target, is_closed
from mealplanner.diary.models import Weight
from mealplanner.diary.trend import REACH_DAYS, WeighIn, weekly_change, with_trend
from mealplanner.diets.compliance import monday_of
from mealplanner.diets.models import DietVersion
from mealplanner.diets.reference_intakes import ReferenceIntakes, reference_intakes
from mealplanner.diets.rules import Diet, Rule
from mealplanner.diets.store import current_version
from mealplanner.measures import MEASURES
from mealplanner.plans.days import Day, load_days
from mealplanner.plans.models import Entry
from mealplanner.web.dates import FIRST_DAY

__all__ = ["OUTCOMES", "STATES", "Intake", "Series", "Summary", "Target", "outcome_of", "period", "summarise"]

USUAL_DAYS = 28
MAX_DAYS = 366
OUTCOMES = ("compliant", "outside", "unknown", "no_target", "partly_logged", "not_logged")


@dataclass(frozen=True)
class Summary:
    first: dt.date
    last: dt.date
    outcomes: dict[dt.date, str]  # one of OUTCOMES for each day
    series: list[Series]  # energy per day comes first, with or without a rule
    weigh_ins: list[WeighIn]
    daily: dict[str, Series] = field(default_factory=dict)  # of every measure, with or without a target
    reference: ReferenceIntakes | None = None  # as they stand beside the present diet
    days: list[Day] = field(default_factory=list)
    diet: Diet = field(default_factory=Diet)  # the present one

    @property
    def minimums(self) -> set[Target]:
        """What the person is to reach now."""
        rules = (*self.diet.rules, *(self.reference.rules if self.reference else ()))
        return {Target.of(rule) for rule in rules if rule.min}

    def series_of(self, measure: str) -> list[Series]:
        """By day, then for each meal or week that has a rule on it."""
        others = (each for each in self.series if each.target.measure == measure and each.target.per != "day")
        return [self.daily[measure], *others]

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
    first, last = period(first, min(last or today, today))
    if (last - first).days >= MAX_DAYS:
        raise ValidationError(f"A summary covers at most {MAX_DAYS} days.")
    # A weekly rule is about whole weeks, wherever the period cuts them.
    around = load_days(user, monday_of(first), monday_of(last) + dt.timedelta(days=6), with_recipes=False)
    weeks = [list(week) for _, week in groupby(around, lambda day: monday_of(day.date))]
    days = [day for day in around if first <= day.date <= last]
    current = around[0].history.current if around[0].history else current_version(user)
    references = {diet: _reference_rules(diet, current) for diet in {day.diet for day in days}}
    by_day = [Log([day], today, references[day.diet]) for day in days]

    def series_for(target: Target) -> Series:
        logs = [Log(week, today) for week in weeks] if target.per == "week" else by_day
        return Series(target, [log.intake(target) for log in logs])

    daily = {measure: series_for(Target(measure)) for measure in MEASURES}
    in_force = (Target.of(rule) for day in reversed(days) for rule in day.diet.rules)
    series = [
        daily[target.measure] if target.per == "day" else series_for(target)
        for target in dict.fromkeys([Target("energy_kcal"), *in_force])
    ]
    outcomes, weigh_ins = {day.date: outcome_of(day, today) for day in days}, _weigh_ins(user, first, last)
    return Summary(
        first, last, outcomes, series, weigh_ins, daily, reference_intakes(current), days, current.diet
    )


def period(first: dt.date | None, last: dt.date) -> tuple[dt.date, dt.date]:
    first = first or max(last - dt.timedelta(days=USUAL_DAYS - 1), FIRST_DAY)
    if first > last:
        raise ValidationError("The first day must not be after the last day, or after today.")
    return first, last


def outcome_of(day: Day, today: dt.date) -> str:
    if not any(entry.status == Entry.Status.EATEN for entry in day.entries):
        return "not_logged"
    if not is_closed(day, today):
        return "partly_logged"
    if all(rule.per == "week" for rule in day.diet.rules):
        return "no_target"
    return {True: "compliant", False: "outside", None: "unknown"}[day.compliant]


def _reference_rules(diet: Diet, current: DietVersion) -> tuple[Rule, ...]:
    """The group chosen now, beside a day's own rules. What is limited now has no minimum on any day."""
    limited = {rule.measure for rule in current.diet.rules if rule.max is not None}
    version = DietVersion(rules=diet.as_dict()["rules"], reference_group=current.reference_group)
    rules = intakes.rules if (intakes := reference_intakes(version)) else ()
    return tuple(rule for rule in rules if not (rule.min and rule.measure in limited))


def _weigh_ins(user: User, first: dt.date, last: dt.date) -> list[WeighIn]:
    reach = dt.timedelta(days=REACH_DAYS)
    rows = Weight.objects.filter(user=user, day__range=(first - reach, last + reach))
    smoothed = with_trend(dict(rows.values_list("day", "kilograms")))
    return [each for each in smoothed if first <= each.day <= last]
