"""The dates that the summary and the record are asked for."""

import datetime as dt
from typing import Any

from django.core.exceptions import ValidationError

from mealplanner.accounts.requests import UserRequest
from mealplanner.diary.summary import Summary, summarise
from mealplanner.web.dates import parse_day
from mealplanner.web.spans import Span

_PERIODS = (("7 days", 7), ("4 weeks", 28), ("3 months", 91), ("Year", 365))


def asked_summary(request: UserRequest) -> tuple[Summary, dict[str, Any]]:
    """With the context of `diary/period.html`. Dates that will not do give four weeks, and a `problem`."""
    user, today, problem = request.user, request.user.today(), ""
    asked = [request.GET.get(name, "") for name in ("from", "to")]
    try:
        summary = summarise(user, *(parse_day(text) if text else None for text in asked))
    except (ValueError, ValidationError) as error:
        problem = " ".join(getattr(error, "messages", [str(error)])) + " These are the last four weeks."
        summary = summarise(user)
    periods = [(name, today - dt.timedelta(days=days - 1)) for name, days in _PERIODS]
    return summary, {
        "summary": summary,
        "today": today,
        "problem": problem,
        "periods": periods,
        "query": Span(summary.first, summary.last).query,
        "is_custom": summary.last != today or summary.first not in dict(periods).values(),
    }
