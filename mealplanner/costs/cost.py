"""What some things cost together, and how much of that is known. Plain Python."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Cost:
    """`amount` is that of the `priced` things. The `unpriced` ones are not free, but unknown."""

    amount: float = 0.0
    priced: int = 0
    unpriced: int = 0
    is_estimate: bool = False  # whether any of the amount is a model's estimate

    def __add__(self, other: "Cost") -> "Cost":
        return Cost.total((self, other))

    @classmethod
    def total(cls, costs: Iterable["Cost"]) -> "Cost":
        amount, priced, unpriced, is_estimate = 0.0, 0, 0, False
        for cost in costs:
            amount += cost.amount
            priced += cost.priced
            unpriced += cost.unpriced
            is_estimate = is_estimate or cost.is_estimate
        return cls(amount, priced, unpriced, is_estimate)

    @property
    def known(self) -> float | None:
        """None if there are things to pay for and none has a price."""
        if self.unpriced and not self.priced:
            return None
        return max(round(self.amount, 2), 0.01) if self.amount else 0.0

    @property
    def is_complete(self) -> bool:
        return not self.unpriced

    @property
    def note(self) -> str:
        """Whose word the amount is, and what it leaves out."""
        if not self.priced:
            return "No price is known." if self.unpriced else ""
        source = "A model’s estimate." if self.is_estimate else "At your own prices."
        if self.is_complete:
            return source
        verb = "has" if self.unpriced == 1 else "have"
        return f"{source} {self.unpriced} of {self.priced + self.unpriced} things {verb} no price."

    def details(self, currency: str) -> dict[str, Any]:
        """What the API gives beside a cost."""
        return {
            "currency": currency,
            "priced": self.priced,
            "unpriced": self.unpriced,
            "complete": self.is_complete,
            "estimate": self.is_estimate,
            "note": self.note,
        }
