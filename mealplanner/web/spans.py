"""The days that a list, or a request to share, is for."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError

from mealplanner.web.dates import LAST_DAY, parse_day

MAX_DAYS = 366


@dataclass(frozen=True)
class Span:
    """Both ends are included."""

    first: dt.date
    last: dt.date

    @classmethod
    def week_from(cls, first: dt.date) -> "Span":
        return cls(first, min(first + dt.timedelta(days=6), LAST_DAY))

    @classmethod
    def asked_for(cls, query: Mapping[str, Any], today: dt.date) -> "Span":
        """From `from` and `to`: by default today, and a week from the first day."""
        first = _day(query, "from") or today
        last = _day(query, "to") or cls.week_from(first).last
        if last < first:
            raise ValidationError({"to": "The last day cannot be before the first."})
        if (last - first).days >= MAX_DAYS:
            raise ValidationError({"to": f"A list covers at most {MAX_DAYS} days."})
        return cls(first, last)

    @property
    def query(self) -> str:
        return f"from={self.first}&to={self.last}"

    def __str__(self) -> str:
        days = dict.fromkeys([self.first, self.last])
        year = " %Y" if self.first.year != self.last.year else ""
        return " – ".join(f"{day:%a} {day.day} {day:%b{year}}" for day in days)


def _day(query: Mapping[str, Any], name: str) -> dt.date | None:
    try:
        return parse_day(query[name]) if query.get(name) else None
    except ValueError as error:
        raise ValidationError({name: str(error)}) from None
