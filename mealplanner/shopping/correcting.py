"""Answers on the kitchen's pages, as notes. What was left as the page showed it changes nothing."""

import datetime as dt
from dataclasses import dataclass

from django.core.exceptions import ValidationError

from mealplanner.shopping import stocktaking
from mealplanner.shopping.holdings import holding_of, name_of
from mealplanner.shopping.models import StockNote
from mealplanner.shopping.stock import Stock
from mealplanner.shopping.stock_text import Said

_OF_WHAT_IS_PAST = ("good", "was_frozen", "thrown")
ANSWERS = ("there", "gone", "freeze", *_OF_WHAT_IS_PAST)


@dataclass(frozen=True)
class Answer:
    key: str
    word: str  # one of `ANSWERS`
    amount: str = ""  # only if it was changed
    use_by: dt.date | None = None


def notes_for(stock: Stock, answer: Answer) -> list[StockNote]:
    key, word = answer.key, answer.word
    if word == "gone":
        return [stocktaking.none_left(key)] if key in stock.notes or key in stock.foods else []
    food = stock.foods.get(key)
    if food is None:
        raise ValidationError("That is no longer in the kitchen.")
    if word == "thrown":
        return [stocktaking.thrown_away(key)]
    if word in _OF_WHAT_IS_PAST:
        return [stocktaking.still_good(stock, food, frozen=word == "was_frozen")]
    grams = stocktaking.reader_for(stock).grams_of(answer.amount, food) if answer.amount else None
    if answer.amount and grams is None:
        example = "8 oz" if stock.shop.us else "200 g"
        name = name_of(food, stock.user)
        raise ValidationError(f"“{answer.amount}” is not an amount of {name}. Try one such as “{example}”.")
    if grams is None and holding_of(stock, key) is None:  # a housemate has just said that it is gone
        return []
    return [stocktaking.note_of(stock, Said("", food, grams, answer.use_by, is_frozen=word == "freeze"))]
