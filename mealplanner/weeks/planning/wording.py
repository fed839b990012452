"""Auto-plan's demands and conflicts in plain words."""

import calendar
from collections.abc import Sequence
from typing import Any

from mealplanner.diets.compliance import RuleStatus
from mealplanner.diets.rules import Rule
from mealplanner.diets.wording import amount_in_words, band, describe_excess, describe_rule, listed
from mealplanner.plans.days import Day
from mealplanner.weeks.solver.problem import (
    Budget,
    Conflict,
    DayTime,
    Demand,
    FilledMeal,
    Frequency,
    TimeLimit,
)

__all__ = [
    "band",
    "counted",
    "demand_json",
    "describe",
    "describe_conflict",
    "describe_miss",
    "listed",
    "weekdays_in_words",
]

_TYPES = {
    Frequency: "frequency",
    TimeLimit: "time_limit",
    DayTime: "day_time",
    FilledMeal: "filled_meal",
    Budget: "budget",
}


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def describe(demand: Demand, energy_unit: str = "kcal") -> str:
    if isinstance(demand, Rule):
        return describe_rule(demand, energy_unit)
    if isinstance(demand, Frequency):
        return (
            f"{demand.label}: {band(demand.min, demand.max, lambda each: counted(int(each), 'meal'))} a week"
        )
    if isinstance(demand, TimeLimit):
        return f"Cooking time: at most {demand.minutes} minutes"
    if isinstance(demand, DayTime):
        return f"Cooking time: at most {demand.minutes} minutes in the whole day"
    if isinstance(demand, Budget):
        return f"Budget: at most {demand.in_words or f'{demand.amount:g}'} for the week, at estimated prices"
    if isinstance(demand, FilledMeal):
        return f"A dish for {demand.meal}"
    return "No dinner twice in a week"


def demand_json(demand: Demand, energy_unit: str) -> dict[str, Any]:
    """A diet's rule has the fields that it has in the diet."""
    if isinstance(demand, Rule):
        fields = {"type": "rule", **demand.as_dict()}
    else:
        fields = {"type": _TYPES.get(type(demand), "different_dinners"), **vars(demand)}
    return fields | {"description": describe(demand, energy_unit)}


def describe_conflict(conflict: Conflict, day: Day, has_exclusions: bool, *, own_only: bool = False) -> str:
    name, demands = f"{conflict.day:%A}", conflict.demands
    if budget := next((demand for demand in demands if isinstance(demand, Budget)), None):
        return f"No plan was found that keeps to your diet and your budget of {budget.in_words}."
    if not conflict.proven:
        return f"No plan was found that keeps to these rules on {name}. There may be none."
    if meals := [demand.meal for demand in demands if isinstance(demand, FilledMeal)]:
        safe = " and is known to be free of what is excluded" if has_exclusions else ""
        recipe = "recipe of your own" if own_only else "recipe"
        return f"There is no {recipe} for {listed(meals)} that you have not turned down{safe}."
    if passed := [status for status in day.statuses if status.over and status.rule in demands]:
        excess = describe_excess(passed[0], day.user.energy_unit)
        return f"What is planned already leaves {name} no room. {excess}"
    rules = "this rule" if len(demands) == 1 else "all of these rules at once"
    limits = ["what is planned already"] * bool(day.entries) + ["what is excluded"] * has_exclusions
    given = f", given {listed(limits)}" if limits else ""
    return f"No choice of dishes for {name} keeps to {rules}{given}."


def describe_miss(status: RuleStatus, energy_unit: str) -> str:
    """Empty for a rule whose known part holds."""
    if status.short:
        short, least = (
            amount_in_words(status.rule, each or 0, energy_unit) for each in (status.short, status.rule.min)
        )
        return f"{status.rule.label} is {short} short of its minimum of {least}."
    return describe_excess(status, energy_unit) if status.over else ""


def weekdays_in_words(weekdays: Sequence[int]) -> str:
    named = {(0, 1, 2, 3, 4, 5, 6): "every day", (0, 1, 2, 3, 4): "on weekdays", (5, 6): "at weekends"}
    return named.get(tuple(weekdays)) or f"on {listed([f'{calendar.day_name[day]}s' for day in weekdays])}"
