"""The one parser of numbers: a decimal point or comma, thousands marks, and fractions."""

import math
import re
import unicodedata
from collections.abc import Iterable

from mealplanner.tabular.errors import AmbiguousValueError, quoted

_SPACERS = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_TWO_READINGS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_FORMS = {
    ".": re.compile(r"[+-]?(?:\d+|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})?(?:\.\d*)?(?:[eE][+-]?\d+)?"),
    ",": re.compile(r"[+-]?(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)?(?:,\d*)?(?:[eE][+-]?\d+)?"),
}
_FRACTION = re.compile(r"(?:(\d{1,9}) +)?(\d{1,9}) ?[/⁄] ?(\d{1,9})")
_FRACTION_SIGN = re.compile(r"(\d{0,9}) *([¼-¾⅐-⅞])")
_WHOLE_WITH_POINT = re.compile(r"(\d+)[.,]0")
MISSING = frozenset({"", "-", "–", "na", "n/a", "#n/a", "nan", "null", "none", "nat", "\\n"})


def _plain(text: str) -> str:
    if not text.isascii() and all(unicodedata.category(char) != "No" for char in text):  # 1½ is not 11/2
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    return _SPACERS.sub("", text.strip())


def parse_number(
    text: str, decimal: str | None = None, *, thousands: bool | None = None, fractions: bool = False
) -> float:
    """A finite number, or ValueError. With `fractions`, 1 1/2 and 1½ are numbers too.

    1,234 and 1.234 have two readings, and are refused unless the caller says which holds: by the `decimal`
    mark that the source uses, or by whether such a figure is likely to be in the `thousands`.
    """
    if len(text) < 16 and text.isdecimal():
        return float(text)
    if fractions and (fraction := _fraction(text.strip())) is not None:
        return fraction
    plain = _plain(text)
    marks = [mark for mark, form in _FORMS.items() if form.fullmatch(plain)]
    if _TWO_READINGS.fullmatch(plain):
        if decimal is None and thousands is None:
            raise AmbiguousValueError(
                f"{quoted(text)} could hold a decimal mark or a thousands mark; "
                "write it without thousands marks, or with another number of decimals."
            )
        marks = [decimal or ("." if ("," in plain) == thousands else ",")]
    try:
        mark = marks[0]
        number = float(plain.replace("," if mark == "." else ".", "").replace(",", "."))
    except (IndexError, ValueError):
        raise ValueError(f"{quoted(text)} is not a number.") from None
    if not math.isfinite(number):
        raise ValueError(f"{quoted(text)} is too large a number.")
    return number


def _fraction(text: str) -> float | None:
    if match := _FRACTION_SIGN.fullmatch(text):
        return int(match[1] or 0) + unicodedata.numeric(match[2])
    if (match := _FRACTION.fullmatch(text)) and int(match[3]):
        return int(match[1] or 0) + int(match[2]) / int(match[3])
    return None


def decimal_mark(values: Iterable[str]) -> str | None:
    """The decimal mark of the first value that shows it."""
    for value in values:
        if ("," in value or "." in value) and len(value) < 40:
            plain = _plain(value)
            marks = [mark for mark, form in _FORMS.items() if form.fullmatch(plain)]
            if len(marks) == 1 and len(plain) > 1:
                return marks[0]
    return None


def clean_id(text: str) -> str:
    """An id as it was before a spreadsheet or data frame wrote 12 as 12.0."""
    if text[-2:] in (".0", ",0") and (match := _WHOLE_WITH_POINT.fullmatch(text)):
        return match[1]
    return text
