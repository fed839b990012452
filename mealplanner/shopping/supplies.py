"""What auto-plan must know of each thing that a week might take: its pack, time, price and stock."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass

from mealplanner.accounts.models import User
from mealplanner.foods.food import Food
from mealplanner.foods.shop.shop_measures import measure_of
from mealplanner.shopping.ledger import NOISE
from mealplanner.shopping.packing import pack_of, priced_share
from mealplanner.shopping.stock import Stock

_WEEK = dt.timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Supply:
    is_staple: bool = False
    pack_grams: float = 0.0  # 0: weighed out
    keeps_days: int | None = None  # from the shop; None: months or more
    opened_days: int | None = None
    freezes: bool = False
    price_per_gram: float | None = None  # None: unknown
    stock_grams: float = 0.0
    use_by: dt.date | None = None  # of the stock that goes first
    lots: tuple[tuple[float, dt.date | None], ...] = ()  # the stock's grams by date, earliest first


def supplies_for(user: User, keys: Iterable[str], first_day: dt.date) -> dict[str, Supply]:
    """By shopping-list key. Of a line that names no food, nothing is known.

    The stock is as it will be on `first_day`: after all that is cooked by now or planned before that day.
    It includes what was ticked for the week's own meals, but not for a later week's.
    """
    stock = Stock.load(user, first_day + _WEEK)
    supplies = {}
    for key in keys:
        food = stock.table.get(key)
        if food is None:
            supplies[key] = Supply()
            continue
        buying, lots = stock.shop.buying(food), _lots_on(stock, food, max(first_day, stock.today))
        supplies[key] = Supply(
            stock.stored.is_staple(food),
            pack_of(food, buying) * measure_of(food).grams,
            buying.keeps_days,
            buying.opened_days,
            buying.freezes,
            None if buying.price_per_kg is None else buying.price_per_kg / 1000 * priced_share(food, buying),
            sum(grams for grams, _ in lots),
            lots[0][1] if lots else None,
            lots,
        )
    return supplies


def _lots_on(stock: Stock, food: Food, day: dt.date) -> tuple[tuple[float, dt.date | None], ...]:
    if food.key not in stock.foods:
        return ()
    uses, grams = stock.uses(food.key), measure_of(food).grams
    ledger = stock.ledger_of(food.key, stock.facts(food.key), uses, until=day)
    found: list[tuple[float, dt.date | None]] = []
    for lot in ledger.lots:
        use_by = lot.label.use_by
        if not lot.label.is_past(day):
            found.append((lot.free, use_by))
        for pot, amount in lot.reserved.items():
            if (cooked_on := ledger.uses[pot].day) < day + _WEEK:
                found.append((amount, use_by and max(use_by, cooked_on)))
    found.sort(key=lambda lot: lot[1] or dt.date.max)
    return tuple((amount * grams, use_by) for amount, use_by in found if amount > NOISE)
