"""Dates in URLs and query strings."""

import re
from datetime import date

# Far enough from the calendar's ends that a week before or a year after is still a date.
FIRST_DAY = date(1900, 1, 1)
LAST_DAY = date(2200, 12, 31)
ISO_DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}"


def parse_day(text: str) -> date:
    """The date that `text` spells as YYYY-MM-DD, or a ValueError fit to show."""
    try:
        day = date.fromisoformat(text) if re.fullmatch(ISO_DATE, text) else None
    except ValueError:
        day = None
    if day is None or not FIRST_DAY <= day <= LAST_DAY:
        raise ValueError(f"Give a date as YYYY-MM-DD, in the years {FIRST_DAY.year} to {LAST_DAY.year}.")
    return day


class DateConverter:
    regex = ISO_DATE

    def to_python(self, value: str) -> date:
        return parse_day(value)

    def to_url(self, value: date | str) -> str:
        return str(value)
