"""A series or the weight as a chart, with its findings and the same figures as a table."""

import datetime as dt
from typing import Any

from django.utils.text import capfirst

from mealplanner.accounts.models import User
from mealplanner.diary import wording
from mealplanner.diary.charts import intake_chart, weight_chart
from mealplanner.diary.intake import Series
from mealplanner.diary.summary import Summary
from mealplanner.panel.ruled_amounts import describe_amount
from mealplanner.web.templatetags.ui import display_unit


def intake_figure(series: Series, user: User) -> dict[str, Any]:
    measure, span = series.target.measure, "week" if series.target.per == "week" else "day"
    factor, unit = display_unit(measure, user)

    findings = [f"No {span} has a full total yet."]
    if series.averaged:
        mean = capfirst(describe_amount(series.mean, measure, user))
        findings = [f"{mean} on average over {wording.count_spans(len(series.averaged), series.target)}."]
    if series.judged:
        findings.append(
            f"In range for {series.within} of {wording.count_spans(series.judged, series.target)}."
        )
    return {
        "title": series.target.label,
        "unit": unit,
        "range": wording.describe_range(series.intakes[-1], measure, user),
        "is_reference": series.intakes[-1].is_reference,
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


def weight_figure(summary: Summary, user: User) -> dict[str, Any]:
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
