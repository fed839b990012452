"""A day's rules, allowing for something in it that has no figure, such as a meal out planned as calories.

Its protein is unknown, not nil, so the other meals are not asked for the whole day's.
"""

from collections.abc import Sequence
from dataclasses import replace

from mealplanner.diets.compliance import RuleStatus, counts_towards
from mealplanner.diets.presets import USUAL_KCAL
from mealplanner.diets.rules import Rule
from mealplanner.plans.days import Day
from mealplanner.weeks.solver.problem import Problem
from mealplanner.weeks.week import statuses_under

# Beside anything smaller, the other meals are asked for it all, which proves the day's minimums.
_LARGE_SHARE = 0.2


def allowing_for_unknowns(problem: Problem, days: Sequence[Day]) -> list[Problem]:
    """The readings to try in turn. The last asks only for what could be shown to be broken."""
    opened = list(zip(problem.days, days, strict=True))
    shared = replace(
        problem, days=tuple(replace(each, rules=_shares(each.rules, day)) for each, day in opened)
    )
    least = replace(
        problem,
        days=tuple(replace(each, rules=_provable(each.rules, day)) for each, day in opened),
        weekly_rules=_provable(problem.weekly_rules, days[0]),
    )
    return (
        [least] if (shared.days, shared.weekly_rules) == (least.days, least.weekly_rules) else [shared, least]
    )


def _shares(rules: Sequence[Rule], day: Day) -> tuple[Rule, ...]:
    """What is left of each daily bound is shared, by energy, with whatever has no figure for it."""
    shares: list[Rule] = []
    for status in statuses_under(rules, day):
        if status.rule.meal:
            shares += _provable([status.rule], day)
        else:
            share = _unknown_share(day, status.rule)
            shares.append(_less(status, share) if share >= _LARGE_SHARE else status.rule)
    return tuple(shares)


def _provable(rules: Sequence[Rule], day: Day) -> tuple[Rule, ...]:
    """Without the minimums that something with no figure may well meet."""
    kept = []
    for status in statuses_under(rules, day):
        if not (status.has_unknown and status.short):
            kept.append(status.rule)
        elif status.rule.max is not None:
            kept.append(replace(status.rule, min=None))
    return tuple(kept)


def _unknown_share(day: Day, rule: Rule) -> float:
    """Of the day's energy that is not yet in something with a figure for the rule."""
    known = unknown = 0.0
    for helping in (each for each in day.helpings if counts_towards(rule, day.date, each)):
        if helping.nutrition[rule.measure] is None:
            unknown += helping.nutrition.at_least("energy_kcal")
        else:
            known += helping.nutrition.at_least("energy_kcal")
    daily = [each for each in day.diet.rules if (each.measure, each.per) == ("energy_kcal", "day")]
    bounds = [bound for each in daily for bound in (each.min, each.max) if bound]
    target = sum(bounds) / len(bounds) if bounds else USUAL_KCAL
    return unknown and unknown / max(target - known, unknown)


def _less(status: RuleStatus, share: float) -> Rule:
    rule = status.rule
    least = rule.min and rule.min - share * status.short
    most = rule.max and rule.max - share * (status.room or 0)
    return replace(rule, min=least, max=most and max(most, least or 0))
