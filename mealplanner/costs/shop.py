"""How one person's kitchen buys food: the estimates, with its own word in their place."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mealplanner.accounts.models import User
from mealplanner.costs.cost import Cost
from mealplanner.costs.currencies import currencies, usual_currency
from mealplanner.costs.models import USUAL_LEVEL, PriceList
from mealplanner.costs.own import OwnBuying
from mealplanner.foods.buying import ESTIMATES_CURRENCY, Buying, buying_of
from mealplanner.foods.food import Food
from mealplanner.web.quick_select import quick_select

# A household's before the person's own, which waits for them to leave.
_LIST_IN_USE = """
    user_id = %s OR household_id = (
        SELECT household_id FROM households_member WHERE user_id = %s AND left_at IS NULL
    ) ORDER BY household_id IS NULL LIMIT 1
"""


@dataclass(frozen=True)
class Shop:
    currency: str = ESTIMATES_CURRENCY
    level: int = USUAL_LEVEL
    us: bool = False
    own: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, user: User) -> "Shop":
        """One query. The packs follow the reader's units."""
        us = user.units == User.Units.US
        for stored in quick_select(PriceList, _LIST_IN_USE, [user.pk, user.pk]):
            return cls(stored.currency, stored.level, us, stored.foods)
        return cls(usual_currency(user.time_zone, us).code, us=us)

    @property
    def symbol(self) -> str:
        return currencies()[self.currency].symbol

    def money(self, amount: float) -> str:
        return currencies()[self.currency].format(amount)

    def estimate(self, food: Food) -> Buying:
        """The model's word alone, in this currency and at this price level."""
        buying = buying_of(food, self.us)
        if buying.price_per_kg is None:
            return buying
        scale = currencies()[self.currency].per_pound * self.level / USUAL_LEVEL
        return replace(buying, price_per_kg=buying.price_per_kg * scale)

    def buying(self, food: Food) -> Buying:
        stored, estimate = self.own.get(food.key), self.estimate(food)
        return OwnBuying.of(stored).over(estimate, self.currency) if stored else estimate

    def cost(self, food: Food | None, grams: float) -> Cost:
        """Of just these grams: for whole packs, give theirs."""
        buying = self.buying(food) if food else Buying()
        if buying.price_per_kg is None:
            return Cost(unpriced=1)
        return Cost(buying.price_per_kg * grams / 1000, priced=1, is_estimate="price" not in buying.own)
