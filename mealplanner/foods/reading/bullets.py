"""The bullet or list number in front of an ingredient line, which is no part of its amount."""

import re

from mealplanner.foods.language.units import is_exact
from mealplanner.foods.reading.amounts import read_quantity

_BULLETS = re.compile(r"\s*(?:(?:[-–—•·▢□☐◦‣▪●○■✓✔►→+>]+|\*+(?=\s)|\[[ xX]?\](?=\s))\s*)*")
_NUMBER = re.compile(
    r"(?:#?\d{1,2}(?:\.?\)|\.(?!\d)|:(?=\s)|\ufe0f?\u20e3)|#\d{1,2}(?=\s)|\(?[a-z]\)|[abd-s]\.(?=\s+\d))\s*(?=\S)"
)
_BRACKETED = re.compile(r"[(\[]\d{1,2}[)\]]\s*(?=[\d¼-¾⅐-⅞])")
_PIECES = re.compile(r"\b(?:fillet|filet|steak|breast|chop|thigh|loin|patt(?:y|ie))s?\b", re.IGNORECASE)


def split_bullet(line: str) -> tuple[str, str]:
    """“1. 200 g rice” is (“1. ”, “200 g rice”). The first is empty where there is none."""
    bullets = _BULLETS.match(line)
    end = bullets.end() if bullets else 0
    if number := _NUMBER.match(line, end):
        end = end if _starts_with_unit(line[number.end() :]) else number.end()
    elif (number := _BRACKETED.match(line, end)) and not _is_size(line[number.end() :]):
        end = number.end()
    return line[:end], line[end:]


def _starts_with_unit(rest: str) -> bool:
    """In “2. cups flour” the stop is a slip. “2. Pinch of salt” has an amount of its own."""
    main = read_quantity(f"1 {rest}").main if rest[0].isalpha() else None
    return bool(main and is_exact(main.unit))


def _is_size(rest: str) -> bool:
    """“(2) 14 oz cans” counts the cans."""
    quantity = read_quantity(rest)
    return is_exact(quantity.main and quantity.main.unit) and bool(quantity.item or _PIECES.search(rest))
