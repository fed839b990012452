"""The amounts worth showing beside a dish or a day: those that this person has rules for."""

from collections.abc import Iterable
from dataclasses import dataclass

from mealplanner.accounts.models import User
from mealplanner.diets.rules import Rule
from mealplanner.foods.measures import MEASURE_BY_KEY, NUTRIENTS
from mealplanner.foods.nutrition import Nutrition
from mealplanner.web.templatetags.ui import UNKNOWN, format_amount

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
    """With "at least", unless the most that there can be reads the same."""
    least = nutrition.at_least(measure)
    if nutrition[measure] is None and not least:
        return UNKNOWN
    amount = format_amount(least, measure, user)
    return (
        amount if amount == format_amount(nutrition.at_most(measure), measure, user) else f"at least {amount}"
    )
