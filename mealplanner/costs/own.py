"""What a kitchen says of one food, in place of the estimates. Plain Python."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from mealplanner.foods.shop.buying import Buying

LOOSE = 0.0
MONTHS = 365  # a keeping time of this many days or more is as good as none
LEAST_GRAMS, MOST_GRAMS = 0.1, 50_000
MOST_PRICE = 100_000_000


@dataclass(frozen=True)
class OwnBuying:
    """None leaves the estimate as it is."""

    pack_grams: float | None = None  # or `LOOSE`
    pack_label: str = ""
    keeps_days: int | None = None
    opened_days: int | None = None
    freezes: bool | None = None
    # The price was of this many grams, so it stays right when the pack changes.
    price: float | None = None
    price_grams: float | None = None
    price_label: str = ""
    currency: str = ""

    @classmethod
    def of(cls, stored: Mapping[str, Any] | None) -> "OwnBuying":
        return cls(**stored or {})

    @property
    def stored(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value not in (None, "")}

    def price_per_kg(self, currency: str) -> float | None:
        """A price in another currency is set aside, since nothing could convert it."""
        if self.price is None or not self.price_grams or self.currency != currency:
            return None
        return self.price / self.price_grams * 1000

    def over(self, estimate: Buying, currency: str) -> Buying:
        buying, own = estimate, set()
        if self.pack_grams is not None:
            own.add("pack")
            buying = replace(
                buying, pack_grams=self.pack_grams or None, pack_label=self.pack_label, by_piece=False
            )
        if self.keeps_days is not None or self.opened_days is not None:
            own.add("keeps")
            keeps = _days(self.keeps_days, estimate.keeps_days)
            # A food that opening does not age, such as eggs, follows its unopened time.
            usual = keeps if estimate.opened_days == estimate.keeps_days else estimate.opened_days
            limits = [days for days in (keeps, _days(self.opened_days, usual)) if days is not None]
            buying = replace(buying, keeps_days=keeps, opened_days=min(limits, default=None))
        if self.freezes is not None:
            buying = replace(buying, freezes=self.freezes)
        if (price := self.price_per_kg(currency)) is not None:
            own.add("price")
            buying = replace(buying, price_per_kg=price)
        return replace(buying, own=frozenset(own))


def _days(own: int | None, estimate: int | None) -> int | None:
    if own is None:
        return estimate
    return None if own >= MONTHS else own
