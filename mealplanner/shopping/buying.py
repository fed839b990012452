"""What a row of the list says beside its amount: its packs, their cost, the stock, and what will not keep."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import replace

from mealplanner.costs.cost import Cost
from mealplanner.costs.shop import Shop
from mealplanner.foods.food import Food
from mealplanner.foods.language.plurals import plural
from mealplanner.foods.shop.buying import Buying
from mealplanner.foods.shop.shop_measures import measure_of, size_note
from mealplanner.shopping.advice import advice_on_buying, advice_on_stock
from mealplanner.shopping.merging import Item
from mealplanner.shopping.packing import pack_of, priced_share, whole_packs
from mealplanner.shopping.shortfall import Shortfall
from mealplanner.shopping.words import amount_held

_NOTICEABLY = 1.005  # more than the packs hold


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


def as_held(item: Item, food: Food, *, us: bool) -> Item:
    """Half a cabbage in the kitchen is not rounded up to the whole one that a shop would sell."""
    measure, is_whole = measure_of(food), abs(item.amount - round(item.amount)) < 0.125
    if not measure.is_counted or not item.amount or (is_whole and round(item.amount)):
        return item
    name = plural(item.name) if measure.unit == "" and item.amount > 1 else item.name
    return replace(item, display=f"{amount_held(item.amount, measure, us=us)} {name}")


def as_bought(
    item: Item, food: Food, shortfall: Shortfall, shop: Shop, days: Mapping[int, dt.date], shopped_on: dt.date
) -> Item:
    buying, measure = shop.buying(food), measure_of(food)
    pack = pack_of(food, buying)
    packs = whole_packs(item.amount, pack, measure)
    grams = max(packs.amount * measure.grams, item.grams or 0)
    paid_for = packs.count * pack * measure.grams * priced_share(food, buying) or grams
    # The pack's own label says what size the cans are.
    says_size = measure.unit == "can" and pack == 1 and buying.pack_label
    sizes = {size_note(food, 0, us=shop.us)} if says_size else set()
    advice = advice_on_buying(
        buying,
        shopped_on,
        [days[pot] for pot in shortfall.bought_for],
        is_bought=item.checked,
        packs=packs.count,
    )
    words = _in_words(packs.count, buying) if says_size or not (measure.is_counted and pack == 1) else ""
    is_short = words and not measure.is_counted and item.amount > packs.count * pack * _NOTICEABLY
    return replace(
        item,
        packs=f"{words} will do" if is_short else words,
        notes=[note for note in item.notes if note not in sizes],
        bought_grams=round(grams, 2) or None,
        keeps_days=buying.keeps_days,
        cost=shop.cost(food, paid_for) if paid_for else Cost(unpriced=1),
        advice=". ".join(filter(None, [advice, item.advice])),
    )


def _in_words(count: int, buying: Buying) -> str:
    """“2 × 500 g bag”, “2 bunches”."""
    label = buying.pack_label
    if not (count and label):
        return ""
    return f"{count} {label if count == 1 else plural(label)}" if label.isalpha() else f"{count} × {label}"
