"""Amounts of every measure as one value that adds and scales."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from mealplanner.foods.measures import MEASURE_INDEX, MEASURES


@dataclass(frozen=True, slots=True)
class Nutrition:
    """One amount per measure, in the order of `MEASURES`. NaN is unknown, and stays so through sums."""

    amounts: tuple[float, ...]

    @classmethod
    def of(cls, amounts: Mapping[str, float | None]) -> "Nutrition":
        """Measures that are missing or None are unknown."""
        given = (amounts.get(measure) for measure in MEASURES)
        return cls(tuple(math.nan if amount is None else float(amount) for amount in given))

    @classmethod
    def zero(cls) -> "Nutrition":
        return cls((0.0,) * len(MEASURES))

    @classmethod
    def unknown(cls) -> "Nutrition":
        return cls((math.nan,) * len(MEASURES))

    @classmethod
    def total(cls, parts: Iterable["Nutrition"]) -> "Nutrition":
        return sum(parts, cls.zero())

    def __getitem__(self, measure: str) -> float | None:
        amount = self.amounts[MEASURE_INDEX[measure]]
        return None if math.isnan(amount) else amount

    def __add__(self, other: "Nutrition") -> "Nutrition":
        return Nutrition(tuple(a + b for a, b in zip(self.amounts, other.amounts, strict=True)))

    def __mul__(self, factor: float) -> "Nutrition":
        return Nutrition(tuple(amount * factor for amount in self.amounts))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Nutrition) and self.as_dict(None) == other.as_dict(None)

    def __hash__(self) -> int:
        return hash(tuple(self.as_dict(None).values()))

    def filled_from(self, other: "Nutrition") -> "Nutrition":
        """These amounts, with the other's where these are unknown."""
        pairs = zip(self.amounts, other.amounts, strict=True)
        return Nutrition(tuple(theirs if math.isnan(ours) else ours for ours, theirs in pairs))

    def as_dict(self, digits: int | None = 2) -> dict[str, float | None]:
        return {
            measure: None if math.isnan(amount) else amount if digits is None else round(amount, digits)
            for measure, amount in zip(MEASURES, self.amounts, strict=True)
        }
