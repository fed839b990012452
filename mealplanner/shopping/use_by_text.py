"""The dates in “spinach by Thursday” and “ham, opened Monday”. Plain Python."""

import calendar
import datetime as dt
import re
from collections.abc import Iterator
from typing import NamedTuple

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MARK = (
    r"(?:(?:to )?(?:use|eat)(?: it| up)?[ -](?:by|before)|best (?:before(?: end)?|by)|due|expir(?:es|y|ing)"
    r"|(?:good |keeps )?(?:until|till)|exp|bbe?|by|before|(?:to )?use)"
)
_MARKED = re.compile(rf"\b{_MARK}\b[\s:.]*(?:(?:the|this|on) )*(?P<date>[^,()]+)", re.IGNORECASE)
_SINCE = re.compile(r"\b(?P<mark>bought|opened)\b[\s:.]*(?:(?:the|this|on|last) )*(?P<date>[^,()]+)", re.I)
_EXPIRED = re.compile(r"\b(?:expired|out of date|past its date)\b", re.IGNORECASE)
_WORD = re.compile(r"[^\s,()]+")
_LONGEST = 5  # words in a date
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_UNMISTAKABLE = (
    re.compile(r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:[ t]00:00(?::00)?)?"),
    re.compile(rf"{_DAY}[ -]?(?:of )?(?P<month>[a-z]+)\.?(?:[ -]{_YEAR})?"),
    re.compile(rf"(?P<month>[a-z]+)\.? {_DAY}(?: {_YEAR})?"),
    re.compile(r"(?P<month>[a-z]+|\d\d?)[ /.-](?P<year>\d{4})"),
    re.compile(_DAY),
)
_DAY_FIRST = re.compile(rf"{_DAY}[-/.](?P<month>\d\d?)(?:[-/.]{_YEAR})?")
_MONTH_FIRST = re.compile(rf"(?P<month>\d\d?)[-/.]{_DAY}(?:[-/.]{_YEAR})?")
# With nothing to mark it as a date, this is an amount: 6, 1.5, 2-3, 1/2.
_AMOUNT = re.compile(r"\d+(?:[.-]\d+)?|1/[2348]|2/3|3/4")
_COUNTED = re.compile(r"(?:(?:with)?in )?(\d{1,3}|a) (day|week)s?(?: left| ago)?")
_NAMED_DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1, "next week": 7}
_WEEKS_END = ("weekend", "end of week", "end of the week")
_JUST_PAST = dt.timedelta(days=30)  # a date without a year may be one that has just gone by
_LOOSE_ENDS = " ,:–—-"


class Dated(NamedTuple):
    rest: str
    day: dt.date | None = None
    is_unread: bool = False
    since: dt.date | None = None  # when it was bought or opened


def without_date(text: str, today: dt.date, us: bool = False) -> Dated:
    """With `us`, 3/4 is in March."""
    since = None
    if (found := _SINCE.search(text)) and (since := _day(found["date"], today, us, is_past=True)):
        # That it is open is still to be read.
        text = _without(
            text, found.end("mark") if found["mark"].lower() == "opened" else found.start(), found.end()
        )
    if found := _MARKED.search(text):
        ends = _possible_ends(found["date"])
        day, end = next(((d, end) for end in ends if (d := _day(found["date"][:end], today, us))), (None, 0))
        rest = _without(text, found.start(), found.start("date") + end if day else found.end())
        return Dated(rest, day, day is None, since)
    if found := _EXPIRED.search(text):
        return Dated(_without(text, *found.span()), today - dt.timedelta(days=1), since=since)
    bare = text.rstrip(" )")
    for word in list(_WORD.finditer(bare))[-_LONGEST:]:
        ending = bare[word.start() :]
        if not _AMOUNT.fullmatch(ending) and (day := _day(ending, today, us)):
            return Dated(_without(text, word.start(), len(bare)), day, since=since)
    return Dated(text, since=since)


def _possible_ends(text: str) -> Iterator[int]:
    """An amount may follow the date: “by Friday 500 g”."""
    yield len(text)
    yield from (found.start() for found in re.finditer(r"(?<=\S\S\S) (?:- )?\d", text[:40]))


def _without(text: str, start: int, end: int) -> str:
    before, after = text[:start].rstrip(_LOOSE_ENDS), text[end:].strip()
    if before.endswith("(") and after.startswith(")"):
        before, after = before[:-1].rstrip(_LOOSE_ENDS), after[1:]
    return f"{before} {after.lstrip()}".replace(" ,", ",").strip(_LOOSE_ENDS)


def _day(text: str, today: dt.date, us: bool, *, is_past: bool = False) -> dt.date | None:
    text = text.lower().strip(" .")
    if (ahead := _days_ahead(text, today, is_past)) is not None:
        return today + dt.timedelta(days=ahead)
    first, _, rest = text.partition(" ")
    if rest and _index(first, _WEEKDAYS) is not None:
        text = rest.removeprefix("the ")
    # The other order is tried only for a date that cannot be in the reader's own, such as 1/13.
    orders = (_MONTH_FIRST, _DAY_FIRST) if us else (_DAY_FIRST, _MONTH_FIRST)
    matches = filter(None, (form.fullmatch(text) for form in (*orders, *_UNMISTAKABLE)))
    return next(filter(None, (_on_calendar(found.groupdict(), today, is_past) for found in matches)), None)


def _days_ahead(text: str, today: dt.date, is_past: bool) -> int | None:
    if counted := _COUNTED.fullmatch(text):
        days = (1 if counted[1] == "a" else int(counted[1])) * (7 if counted[2] == "week" else 1)
        return -days if is_past or text.endswith("ago") else days
    name = text.removeprefix("next ")
    if (weekday := _index("sunday" if name in _WEEKS_END else name, _WEEKDAYS)) is not None:
        if is_past:
            return -((today.weekday() - weekday) % 7)
        return (weekday - today.weekday()) % 7 or (7 if name != text else 0)
    return {"yesterday": -1, "today": 0, "week": -7}.get(text) if is_past else _NAMED_DAYS.get(text)


def _on_calendar(parts: dict[str, str], today: dt.date, is_past: bool) -> dt.date | None:
    if name := parts.get("month"):
        month = int(name) - 1 if name.isdigit() else _index(name, _MONTHS)
        if month is None:
            return None
        if year := parts.get("year"):
            day = _date(int(year) + 2000 * (len(year) == 2), month + 1, parts.get("day"))
            return None if day and is_past and day > today else day
        choices, earliest = [(today.year + n, month) for n in (-1, 0, 1)], today - _JUST_PAST
    else:
        choices, earliest = [divmod(today.year * 12 + today.month - 1 + n, 12) for n in range(-1, 3)], today
    days = [day for year, month in choices if (day := _date(year, month + 1, parts["day"]))]
    if is_past:
        return max((day for day in days if day <= today), default=None)
    return min((day for day in days if day >= earliest), default=None)


def _date(year: int, month: int, day: str | None) -> dt.date | None:
    """Without a day, the month's last."""
    if not (2000 <= year <= 2200 and 1 <= month <= len(_MONTHS)):
        return None
    last = calendar.monthrange(year, month)[1]
    return dt.date(year, month, int(day or last)) if 1 <= int(day or last) <= last else None


def _index(start: str, names: tuple[str, ...]) -> int | None:
    return next((n for n, name in enumerate(names) if len(start) >= 3 and name.startswith(start)), None)
