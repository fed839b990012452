"""An experiment's results."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from evaluation.experiments import exports, figures, promotion, results
from evaluation.experiments.views.shared import confounding, frame, readable, researcher_only
from evaluation.online.errors import OnlineError
from evaluation.online.metrics import LIST_METRICS, PLANNING_METRICS
from evaluation.online.text import cuped_note, households_note, p_text, ranker_rows
from evaluation.online.windows import CURVE_WINDOWS, DEFAULT_WINDOW
from evaluation.runs.exports import json_file, svg_file
from mealplanner.accounts.requests import UserRequest
from mealplanner.web.errors import error_response
from recommender.live_algorithm import live_spec

LEAVE_OUT_LABELS = {"robots": "Robots", "robots-and-scripts": "Robots and scripts", "nobody": "Nobody"}


def _choices(request: UserRequest) -> dict[str, str]:
    defaults = {"window": DEFAULT_WINDOW, "leave_out": results.DEFAULT_LEAVE_OUT}
    return {name: request.GET.get(name) or default for name, default in defaults.items()}


@require_safe
@researcher_only
def detail(request: UserRequest, pk: int) -> HttpResponse:
    experiment = readable(pk)
    if not experiment.started_at:
        return redirect("experiments:design", pk)
    summary, job = results.current_summary(experiment), results.latest_job(experiment)
    context = frame(experiment, request.user, "results")
    context["job"] = (
        job if job and (not summary or not job.is_finished or job.created_at > summary.as_of) else None
    )
    if summary is None:
        return render(request, "experiments/results.html", context)
    try:
        report = results.report_of(experiment, summary, **_choices(request))
    except OnlineError as error:
        context["error"], report = str(error), results.report_of(experiment, summary)
    offers = promotion.offers(experiment, report)
    winner = next((offer for offer in offers if offer.arm.name == report["verdict"]["winner"]), None)
    if match := report["interleaving"]:
        context |= {
            "ranker_rows": ranker_rows(report)[1:],
            "p": match["p"] is not None and p_text(match["p"]),
        }
    if results.is_out_of_date(experiment, summary):
        due = summary.as_of + results.LARGE_KEEPS_FOR - timezone.now()
        context["renewed_in"] = max(round(due.total_seconds()), 0) + 30
    context |= {
        "report": report,
        "as_of": datetime.fromisoformat(report["as_of"]),
        "offers": offers,
        "winner": winner,
        "has_clear_winner": winner and not winner.warnings,
        "may_promote": experiment.ended_at and context["may_change"] and offers,
        "holds_default": any(offer.is_default for offer in offers),
        "confounding": confounding(experiment),
        "cuped": cuped_note(report),
        "households": households_note(report),
        "units": sum(arm["units"] for arm in report["arms"]),
        "live": live_spec(),
        "people": sum(arm["assigned"] for arm in report["arms"]),
        "lists": sum(arm["impressions"] for arm in report["arms"]),
        "list_rows": figures.metric_rows(report, LIST_METRICS),
        "planning_rows": figures.metric_rows(report, PLANNING_METRICS),
        "funnel_rows": figures.funnel_rows(report),
        "charts": [(chart, figures.value_rows(chart)) for chart in figures.charts(report)],
        "windows": CURVE_WINDOWS,
        "leave_out_labels": LEAVE_OUT_LABELS,
    }
    return render(request, "experiments/results.html", context)


@require_POST
@researcher_only
def update(request: UserRequest, pk: int) -> HttpResponse:
    experiment = readable(pk)
    if experiment.started_at:
        results.request_summary(experiment)
    return redirect(experiment)


@require_safe
@researcher_only
def progress(request: UserRequest, pk: int) -> HttpResponse:
    """Polled while a job digests the logs. Any researcher may watch, whoever's page asked for it."""
    experiment = readable(pk)
    job = results.latest_job(experiment)
    if job is None or job.is_finished:
        return HttpResponse(status=204, headers={"HX-Refresh": "true"})
    return render(request, "experiments/parts/updating.html", {"experiment": experiment, "job": job})


@require_safe
@researcher_only
def export(request: UserRequest, pk: int, file: str, kind: str) -> HttpResponseBase:
    experiment = readable(pk)
    try:
        if kind == "csv":
            return exports.export(experiment, file, **_choices(request))
        if not experiment.started_at or (file, kind) not in (("report", "json"), ("charts", "svg")):
            raise Http404
        summary = results.current_summary(experiment) or results.summarise(experiment)
        report = results.report_of(experiment, summary, **_choices(request))
    except OnlineError as error:
        return error_response(request, 400, str(error))
    except ValidationError as error:
        return error_response(request, 410, error.messages[0])
    name = f"{'simulated-' * experiment.simulated}experiment-{pk}"
    if kind == "json":
        return json_file(report, name)
    caption = f"{experiment}{' (simulated people)' * experiment.simulated}, as of {report['as_of'][:16]} UTC."
    return svg_file(figures.charts(report), name, caption, only=request.GET.get("chart", ""))
