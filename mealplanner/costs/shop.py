"""How one person's kitchen buys food: the estimates, with its own word in their place."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mealplanner.accounts.models import User
from mealplanner.costs.cost import Cost
from mealplanner.costs.currencies import currencies, usual_currency
from mealplanner.costs.models import USUAL_LEVEL
from mealplanner.costs.own import OwnBuying
from mealplanner.foods.food import Food
from mealplanner.foods.shop.buying import ESTIMATES_CURRENCY, Buying, buying_of, estimated_price
from mealplanner.web.quick_select import quick_rows

# Requests for suggestions run this. Until a kitchen has a price list, its host's settings name the currency,
# so that housemates all count in one.
_PRICE_LIST = """
    SELECT host.time_zone, host.units, prices.currency, prices.level, prices.foods
    FROM accounts_user me
    LEFT JOIN households_member mine ON mine.user_id = me.id AND mine.left_at IS NULL
    LEFT JOIN households_member eldest ON eldest.id = (
        SELECT MIN(id) FROM households_member WHERE household_id = mine.household_id AND left_at IS NULL
    )
    JOIN accounts_user host ON host.id = COALESCE(eldest.user_id, me.id)
    LEFT JOIN costs_pricelist prices
        ON prices.household_id = mine.household_id OR (mine.id IS NULL AND prices.user_id = me.id)
    WHERE me.id = %s
"""


@dataclass(frozen=True)
class Shop:
    currency: str = ESTIMATES_CURRENCY
    level: int = USUAL_LEVEL
    us: bool = False
    own: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, user: User) -> "Shop":
        """One query, and none after it. The packs follow the reader's units."""
        us = user.units == User.Units.US
        for time_zone, units, currency, level, foods in quick_rows(_PRICE_LIST, user.pk):
            if currency:
                return cls(currency, level, us, json.loads(foods))
            return cls(usual_currency(time_zone, units == User.Units.US).code, us=us)
        return cls(us=us)

    @property
    def symbol(self) -> str:
        return currencies()[self.currency].symbol

    def money(self, amount: float) -> str:
        return currencies()[self.currency].format(amount)

    def own_buying(self, key: str) -> OwnBuying:
        return OwnBuying.of(self.own.get(key))

    def estimate(self, food: Food) -> Buying:
        """The model's word alone, in this currency and at this price level."""
        return replace(buying_of(food, self.us), price_per_kg=self._estimated_price(food.key))

    def buying(self, food: Food) -> Buying:
        estimate = self.estimate(food)
        return self.own_buying(food.key).over(estimate, self.currency) if food.key in self.own else estimate

    def cost(self, food: Food | None, grams: float) -> Cost:
        """Of just these grams: for whole packs, give theirs."""
        return self.cost_by_key(food.key, grams) if food else Cost(unpriced=1)

    def cost_by_key(self, key: str, grams: float) -> Cost:
        own = self.own_buying(key).price_per_kg(self.currency) if key in self.own else None
        price = self._estimated_price(key) if own is None else own
        return Cost(unpriced=1) if price is None else Cost(price * grams / 1000, 1, 0, own is None)

    def _estimated_price(self, key: str) -> float | None:
        price = estimated_price(key)
        return price and price * currencies()[self.currency].per_pound * self.level / USUAL_LEVEL
