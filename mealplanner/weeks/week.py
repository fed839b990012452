"""A person's week, as stored and as the solver sees it."""

import datetime as dt
from collections.abc import Collection, Sequence

from mealplanner.accounts.models import User
from mealplanner.diets.compliance import RuleStatus, monday_of, rule_statuses
from mealplanner.diets.rules import Diet, Rule
from mealplanner.plans.days import Day, load_days
from mealplanner.plans.models import Entry
from mealplanner.weeks.models import Habits
from mealplanner.weeks.solver.problem import Frequency, OpenDay, Slot

A_DAY = dt.timedelta(days=1)
REST_DAY_MINUTES = 10  # of a dish, on a day that is not one of the cooking days


def dates_of_week(date: dt.date) -> list[dt.date]:
    return [monday_of(date) + offset * A_DAY for offset in range(7)]


def load_week(user: User, date: dt.date) -> list[Day]:
    monday = monday_of(date)
    return load_days(user, monday, monday + 6 * A_DAY)


def counted_entries(week: Sequence[Day], without: Collection[int] = ()) -> list[Entry]:
    """Of the week and the Sunday before it, whose dinner can be Monday's leftovers."""
    entries = (entry for entry in week[0].nearby if entry.day >= week[0].date - A_DAY)
    return [entry for entry in entries if entry.counts and entry.pk not in without]


def weekly_rules(day: Day) -> tuple[Rule, ...]:
    return tuple(rule for rule in day.diet.rules if rule.per == "week")


def statuses_under(rules: Sequence[Rule], day: Day) -> list[RuleStatus]:
    """Of the solver's rules, which can differ from the diet's, and be more than a diet may have."""
    is_weekly = any(rule.per == "week" for rule in rules)
    helpings = [entry.helping for entry in (day.nearby if is_weekly else day.entries) if entry.counts]
    return [rule_statuses(Diet((rule,)), day.date, helpings)[0] for rule in rules]


def frequencies(habits: Habits) -> tuple[Frequency, ...]:
    return tuple(Frequency(**stored) for stored in habits.frequencies)


def rest_days(habits: Habits) -> frozenset[int]:
    return frozenset(range(7)).difference(habits.cook_days) if habits.cook_days else frozenset()


def open_day(day: Day, slots: Sequence[Slot], habits: Habits) -> OpenDay:
    weekday = day.date.weekday()
    limits = [
        habits.max_minutes.get(str(weekday)),
        REST_DAY_MINUTES if weekday in rest_days(habits) else None,
    ]
    return OpenDay(
        day.date,
        tuple(rule for rule in day.diet.rules if rule.per != "week"),
        tuple(slots),
        min((limit for limit in limits if limit is not None), default=None),
        weekday in habits.leftover_days,
        habits.day_minutes.get(str(weekday)),
    )
