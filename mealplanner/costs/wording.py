"""A food's pack, keeping time and price in words."""

from dataclasses import dataclass

from mealplanner.costs.currencies import currencies
from mealplanner.costs.shop import Shop
from mealplanner.foods.food import Food
from mealplanner.foods.shop.buying import Buying
from mealplanner.foods.shop.buying_table import GRAMS_IN


@dataclass(frozen=True)
class Described:
    food: Food
    pack: str
    keeps: str
    price: str
    own: frozenset[str] = frozenset()
    set_aside: str = ""  # an own price in another currency


def estimated(food: Food, shop: Shop) -> Described:
    return _described(food, shop.estimate(food), shop)


def in_use(food: Food, shop: Shop) -> Described:
    buying, own = shop.buying(food), shop.own_buying(food.key)
    if own.price is None:
        return _described(food, buying, shop)
    stated = f"{currencies()[own.currency].format(own.price)} {_for(own.price_label)}"
    if "price" in buying.own:
        return _described(food, buying, shop, price=stated)
    return _described(food, buying, shop, set_aside=f"{stated} ({own.currency})")


def food_saved(food: Food, shop: Shop) -> str:
    now = in_use(food, shop)
    facts = {"pack": now.pack, "price": now.price, "keeps": f"keeps {now.keeps}"}
    own = "; ".join(text for name, text in facts.items() if name in now.own)
    return f"Saved {food.name}{f': {own}' if own else ''}."


def market_saved(before: Shop, after: Shop) -> str:
    if before.currency == after.currency:
        return "Saved."
    aside = sum(own.get("currency") == before.currency for own in after.own.values())
    said = f"Prices are now in {after.currency}. A weekly budget keeps its figure, so check it."
    if aside:
        said += f" {aside} of your own in {before.currency} {'is' if aside == 1 else 'are'} set aside."
    return said


def _days(count: int | None) -> str:
    return "months" if count is None else f"{count} day{'s' * (count != 1)}"


def priced_by(buying: Buying, shop: Shop) -> tuple[str, float]:
    """What a shop gives the price of, and its grams."""
    if buying.pack_grams:
        return buying.pack_label, buying.pack_grams
    return ("1 lb", GRAMS_IN["lb"]) if shop.us else ("1 kg", GRAMS_IN["kg"])


def _described(food: Food, buying: Buying, shop: Shop, price: str = "", set_aside: str = "") -> Described:
    pack = f"by the {buying.pack_label}" if buying.by_piece else buying.pack_label or "loose, by weight"
    keeps = _days(buying.keeps_days)
    if buying.opened_days != buying.keeps_days:
        keeps += f", {_days(buying.opened_days)} once {'cut' if buying.by_piece else 'opened'}"
    keeps += "; freezes" * buying.freezes
    return Described(food, pack, keeps, price or _price(buying, shop), buying.own, set_aside)


def _price(buying: Buying, shop: Shop) -> str:
    if buying.price_per_kg is None:
        return "unknown"
    label, grams = priced_by(buying, shop)
    return f"{shop.money(buying.price_per_kg * grams / 1000)} {_for(label)}"


def _for(label: str) -> str:
    if label in ("piece", "each", "1"):
        return "each"
    return f"per {label.removeprefix('1 ') if label in ('1 kg', '1 lb') else label}"
