"""What the diet page says about rules that are allowed, but are unlikely to be what was meant."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from mealplanner.diets.models import DietVersion
from mealplanner.diets.presets import LOWEST_KCAL
from mealplanner.diets.rules import Rule
from mealplanner.diets.wording import amount_in_words

_NARROWEST_BAND = 0.01  # of its maximum
_NEW_IN_DASH = frozenset({"fat_units", "indulgence_units", "saturated_fat_g", "potassium_mg"})


def cautions(version: DietVersion, energy_unit: str) -> Iterator[str]:
    rules = version.diet.rules
    yield from _low_energy(rules, energy_unit)
    if "milk" in version.exclude and any(rule.measure == "dairy_units" and rule.min for rule in rules):
        yield (
            "You exclude milk, but a rule asks for dairy. Few days can meet both, so consider removing that "
            "minimum."
        )
    yield from _opposed(rules, energy_unit)
    for rule in rules:
        if rule.min and rule.max and rule.max - rule.min < _NARROWEST_BAND * rule.max:
            yield f"{rule.label} has next to no range, and portions seldom add up so exactly. Widen it."


def is_older_dash(version: DietVersion) -> bool:
    """A stored diet keeps its rules when its preset gains some."""
    return version.preset == "dash" and not any(rule.measure in _NEW_IN_DASH for rule in version.diet.rules)


def _low_energy(rules: Sequence[Rule], energy_unit: str) -> Iterator[str]:
    daily = (rule for rule in rules if (rule.measure, rule.per) == ("energy_kcal", "day"))
    if low := next((rule for rule in daily if rule.max is not None and rule.max < LOWEST_KCAL), None):
        lowest = amount_in_words(low, LOWEST_KCAL, energy_unit)
        yield f"Under {lowest} a day is very little. Follow it only with a doctor or dietitian."


def _opposed(rules: Sequence[Rule], energy_unit: str) -> Iterator[str]:
    """As when a maximum on potassium is added to a preset that asks for much of it."""
    for asking, limiting in permutations(rules, 2):
        if asking.label == limiting.label and limiting.max is not None and (asking.min or 0) > limiting.max:
            least, most = (
                amount_in_words(asking, each, energy_unit) for each in (asking.min or 0, limiting.max)
            )
            yield f"{asking.label} cannot be both at least {least} and at most {most}. Remove one rule."
