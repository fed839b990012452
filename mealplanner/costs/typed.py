"""Packs and prices as people type them: “1 kg bag”, “12”, “£1,20”. Plain Python; raises `ValueError`."""

import re
from dataclasses import dataclass

from mealplanner.costs.currencies import Currency
from mealplanner.costs.own import LEAST_GRAMS, MOST_GRAMS, MOST_PRICE
from mealplanner.foods.food import Food
from mealplanner.foods.language.typed_numbers import read_amount
from mealplanner.foods.shop.buying import Buying
from mealplanner.foods.shop.buying_table import GRAMS_IN, ML_IN
from mealplanner.foods.shop.shop_measures import measure_of

_GRAMS = {
    **GRAMS_IN,
    **dict.fromkeys(("gr", "gram"), 1.0),
    **dict.fromkeys(("kilo", "kilogram"), GRAMS_IN["kg"]),
    "ounce": GRAMS_IN["oz"],
    "pound": GRAMS_IN["lb"],
}
_ML = {**ML_IN, "cl": 10.0, "dl": 100.0, **dict.fromkeys(("litre", "liter"), ML_IN["l"])}
_PINTS = {"pint": 1, "pt": 1, "quart": 2, "qt": 2, "gallon": 8, "gal": 8}
_ML_IN_US_PINT, _ML_IN_PINT = 473.18, 568.26
_PIECES = {"piece": 1, "each": 1, "head": 1, "bunch": 1, "bunche": 1, "loaf": 1, "loave": 1, "dozen": 12}
_CONTAINERS = (
    "bag|bar|block|bottle|box|can|carton|jar|net|pack|packet|pot|pouch|punnet|sachet|sack|tin|tray|tub|tube"
)
_AMOUNT = re.compile(
    rf"(?:an? )?(?:(?:{_CONTAINERS}) of )?(?:(?P<times>\d+) ?[x×] ?)?"
    rf"(?P<number>[\d.,/ ¼-¾⅐-⅞]*?) ??(?P<unit>fl\.? ?oz|[a-z]+?)??s?\.?(?:[ -](?:{_CONTAINERS}))?"
)


@dataclass(frozen=True)
class Amount:
    grams: float  # as the list counts them
    label: str


def read_quantity(text: str, food: Food, estimate: Buying, *, us: bool) -> Amount:
    """A weight is the label's, so the share that is drained off or peeled away is taken from it."""
    text = " ".join(text.split())
    if estimate.pack_grams and text.lower() == estimate.pack_label.lower():
        return Amount(estimate.pack_grams, estimate.pack_label)
    measure, found = measure_of(food), _AMOUNT.fullmatch(text.lower())
    example = "500 ml" if measure.unit == "ml" else "1 lb" if us else "500 g"
    unread = ValueError(f"“{text}” is not an amount. Give a number and a unit, such as “{example}”.")
    if not found or not (found["number"].strip() or found["unit"]):
        raise unread
    unit = re.sub(r"\W", "", found["unit"] or "")
    try:
        number = read_amount(found["number"].strip() or "1", {}, often_thousands=unit in ("g", "ml"))
    except ValueError:
        raise unread from None
    if unit in _GRAMS:
        each = _GRAMS[unit] * estimate.label_share
    elif unit in _ML or unit in _PINTS:
        ml = _ML.get(unit) or _PINTS[unit] * (_ML_IN_US_PINT if us else _ML_IN_PINT)
        each = ml * (food.grams_per_ml or 1.0) * estimate.label_share
    elif (unit in _PIECES or not unit or unit in food.name.split()) and measure.is_counted:
        each = _PIECES.get(unit, 1) * measure.grams
    else:
        raise unread
    grams = number * each * int(found["times"] or 1)
    if not LEAST_GRAMS <= grams <= MOST_GRAMS:
        raise ValueError(f"“{text}” is not between {LEAST_GRAMS} g and {MOST_GRAMS // 1000} kg.")
    is_bare = text == found["number"] and not unit
    return Amount(round(grams, 1), f"pack of {text}" if is_bare and number != 1 else text)


def read_price(text: str, currency: Currency) -> float:
    bare = text.lower()
    for sign in (currency.code, currency.symbol, currency.symbol.lstrip("ACHKMNXZRS")):
        bare = bare.replace(sign.lower(), "") if sign else bare
    try:
        price = read_amount(bare, {}, often_thousands=currency.per_pound > 10)
    except ValueError:
        raise ValueError(
            f"“{text}” is not a price in {currency.code}. Give a number, such as 1.50."
        ) from None
    if not 0 <= price <= MOST_PRICE:
        raise ValueError(f"A price is from 0 to {MOST_PRICE:,}.")
    return price
