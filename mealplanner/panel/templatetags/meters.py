"""A rule's meter: eaten, planned and remaining against its band, as a bar and in words."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from django import template

from mealplanner.accounts.models import User
from mealplanner.diets.compliance import RuleStatus, rule_statuses
from mealplanner.diets.reference_intakes import SOURCE, SOURCE_URL, reference_intakes
from mealplanner.diets.rules import Diet, Rule
from mealplanner.diets.store import current_version
from mealplanner.measures import COOKING_LOSSES, MEASURE_BY_KEY, MICRONUTRIENTS
from mealplanner.plans.days import Day
from mealplanner.web.templatetags.ui import display_unit, format_amount, format_figure, is_trace

register = template.Library()

_HEADROOM = 1.15  # the bar runs on past the band, so that going over can be seen
_SMALLEST_SHOWN = 0.05


def _verdict(status: RuleStatus, user: User) -> str:
    # A broken rule must never read as "0 g over".
    gap = status.over or status.short
    in_words = format_amount(gap, status.rule.measure, user) if gap > _SMALLEST_SHOWN else None
    if status.state == "over":
        return f"{in_words or 'Just'} over"
    if status.state == "unknown":
        if status.has_unknown and (status.rule.max is not None or not status.total):
            return "Total unknown"
        return f"Up to {in_words or 'a little'} to go" if status.short else "May be over"
    if status.state == "under":
        return f"{in_words or 'A little'} to go"
    if status.room is None:
        return "Target reached"
    if status.room < _SMALLEST_SHOWN:
        return "At the limit"
    left = f"{format_amount(status.room, status.rule.measure, user)} left"
    return f"In range, {left}" if status.rule.min else left


def _total(status: RuleStatus, figure: Callable[[float], str]) -> str:
    """Empty where nothing is known of it."""
    if status.has_unknown and not status.total:
        return ""
    return ("at least " if status.is_at_least else "") + figure(status.total)


def _band(status: RuleStatus, figure: Callable[[float], str]) -> str:
    low, high = status.rule.min, status.rule.max
    if high is None:
        return f"{figure(low or 0)}+"
    if not low:
        return f"up to {figure(high)}"
    return "–".join(dict.fromkeys(figure(bound) for bound in (low, high)))


@register.inclusion_tag("components/meter.html", takes_context=True)
def meter(context: template.Context, status: RuleStatus, is_reference: bool = False) -> dict[str, Any]:
    user, rule = context["user"], status.rule
    factor, unit = display_unit(rule.measure, user)
    scale = max((rule.max or rule.min or 1) * _HEADROOM, status.total)

    figure = partial(format_figure, measure=rule.measure, user=user)

    def along(value: float) -> str:
        return f"{100 * value / scale:.1f}%"

    return {
        "rule": rule,
        "label": MEASURE_BY_KEY[rule.measure].label + (" this week" if rule.per == "week" else ""),
        "state": status.state,
        "is_reference": is_reference,
        "verdict": _verdict(status, user),
        "total": _total(status, figure),
        "eaten": figure(status.eaten) if status.eaten > _SMALLEST_SHOWN else "",
        "planned": figure(status.planned),
        "band": _band(status, figure),
        "unit": unit,
        "total_width": along(status.total),
        "eaten_width": along(status.eaten),
        "band_start": along(rule.min or 0),
        "band_width": along((scale if rule.max is None else rule.max) - (rule.min or 0)),
        "limits": [along(bound) for bound in (rule.min, rule.max) if bound],
        "figures": {
            "total": status.total,
            "slack": status.slack,
            "unknown": status.has_unknown,
            "trace": is_trace(rule.measure),
            "min": rule.min,
            "max": rule.max,
            "scale": scale,
            "factor": factor,
        },
    }


@register.simple_tag
def cooking_losses(rules: Iterable[Rule]) -> str:
    """Empty unless a vitamin or mineral is among the rules."""
    return COOKING_LOSSES if any(rule.measure in MICRONUTRIENTS for rule in rules) else ""


@register.inclusion_tag("panel/reference_meters.html", takes_context=True)
def reference_meters(context: template.Context, days: Day | Sequence[Day]) -> dict[str, Any]:
    """For someone who has chosen them: of one day, or the average of several."""
    user, days = context["user"], [days] if isinstance(days, Day) else days
    if not days or (intakes := reference_intakes(days[0].current or current_version(user))) is None:
        return {}
    counted = (entry for day in days for entry in day.entries if entry.counts)
    date, part = days[0].date, 1 / len(days)
    helpings = [replace(each.helping, day=date, nutrition=each.nutrition * part) for each in counted]
    statuses = rule_statuses(Diet(intakes.rules), date, helpings)
    return {
        "user": user,
        "label": intakes.label,
        "day_count": len(days),
        "statuses": statuses,
        "met": sum(bool(helpings and status.holds) for status in statuses),
        "source": {"name": SOURCE, "url": SOURCE_URL},
        "cooking_losses": COOKING_LOSSES,
    }
