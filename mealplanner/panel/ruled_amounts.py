"""The amounts worth showing beside a dish or a day: those that this person has rules for."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from mealplanner.accounts.models import User
from mealplanner.diets.rules import Rule
from mealplanner.foods.nutrition import Nutrition, Range
from mealplanner.measures import MEASURE_BY_KEY, NUTRIENTS
from mealplanner.web.templatetags.ui import UNKNOWN, format_amount, format_figure

_LEAST_UNITS = 0.05


@dataclass(frozen=True)
class RuledAmount:
    label: str
    amount: str


def ruled_amounts(nutrition: Nutrition, rules: Iterable[Rule], user: User) -> list[RuledAmount]:
    """Nutrients first, then the food groups of which there is any. Energy is shown anyway."""
    measures = dict.fromkeys(rule.measure for rule in rules if rule.measure != "energy_kcal")
    return [
        RuledAmount(MEASURE_BY_KEY[measure].label, amount_with_doubt(nutrition, measure, user))
        for measure in sorted(measures, key=lambda measure: measure not in NUTRIENTS)
        if measure in NUTRIENTS or nutrition.at_least(measure) >= _LEAST_UNITS
    ]


def amount_with_doubt(nutrition: Nutrition, measure: str, user: User) -> str:
    return describe_amount(nutrition.shown_range(measure), measure, user)


def describe_amount(amount: Range, measure: str, user: User) -> str:
    kind, value = known_of(amount, measure, user)
    return UNKNOWN if value is None else f"{kind} {format_amount(value, measure, user)}".lstrip()


def known_of(amount: Range, measure: str, user: User) -> tuple[str, float | None]:
    """A qualifier, unless both ends read the same, and an amount. "At least 0" would look like none."""
    least = format_figure(amount.least, measure, user)
    if amount.most < math.inf and least == format_figure(amount.most, measure, user):
        return "", amount.least
    if least != "0":
        return "at least", amount.least
    return "up to", amount.most if amount.most < math.inf else None
