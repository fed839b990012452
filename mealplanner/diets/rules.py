"""A diet: rules on measures, and exclusions."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mealplanner.measures import ALLERGENS, MEASURE_BY_KEY, MEASURES
from mealplanner.recipes.courses import MEALS

PERIODS = ("meal", "day", "week")
MAX_RULES = 100
MAX_BOUND = 1_000_000


class DietError(ValueError):
    """The message names the cause, in words for the person who made the diet."""


@dataclass(frozen=True)
class Rule:
    measure: str
    per: str = "day"
    min: float | None = None
    max: float | None = None
    meal: str | None = None

    def __post_init__(self) -> None:
        if self.measure not in MEASURES:
            raise DietError(f"“{self.measure}” is not a measure. Use one of: {', '.join(MEASURES)}.")
        if self.per not in PERIODS:
            raise DietError(f"“{self.per}” is not a period. Use meal, day or week.")
        if self.per == "meal" and self.meal not in MEALS:
            raise DietError(f"A rule for one meal must name it: {', '.join(MEALS)}.")
        if self.per != "meal" and self.meal is not None:
            raise DietError(f"A rule per {self.per} cannot name a meal.")
        bounds = [bound for bound in (self.min, self.max) if bound is not None]
        if not bounds:
            raise DietError(f"{self.label} needs a minimum, a maximum or both.")
        if not all(math.isfinite(bound) and 0 <= bound <= MAX_BOUND for bound in bounds):
            raise DietError(f"{self.label} needs limits from 0 to {MAX_BOUND:,}.")
        if bounds != sorted(bounds):
            raise DietError(f"{self.label} has a minimum ({self.min:g}) above its maximum ({self.max:g}).")

    @property
    def label(self) -> str:
        period = f"at {self.meal}" if self.meal else f"per {self.per}"
        return f"{MEASURE_BY_KEY[self.measure].label} {period}"

    @property
    def unit(self) -> str:
        return MEASURE_BY_KEY[self.measure].unit

    def as_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Diet:
    rules: tuple[Rule, ...] = ()
    exclude: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        if len(self.rules) > MAX_RULES:
            raise DietError(f"A diet can have at most {MAX_RULES} rules.")
        if unknown := sorted(self.exclude.difference(ALLERGENS)):
            raise DietError(f"“{unknown[0]}” cannot be excluded. Use any of: {', '.join(ALLERGENS)}.")

    @classmethod
    def of(cls, rules: Iterable[Mapping[str, Any]], exclude: Iterable[str] = ()) -> "Diet":
        return cls(tuple(Rule(**rule) for rule in rules), frozenset(exclude))

    def as_dict(self) -> dict[str, Any]:
        return {
            "rules": [rule.as_dict() for rule in self.rules],
            "exclude": [allergen for allergen in ALLERGENS if allergen in self.exclude],
        }


@dataclass(frozen=True)
class Preferences:
    """What a person would rather not be offered. Unlike exclusions, these are no matter of safety."""

    dislikes: tuple[str, ...] = ()
    max_steps: int | None = None
    max_ingredients: int | None = None
    max_minutes: int | None = None
