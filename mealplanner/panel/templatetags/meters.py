"""A rule's meter: eaten, planned and remaining against its band, as a bar and in words."""

from typing import Any

from django import template

from mealplanner.accounts.models import User
from mealplanner.diets.compliance import RuleStatus
from mealplanner.foods.measures import MEASURE_BY_KEY
from mealplanner.web.templatetags.ui import display_unit, format_amount, number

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
        return "Total unknown"
    if status.state == "under":
        return f"{in_words or 'A little'} to go"
    if status.room is None:
        return "Target reached"
    if status.room < _SMALLEST_SHOWN:
        return "At the limit"
    left = f"{format_amount(status.room, status.rule.measure, user)} left"
    return f"In range, {left}" if status.rule.min else left


def _band(status: RuleStatus, factor: float) -> str:
    low, high = status.rule.min, status.rule.max
    if high is None:
        return f"{number((low or 0) * factor)}+"
    if not low:
        return f"up to {number(high * factor)}"
    return "–".join(dict.fromkeys(number(bound * factor) for bound in (low, high)))


@register.inclusion_tag("components/meter.html", takes_context=True)
def meter(context: template.Context, status: RuleStatus) -> dict[str, Any]:
    user, rule = context["user"], status.rule
    factor, unit = display_unit(rule.measure, user)
    scale = max((rule.max or rule.min or 1) * _HEADROOM, status.total)

    def along(value: float) -> str:
        return f"{100 * value / scale:.1f}%"

    return {
        "rule": rule,
        "label": MEASURE_BY_KEY[rule.measure].label + (" this week" if rule.per == "week" else ""),
        "state": status.state,
        "verdict": _verdict(status, user),
        "total": ("at least " if status.has_unknown else "") + number(status.total * factor),
        "eaten": number(status.eaten * factor) if status.eaten > _SMALLEST_SHOWN else "",
        "planned": number(status.planned * factor),
        "band": _band(status, factor),
        "unit": unit,
        "total_width": along(status.total),
        "eaten_width": along(status.eaten),
        "band_start": along(rule.min or 0),
        "band_width": along((scale if rule.max is None else rule.max) - (rule.min or 0)),
        "limits": [along(bound) for bound in (rule.min, rule.max) if bound],
        "figures": {
            "total": status.total,
            "min": rule.min,
            "max": rule.max,
            "scale": scale,
            "factor": factor,
        },
    }
