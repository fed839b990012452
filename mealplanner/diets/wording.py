"""Rules and their amounts in plain words."""

from collections.abc import Callable, Iterable, Sequence

from mealplanner.diets.compliance import RuleStatus
from mealplanner.diets.rules import Rule
from mealplanner.measures import KJ_PER_KCAL, uncapitalised

_RULES_NAMED = 2


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def name_rules(rules: Iterable[Rule]) -> str:
    """Each once. Of many, only the first few."""
    labels = list(dict.fromkeys(uncapitalised(rule.label) for rule in rules))
    if len(labels) > _RULES_NAMED + 1:
        labels[_RULES_NAMED:] = [f"{len(labels) - _RULES_NAMED} more of your rules"]
    return listed(labels)


def band(low: float | None, high: float | None, amount: Callable[[float], str]) -> str:
    if high is None:
        return f"at least {amount(low or 0)}"
    if low == high:
        return f"exactly {amount(high)}"
    return f"from {amount(low)} to {amount(high)}" if low else f"at most {amount(high)}"


def amount_in_words(rule: Rule, amount: float, energy_unit: str = "kcal") -> str:
    unit = rule.unit
    if unit == "kcal" and energy_unit == "kJ":
        amount, unit = amount * KJ_PER_KCAL, "kJ"
    digits = 0 if amount >= 20 else 1 if amount >= 0.1 else 2
    number = f"{round(amount, digits):,.10g}"
    return f"{number} {'unit' if (number, unit) == ('1', 'units') else unit}"


def describe_rule(rule: Rule, energy_unit: str = "kcal") -> str:
    return f"{rule.label}: {band(rule.min, rule.max, lambda each: amount_in_words(rule, each, energy_unit))}"


def describe_excess(status: RuleStatus, energy_unit: str = "kcal") -> str:
    rule = status.rule
    over, limit = (amount_in_words(rule, amount, energy_unit) for amount in (status.over, rule.max or 0))
    return f"{rule.label} is {over} over its maximum of {limit}."


def describe_room(status: RuleStatus, energy_unit: str = "kcal") -> str:
    if status.over:
        return describe_excess(status, energy_unit)
    rule = status.rule
    room, limit = (amount_in_words(rule, amount or 0, energy_unit) for amount in (status.room, rule.max))
    return f"{rule.label} has {room} left of {limit}."
