"""The check before shopping: the stock that a meal depends on, and what is past its time."""

import datetime as dt
from dataclasses import dataclass

from mealplanner.foods.shop.shop_measures import measure_of
from mealplanner.shopping.holdings import Holding, holding_of, past_their_time
from mealplanner.shopping.ledger import NOISE
from mealplanner.shopping.reading import Shopping

# Since it was bought or someone spoke of it. What is in the fridge gets eaten off the plan sooner.
_TRUSTED_FOR, _STORES_TRUSTED_FOR = dt.timedelta(days=2), dt.timedelta(days=20)
_MOST_COUNTED_ON = 10


@dataclass(frozen=True)
class Check:
    counted_on: list[Holding]
    past: list[Holding]

    def __len__(self) -> int:
        return len(self.counted_on) + len(self.past)


def to_check(shopping: Shopping) -> Check:
    stock, items = shopping.stock, shopping.items
    is_shopped = bool(items) and all(item.checked for item in items)
    doubted = [] if is_shopped else _doubted(shopping)
    first = sorted(doubted, key=lambda each: each.label.use_by or dt.date.max)[:_MOST_COUNTED_ON]
    return Check(sorted(first, key=lambda each: (each.aisle, each.name)), past_their_time(stock))


def _doubted(shopping: Shopping) -> list[Holding]:
    stock, found = shopping.stock, []
    bought = {item.key: item.bought_grams for item in shopping.items if item.bought_grams}
    for key, shortfall in shopping.shortfalls.items():
        holding = holding_of(stock, key) if shortfall.from_stock else None
        if holding is None or holding.food is None:
            continue
        packs_suffice = (
            key in bought and bought[key] >= shortfall.needed * measure_of(holding.food).grams - NOISE
        )
        is_fresh = holding.label.is_past(stock.today + _STORES_TRUSTED_FOR)
        age = stock.today - max(fact.moment.day for fact in stock.facts(key))
        if not packs_suffice and age > (_TRUSTED_FOR if is_fresh else _STORES_TRUSTED_FOR):
            found.append(holding)
    return found
