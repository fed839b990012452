"""The summary page: a period's days, intake and weight, each as a chart and as a table."""

import datetime as dt
from itertools import groupby

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from mealplanner.accounts.requests import UserRequest
from mealplanner.diary import wording
from mealplanner.diary.figures import intake_figure, weight_figure
from mealplanner.diary.overview import overview
from mealplanner.diary.summary import Summary
from mealplanner.diary.views.period import asked_summary
from mealplanner.diets.compliance import monday_of
from mealplanner.panel.ruled_amounts import describe_amount


@require_safe
@never_cache
def summary_page(request: UserRequest) -> HttpResponse:
    user, (summary, context) = request.user, asked_summary(request)
    chosen = summary.daily.get(request.GET.get("chart", ""))
    energy = summary.series[0]
    context |= {
        "has_meals": summary.counts["not_logged"] < len(summary.outcomes),
        "energy": describe_amount(energy.mean, energy.target.measure, user),
        "weeks": _calendar(summary),
        "legend": [(o, *wording.OUTCOME_LOOKS[o], count) for o, count in summary.counts.items() if count],
        "overview": overview(summary, user),
        "chosen": chosen and intake_figure(chosen, user),
        "intakes": [intake_figure(series, user) for series in summary.series if series is not chosen],
        "weight": weight_figure(summary, user) if summary.weigh_ins else None,
    }
    return render(request, "diary/summary.html", context, status=400 if context["problem"] else 200)


def _calendar(summary: Summary) -> list[list[tuple[dt.date, str, str, str]]]:
    days = [(date, outcome, *wording.OUTCOME_LOOKS[outcome]) for date, outcome in summary.outcomes.items()]
    return [list(week) for _, week in groupby(days, lambda day: monday_of(day[0]))]
