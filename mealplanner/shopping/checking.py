"""The check before shopping: only what the list counts on, and what is past its time."""

import datetime as dt
from dataclasses import dataclass

from mealplanner.shopping.holdings import Holding, holding_of, past_their_time
from mealplanner.shopping.reading import Shopping

_TRUSTED_FOR = dt.timedelta(days=2)  # since it was bought or someone spoke of it


@dataclass(frozen=True)
class Check:
    counted_on: list[Holding]
    past: list[Holding]

    def __len__(self) -> int:
        return len(self.counted_on) + len(self.past)


def to_check(shopping: Shopping) -> Check:
    stock = shopping.stock
    counted_on = (
        holding_of(stock, key)
        for key, shortfall in shopping.shortfalls.items()
        if shortfall.from_stock
        and max(fact.moment.day for fact in stock.facts(key)) < stock.today - _TRUSTED_FOR
    )
    return Check(
        sorted(filter(None, counted_on), key=lambda each: (each.aisle, each.name)), past_their_time(stock)
    )
