"""Rewrites an ingredient line for more or fewer servings."""

import math
import re

from mealplanner.foods.language.plurals import agreeing, counted_nouns
from mealplanner.foods.language.units import INCHES, is_exact
from mealplanner.foods.reading.amounts import Amount, Quantity, read_quantity
from mealplanner.foods.reading.bullets import split_bullet
from mealplanner.foods.reading.links import LINK

MAX_LINE_LENGTH = 1000

_FRACTIONS = {0: "", 1 / 8: "⅛", 1 / 4: "¼", 1 / 3: "⅓", 3 / 8: "⅜", 1 / 2: "½", 5 / 8: "⅝", 2 / 3: "⅔"}
_FRACTIONS |= {3 / 4: "¾", 7 / 8: "⅞", 1: ""}
_METRIC = frozenset({"mg", "g", "kg", "ml", "cl", "dl", "l"})
_LEAST_FRACTION = 0.1
_SMALLER = {"cup": ("tbsp", 16), "tbsp": ("tsp", 3)}


def scale_line(text: str, factor: float) -> str:
    """Sizes stay as they are: twice "1 (14 oz) can" is "2 (14 oz) cans"."""
    if factor == 1 or not 0 < factor < math.inf or len(text) > MAX_LINE_LENGTH:
        return text
    bullet, rest = split_bullet(text)
    return bullet + _scaled(rest, factor)


def _scaled(text: str, factor: float) -> str:
    # Numbers in a linked recipe's title are no amounts, and a link with no amount is one batch.
    quantity = read_quantity(LINK.sub(lambda link: "?" * len(link[0]), text))
    main = quantity.main
    if main is None and LINK.match(text):
        return f"{_number(factor, None)} × {text}" if factor < 1e9 else text
    if main is None or not main.high * factor < 1e9:
        return text
    if quantity.times:
        main = quantity.times
        quantity = Quantity(text, main, amounts=[main])
    if (is_exact(main.unit) and quantity.container) or main.unit in INCHES:
        start = main.match.start("low")
        return text if start < 0 else f"{text[:start]}{_number(factor, None)} × {text[start:]}"

    scaling = _scaling_amounts(quantity, main)
    edits = [edit for amount in scaling for edit in _edits(amount, factor)]
    for amount in scaling:
        spans = _counted_by(amount, quantity) if amount.unit is None else ()
        edits += [(start, end, agreeing(text[start:end], amount.high * factor)) for start, end in spans]
    for start, end, new in sorted(set(edits), reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _scaling_amounts(quantity: Quantity, main: Amount) -> list[Amount]:
    counted = not is_exact(main.unit)
    scaling = []
    for amount in quantity.amounts:
        text, end = amount.match.string, amount.match.end()
        in_front = bool(re.match(r"\s*[)\]]?\s*[^\W\d]", text[end:])) and amount in quantity.restated[:2]
        in_front = in_front and not re.search(r"[^\W\dx]{4}", text[main.match.end() : amount.match.start()])
        says_each = quantity.per_item or (quantity.per_item is None and (quantity.container or in_front))
        is_size = amount.unit in INCHES or re.match(r"\W*(?:can|tin|jar|pack|box|bag|each)", text[end:])
        if amount.match is main.match or not (
            is_size or (counted and says_each and amount in quantity.restated)
        ):
            scaling.append(amount)
    return scaling


def _counted_by(amount: Amount, quantity: Quantity) -> list[tuple[int, int]]:
    """The words that take their number from a bare count."""
    text, start = amount.match.string, amount.match.end()
    if quantity.main and amount.match is quantity.main.match:
        if quantity.item_span:
            return [quantity.item_span]
        for size in quantity.restated:  # "2 x 150 g fillets"
            if not re.search(r"[^\W\dx]", text[start : size.match.start()]):
                start = size.match.end()
    return list(counted_nouns(text, start))


def _edits(amount: Amount, factor: float) -> list[tuple[int, int, str]]:
    match = amount.match
    if not amount.high * factor < 1e9:
        return []
    if (
        match["low"]
        and not match["high"]
        and (small := _in_a_smaller_spoon(amount.low * factor, amount.unit))
    ):
        return [(match.start("low"), match.end(), small)]
    number = _number(amount.low * factor, amount.unit)
    if match["high"]:
        number += match["dash"] + _number(amount.high * factor, amount.unit)
    if match["low"]:
        last = next(group for group in ("dozen", "high", "low") if match[group])
        edits = [(match.start("low"), match.end(last), number)]
    else:
        edits = [(match.start("size"), match.start("size"), f"{number} ")]
    if match["unit"]:
        edits.append((*match.span("unit"), agreeing(match["unit"], amount.high * factor)))
    return edits


def _in_a_smaller_spoon(value: float, unit: str | None) -> str:
    """Nobody can measure 0.06 tsp. Empty where the amount can stay in its unit."""
    if value >= _LEAST_FRACTION or unit not in ("tsp", *_SMALLER):
        return ""
    if unit == "tsp":
        return "1 pinch"
    smaller, times = _SMALLER[unit or ""]
    return _in_a_smaller_spoon(value * times, smaller) or f"{_number(value * times, smaller)} {smaller}"


def _number(value: float, unit: str | None) -> str:
    if value >= 20:
        return str(round(value))
    whole, part = divmod(value, 1)
    nearest = min(_FRACTIONS, key=lambda fraction: abs(fraction - part))
    if unit in _METRIC or value < _LEAST_FRACTION:
        return f"{value:.3g}" if value >= 1 else f"{value:.2g}" if value >= 0.001 else "0.001"
    whole += nearest == 1
    return f"{int(whole) or ''}{_FRACTIONS[nearest]}"
