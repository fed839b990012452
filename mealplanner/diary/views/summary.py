"""The summary page: a period's days, intake and weight, each as a chart and as a table."""

import datetime as dt
from itertools import groupby
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from mealplanner.accounts.models import User
from mealplanner.accounts.requests import UserRequest
from mealplanner.diary import wording
from mealplanner.diary.charts import intake_chart, weight_chart
from mealplanner.diary.summary import Series, Summary, summarise
from mealplanner.diets.compliance import monday_of
from mealplanner.web.dates import parse_day
from mealplanner.web.templatetags.ui import display_unit, format_amount

_PERIODS = (("7 days", 7), ("4 weeks", 28), ("3 months", 91), ("Year", 365))


@require_safe
@never_cache
def summary_page(request: UserRequest) -> HttpResponse:
    user, today, problem = request.user, request.user.today(), ""
    asked = [request.GET.get(name, "") for name in ("from", "to")]
    try:
        summary = summarise(user, *(parse_day(text) if text else None for text in asked))
    except (ValueError, ValidationError) as error:
        problem = " ".join(getattr(error, "messages", [str(error)])) + " These are the last four weeks."
        summary = summarise(user)
    periods = [(name, today - dt.timedelta(days=days - 1)) for name, days in _PERIODS]
    context = {
        "summary": summary,
        "today": today,
        "problem": problem,
        "periods": periods,
        "is_custom": summary.last != today or summary.first not in dict(periods).values(),
        "has_meals": summary.counts["not_logged"] < len(summary.outcomes),
        "weeks": _calendar(summary),
        "legend": [(o, *wording.OUTCOME_LOOKS[o], count) for o, count in summary.counts.items() if count],
        "intakes": [_intake_figure(series, user) for series in summary.series],
        "weight": _weight_figure(summary, user) if summary.weigh_ins else None,
    }
    return render(request, "diary/summary.html", context, status=400 if problem else 200)


def _calendar(summary: Summary) -> list[list[tuple[dt.date, str, str, str]]]:
    days = [(date, outcome, *wording.OUTCOME_LOOKS[outcome]) for date, outcome in summary.outcomes.items()]
    return [list(week) for _, week in groupby(days, lambda day: monday_of(day[0]))]


def _intake_figure(series: Series, user: User) -> dict[str, Any]:
    measure, span = series.target.measure, "week" if series.target.per == "week" else "day"
    factor, unit = display_unit(measure, user)

    def spans(count: int) -> str:
        return f"{count} {span}{'' if count == 1 else 's'}"

    findings = [f"No {span} has a full total yet."]
    if series.totals:
        findings = [
            f"{format_amount(series.average, measure, user)} on average over {spans(len(series.totals))}."
        ]
    if series.judged:
        findings.append(f"In range for {series.within} of {spans(series.judged)}.")
    return {
        "title": series.target.label,
        "unit": unit,
        "range": wording.describe_range(series.intakes[-1], measure, user),
        "findings": " ".join(findings),
        "chart": intake_chart(series.intakes, factor),
        "columns": ("Week of" if span == "week" else "Day", "Eaten", "Target", "Standing"),
        "rows": [
            (
                _short_date(intake.day),
                wording.describe_eaten(intake, measure, user),
                wording.describe_range(intake, measure, user),
                wording.STATE_WORDS[intake.state],
            )
            for intake in reversed(series.intakes)
        ],
    }


def _weight_figure(summary: Summary, user: User) -> dict[str, Any]:
    factor, unit = wording.weight_unit(user)
    first, latest = (wording.body_weight(summary.weigh_ins[end].trend, user) for end in (0, -1))
    change = wording.describe_change(summary.weekly_change, user)
    course = (
        f"The trend goes from {first} to {latest}."
        if len(summary.weigh_ins) > 1
        else f"One weigh-in, {latest}."
    )
    return {
        "title": "Weight",
        "unit": unit,
        "latest": latest,
        "change": change,
        "findings": f"{course} {change}.",
        "chart": weight_chart(summary.weigh_ins, list(summary.outcomes), factor),
        "columns": ("Day", "Weighed", "Trend"),
        "rows": [
            (_short_date(each.day), *(wording.body_weight(kg, user) for kg in (each.kilograms, each.trend)))
            for each in reversed(summary.weigh_ins)
        ],
    }


def _short_date(day: dt.date) -> str:
    return f"{day:%a} {day.day}\u00a0{day:%b}"
