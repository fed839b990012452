"""Numbers as people type them, or copy them from a label: 72,5 · 1½ · 1,046 kJ · <0.5 g."""

import re
import unicodedata
from collections.abc import Mapping

from mealplanner.tabular.errors import AmbiguousValueError
from mealplanner.tabular.numbers import parse_number

_FRACTION = re.compile(r"(?:(\d+) +)?(\d+)/(0*[1-9]\d*)")
_FRACTION_SIGN = re.compile(r"(\d*) *([¼-¾⅐-⅞])")
_TRACES = ("trace", "traces", "tr", "nil")


def read_amount(text: str, units: Mapping[str, float], *, often_thousands: bool = False) -> float:
    """`units` are those that may follow the number, with their factors. Raises `ValueError`.

    1,046 and 1.046 are a thousand and more where `often_thousands`, and a little over one elsewhere.
    """
    text, factor = text.strip().lower().removeprefix("<").strip(), 1.0
    if text in _TRACES:
        return 0.0
    for unit in sorted(units, key=len, reverse=True):
        if text.endswith(unit):
            text, factor = text.removesuffix(unit).strip(), units[unit]
            break
    if match := _FRACTION.fullmatch(text):
        return factor * (int(match[1] or 0) + int(match[2]) / int(match[3]))
    if match := _FRACTION_SIGN.fullmatch(text):
        return factor * (int(match[1] or 0) + unicodedata.numeric(match[2]))
    try:
        return factor * parse_number(text)
    except AmbiguousValueError:
        return factor * parse_number(re.sub("[.,]", "" if often_thousands else ".", text), decimal=".")
