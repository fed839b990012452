"""The date at the end of “spinach by Thursday”. Plain Python."""

import datetime as dt
import re
from typing import NamedTuple

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MARK = (
    r"(?:(?:to )?(?:use|eat)(?: it| up)?[ -](?:by|before)|best (?:before|by)|(?:good |keeps )?(?:until|till)"
)
_MARK += r"|expir(?:es|y|ing)(?: on)?|exp|bbe?|by|before|(?:to )?use)"
_MARKED = re.compile(rf"[\s,(–-]*\b{_MARK}\b[\s:.]*(?:the |this |on )?(?P<date>[^,()]+)\)?", re.IGNORECASE)
_BARE = re.compile(rf"[\s,(–-]*\b(?P<date>today|tonight|tomorrow|{'|'.join(_WEEKDAYS)})\)?$", re.IGNORECASE)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_ISO = re.compile(r"(?P<year>\d{4})-(?P<month>\d\d?)-(?P<day>\d\d?)")
_NAMED = (
    re.compile(_DAY),
    re.compile(rf"{_DAY} ?(?:of )?(?P<month>[a-z]+)(?: {_YEAR})?"),
    re.compile(rf"(?P<month>[a-z]+) {_DAY}(?: {_YEAR})?"),
)
_DAY_FIRST = re.compile(rf"{_DAY}[/.](?P<month>\d\d?)(?:[/.]{_YEAR})?")
_MONTH_FIRST = re.compile(rf"(?P<month>\d\d?)[/.]{_DAY}(?:[/.]{_YEAR})?")
_FROM_NOW = re.compile(r"(?:(?:with)?in )?(\d{1,3}|a) (day|week)s?")
_JUST_PAST = dt.timedelta(days=30)  # a date without a year may be one that has just gone by


class Dated(NamedTuple):
    rest: str
    day: dt.date | None = None
    is_unread: bool = False


def without_date(text: str, today: dt.date, us: bool = False) -> Dated:
    """With `us`, 3/4 is in March."""
    found = _MARKED.search(text) or _BARE.search(text)
    if found is None:
        return Dated(text)
    day = _day(found["date"].lower().strip(" ."), today, us)
    return Dated(text[: found.start()] + text[found.end() :], day, day is None)


def _day(text: str, today: dt.date, us: bool) -> dt.date | None:
    if (ahead := _days_ahead(text, today)) is not None:
        return today + dt.timedelta(days=ahead)
    first, _, rest = text.partition(" ")
    if rest and _index(first, _WEEKDAYS) is not None:
        text = rest
    for form in (_ISO, _MONTH_FIRST if us else _DAY_FIRST, *_NAMED):
        if found := form.fullmatch(text):
            return _on_calendar(found.groupdict(), today)
    return None


def _days_ahead(text: str, today: dt.date) -> int | None:
    if counted := _FROM_NOW.fullmatch(text):
        return (1 if counted[1] == "a" else int(counted[1])) * (7 if counted[2] == "week" else 1)
    name = text.removeprefix("next ")
    if (weekday := _index("sunday" if name == "weekend" else name, _WEEKDAYS)) is not None:
        return (weekday - today.weekday()) % 7 or (7 if name != text else 0)
    return {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1, "next week": 7}.get(text)


def _on_calendar(parts: dict[str, str], today: dt.date) -> dt.date | None:
    if name := parts.get("month"):
        month = int(name) - 1 if name.isdigit() else _index(name, _MONTHS)
        if month is None:
            return None
        if year := parts.get("year"):
            return _date(int(year) + 2000 * (len(year) == 2), month + 1, int(parts["day"]))
        choices, earliest = [(today.year + n, month) for n in (-1, 0, 1)], today - _JUST_PAST
    else:
        choices, earliest = [divmod(today.year * 12 + today.month - 1 + n, 12) for n in range(3)], today
    days = (_date(year, month + 1, int(parts["day"])) for year, month in choices)
    return next((day for day in days if day and day >= earliest), None)


def _date(year: int, month: int, day: int) -> dt.date | None:
    try:
        return dt.date(year, month, day) if 2000 <= year <= 2200 else None
    except ValueError:
        return None


def _index(start: str, names: tuple[str, ...]) -> int | None:
    return next((n for n, name in enumerate(names) if len(start) >= 3 and name.startswith(start)), None)
