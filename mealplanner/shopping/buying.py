"""What a row of the list says beside its amount: its packs, their cost, the stock, and what will not keep."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import replace

from mealplanner.costs.cost import Cost
from mealplanner.costs.shop import Shop
from mealplanner.foods.food import Food
from mealplanner.foods.shop_measures import measure_of
from mealplanner.shopping.advice import advice_on_buying, advice_on_stock
from mealplanner.shopping.merging import Item
from mealplanner.shopping.packing import pack_of, whole_packs
from mealplanner.shopping.shortfall import Shortfall
from mealplanner.shopping.words import amount_held


def from_stock(
    item: Item, food: Food, shortfall: Shortfall, days: Mapping[int, dt.date], today: dt.date, *, us: bool
) -> Item:
    """`days` are those of the cookings, by pot."""
    takings = [(days[pot], taking) for pot, taken in shortfall.from_stock.items() for taking in taken]
    if not takings:
        return item
    amount = sum(taking.amount for _, taking in takings)
    is_vague = not amount or any(taking.label.is_vague for _, taking in takings)
    held = "some" if is_vague else amount_held(amount, measure_of(food), us=us)
    late = [day for day, taking in takings if taking.label.may_freeze and taking.label.is_past(day)]
    return replace(item, in_stock=f"plus {held} from your kitchen", advice=advice_on_stock(late, today))


def as_bought(
    item: Item, food: Food, shortfall: Shortfall, shop: Shop, days: Mapping[int, dt.date], shopped_on: dt.date
) -> Item:
    buying, measure = shop.buying(food), measure_of(food)
    pack = pack_of(food, buying)
    packs = whole_packs(item.amount, pack, measure)
    grams = max(packs.amount * measure.grams, item.grams or 0)
    # "3 onions" and "2 cans" are whole packs as they stand.
    says_more = packs.count and buying.pack_label and not (measure.is_counted and pack == 1)
    advice = advice_on_buying(
        buying,
        shopped_on,
        [days[pot] for pot in shortfall.bought_for],
        is_bought=item.checked,
        packs=packs.count,
    )
    return replace(
        item,
        packs=f"{packs.count} × {buying.pack_label}" if says_more else "",
        bought_grams=round(grams, 2) or None,
        keeps_days=buying.keeps_days,
        cost=shop.cost(food, grams) if grams else Cost(unpriced=1),
        advice=". ".join(filter(None, [advice, item.advice])),
    )
