"""Dates and times in their common spellings. A time without a zone is UTC."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone
from typing import Literal

from mealplanner.tabular.errors import AmbiguousValueError, quoted
from mealplanner.tabular.numbers import parse_number

DateOrder = Literal["day-first", "month-first"]

FIRST_YEAR, LAST_YEAR = 1900, 2200
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_MONTHS = "january february march april may june july august september october november december"
_NUMBER = re.compile(r"\d{1,19}(?:[.,]\d*)?(?:e\+?\d{1,2})?")
_CLOCK = re.compile(
    r"(?:t|,? (?:at )?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt)? ?(?:([+-])(\d{1,2}):?(\d\d)?)?$"
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ] ?(\d{1,2})[-/. ] ?(\d{1,2})\.?")
_YEAR_LAST = re.compile(r"(\d{1,2})([-/. ]) ?(\d{1,2})[-/. ] ?(\d{4}|\d\d)(?!\d)")
_DAY_NAME = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_NAMED_MONTH = (
    re.compile(
        r"(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?[- /]?(?P<month>[a-z]{3,})\.?,?[- /]?(?P<year>\d{4}|\d\d)"
    ),
    re.compile(r"(?P<month>[a-z]{3,})\.?[- /](?P<day>\d{1,2})(?:st|nd|rd|th)?,?[- /](?P<year>\d{4}|\d\d)"),
    re.compile(r"(?P<year>\d{4})[- /](?P<month>[a-z]{3,})[- /](?P<day>\d{1,2})"),
)


def parse_time(text: str, order: DateOrder | None = None) -> datetime:
    """An instant in UTC. `order` settles 01/02/2024; without it such a date is refused."""
    try:
        moment = _iso(text) or _spelt(
            " ".join(unicodedata.normalize("NFKC", text[:80]).lower().split()), order
        )
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except AmbiguousValueError:
        raise AmbiguousValueError(
            f"{quoted(text)} could be day first or month first; write dates as YYYY-MM-DD."
        ) from None
    except (ValueError, OverflowError):
        raise ValueError(f"{quoted(text)} is not a date or time; write it as YYYY-MM-DD.") from None
    if not FIRST_YEAR <= moment.year <= LAST_YEAR:
        raise ValueError(f"{quoted(text)} is not between the years {FIRST_YEAR} and {LAST_YEAR}.")
    return moment


def date_order(values: Iterable[str]) -> DateOrder | None:
    """The order that a column shows by a day over 12. None where it shows none, or both."""
    found: set[DateOrder] = set()
    for value in values:
        if match := _YEAR_LAST.match(value):
            first, second = int(match[1]), int(match[3])
            if first > 12 >= second:
                found.add("day-first")
            elif second > 12 >= first:
                found.add("month-first")
    return found.pop() if len(found) == 1 else None


def _iso(text: str) -> datetime | None:
    if text[4:5] != "-":
        return None
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return None


def _spelt(text: str, order: DateOrder | None) -> datetime:
    if _NUMBER.fullmatch(text):
        return _from_number(text)
    if re.fullmatch(r"\d{8}t\d{4,6}(?:z|[+-]\d{4})?", text):
        return datetime.fromisoformat(text.upper())
    clock = _CLOCK.search(text)
    day = _date(_DAY_NAME.sub("", text[: clock.start()] if clock else text), order)
    if not clock:
        return day
    hour, minute, second, fraction, half, sign, zone_hours, zone_minutes = clock.groups("")
    if half and int(hour) > 12:
        raise ValueError(text)
    offset = timedelta(hours=int(zone_hours or 0), minutes=int(zone_minutes or 0))
    return day.replace(
        hour=int(hour) % 12 + 12 * (half == "p") if half else int(hour),
        minute=int(minute),
        second=int(second or 0),
        microsecond=int(fraction[:6].ljust(6, "0")),
        tzinfo=timezone(-offset if sign == "-" else offset),
    )


def _from_number(text: str) -> datetime:
    """Told apart by size: a spreadsheet's day number, YYYYMMDD, or Unix seconds, milliseconds and finer."""
    number = parse_number(text, thousands=False)
    if 10_000 <= number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if 19_000_000 < number < 22_010_000 and number.is_integer():
        return datetime.strptime(str(int(number)), "%Y%m%d")
    if number < 1e8:
        raise ValueError(text)
    while number >= 1e11:
        number /= 1000
    return _UNIX_EPOCH + timedelta(seconds=number)


def _date(text: str, order: DateOrder | None) -> datetime:
    if match := _YEAR_FIRST.fullmatch(text):
        return datetime(int(match[1]), int(match[2]), int(match[3]))
    if match := _YEAR_LAST.fullmatch(text):
        first, second = int(match[1]), int(match[3])
        if first > 12 or first == second:
            order = "day-first"
        elif second > 12:
            order = "month-first"
        elif order is None and match[2] == ".":
            order = "day-first"  # no country writes the month first with dots
        elif order is None:
            raise AmbiguousValueError(text)
        day, month = (first, second) if order == "day-first" else (second, first)
        return datetime(_year(match[4]), month, day)
    for form in _NAMED_MONTH:
        if match := form.fullmatch(text):
            for month, name in enumerate(_MONTHS.split(), 1):
                if name.startswith(match["month"]):
                    return datetime(_year(match["year"]), month, int(match["day"]))
    raise ValueError(text)


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (1900 if year >= 69 else 2000)
