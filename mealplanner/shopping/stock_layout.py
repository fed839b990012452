"""A typed or pasted list without its layout: headings, columns, quotes and pictures. Plain Python."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

_PLACES = "fridge|freezer|cupboards?|pantry|larder"
_SHELVES = "veg|veggies|vegetables|fruit|fruit (?:and|&) veg|produce|dairy|meat|fish|tins|cans|spices|other"
_HEADING = re.compile(
    rf"[\W_]{{0,9}}(?:(?:in )?(?:the |my |our )?(?P<place>{_PLACES})[*_]* ?(?::|[-–—] |$)"
    rf"|(?:{_SHELVES})[*_]* ?:)",
    re.IGNORECASE,
)
_WHOLE_HEADING = re.compile(r"#+ .*|```\w*|[^,;]{1,60}:[*_]*")
_COLUMN_NAME = re.compile(
    r"(?:foods?|items?|name|products?|ingredients?|amount|quantity|qty|units?|grams|weight|date|notes?"
    r"|use[ _-]by|best[ _-]before|expir\w+)(?: date| \(\w+\))?",
    re.IGNORECASE,
)
# A comma in “1,5 kg”, “1,000 g” or “Jan 3, 2027” parts nothing.
_BETWEEN = re.compile(
    r"[;•|\t]|(?<=[a-z]) ?/ ?(?=[a-z])| / |(?<=[a-z]{4})(?<!approx)(?<!tbsp)[.!] "
    r"|(?<!\d),|(?<=[-/.]\d\d),|(?<=\d{4}),|,(?!\d{1,3}(?![\d/-]|\.\d\d?\.)| 20\d\d ?(?:$|[,;)]))",
    re.IGNORECASE,
)
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_BEFORE_YEAR = re.compile(r"(?<=\d), (?=20\d\d$)")
_AFTER_WEEKDAY = re.compile(rf"(?<=day), (?=\d\d?(?:st|nd|rd|th)? (?:of )?(?:{_MONTHS}))", re.I)
_DECORATION = "-–—*_=#:+&. \ufeff"


class Row(NamedTuple):
    parts: list[str]
    in_freezer: bool


def rows_of(text: str) -> Iterator[Row]:
    """What stands under “Freezer” is in it, up to the next heading."""
    in_freezer = False
    for written in text.splitlines():
        line = re.sub(r"[^\S\t]+", " ", re.sub(r'["“”\ufeff]', "", written)).strip()
        if heading := _HEADING.match(line):
            in_freezer, line = (heading["place"] or "").lower() == "freezer", line[heading.end() :]
        elif _WHOLE_HEADING.fullmatch(line):
            in_freezer, line = "freezer" in line.lower(), ""
        parts = (_plain(part) for part in _BETWEEN.split(_AFTER_WEEKDAY.sub(" ", line)))
        row = [part for part in parts if part.strip(_DECORATION)]
        if row and sum(bool(_COLUMN_NAME.fullmatch(part)) for part in row) < 2:
            yield Row(row, in_freezer)


def _plain(part: str) -> str:
    """A picture that stands alone is kept, since it is all that was said."""
    words = "".join(c for c in part if unicodedata.category(c) not in ("So", "Cf") and c != "\ufe0f")
    return _BEFORE_YEAR.sub(" ", (words.strip() or part).strip().rstrip(".! "))
