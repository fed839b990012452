"""What auto-plan must know of each thing that a week might take: its pack, time, price and stock."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass

from mealplanner.accounts.models import User
from mealplanner.costs.shop import Shop
from mealplanner.foods.current import current_table
from mealplanner.foods.shop_measures import measure_of
from mealplanner.shopping.packing import pack_of
from mealplanner.shopping.reading import list_of


@dataclass(frozen=True, slots=True)
class Supply:
    is_staple: bool = False
    pack_grams: float = 0.0  # 0: weighed out
    keeps_days: int | None = None  # from the shop; None: months or more
    opened_days: int | None = None
    freezes: bool = False
    price_per_gram: float | None = None  # None: unknown
    stock_grams: float = 0.0
    use_by: dt.date | None = None  # of the stock


def supplies_for(user: User, keys: Iterable[str], first_day: dt.date) -> dict[str, Supply]:
    """By shopping-list key. Of a line that names no food, nothing is known."""
    stored, shop, table = list_of(user), Shop.of(user), current_table()
    supplies = {}
    for key in keys:
        food = table.get(key)
        if food is None:
            supplies[key] = Supply()
            continue
        buying = shop.buying(food)
        supplies[key] = Supply(
            stored.is_staple(food),
            pack_of(food, buying) * measure_of(food).grams,
            buying.keeps_days,
            buying.opened_days,
            buying.freezes,
            None if buying.price_per_kg is None else buying.price_per_kg / 1000,
        )
    return supplies
