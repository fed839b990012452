"""The pages of runs."""

import json
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from evaluation.offline import EvaluationError
from evaluation.offline.summary import Summary
from evaluation.runs import exports, record, run_files, runner
from evaluation.runs.figures import Table, run_figures, seeds_table, table_of
from evaluation.runs.forms import READY, RunForm
from evaluation.runs.labels import PROTOCOL_LABELS, in_order, setting_text
from evaluation.runs.models import Run
from evaluation.runs.views.shared import ids_in, researcher_only, work_context
from mealplanner.accounts.requests import UserRequest

_RUNS = Run.objects.filter(deleted_at=None).select_related("data_set", "job", "owner")


@require_safe
@researcher_only
def home(request: UserRequest) -> HttpResponse:
    page = Paginator(_RUNS.filter(tracking=False).defer("report"), 30).get_page(request.GET.get("page"))
    working = any(run.status in ("queued", "running") for run in page)
    return render(request, "runs/home.html", {"page": page, "working": working})


@require_POST
@researcher_only
def study(request: UserRequest) -> HttpResponse:
    return redirect(runner.start_study(request.user))


@require_http_methods(["GET", "HEAD", "POST"])
@researcher_only
def new(request: UserRequest) -> HttpResponse:
    like = _RUNS.filter(pk__in=ids_in(request, "like")).first()
    data_set = READY.filter(pk__in=ids_in(request, "data_set")).first() or READY.first()
    initial = RunForm.like(like) if like else RunForm.suited_to(data_set)
    form = RunForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            return redirect(runner.start_run(**form.arguments(), owner=request.user))
        except EvaluationError as error:
            form.add_error(None, str(error))
    return render(request, "runs/new.html", {"form": form, "has_data": data_set is not None})


@require_safe
@researcher_only
def detail(request: UserRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(_RUNS, pk=pk)
    context = work_context(request, run) | {
        "run": run,
        "protocol": PROTOCOL_LABELS[run.protocol],
        "siblings": _RUNS.filter(data_set=run.data_set).exclude(pk=pk).defer("report")[:6],
    }
    if run.finished_at:
        context |= _results(run, request.GET.get("pairs", ""))
    return render(request, "runs/run.html", context)


@require_safe
@researcher_only
def export(request: UserRequest, pk: int, kind: str) -> HttpResponseBase:
    run = get_object_or_404(_RUNS, pk=pk)
    try:
        return exports.export_run(run, kind, request.GET.get("chart", ""), request.GET.getlist("metric"))
    except EvaluationError as error:
        messages.error(request, str(error))
        return redirect(run)


@require_POST
@researcher_only
def repeat(request: UserRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(_RUNS, pk=pk)
    try:
        return redirect(runner.repeat(run, request.user))
    except EvaluationError as error:
        messages.error(request, str(error))
        return redirect(run)


def _results(run: Run, pairs_on: str) -> dict[str, Any]:
    summary, original = Summary(run.report), run.repeat_of
    names = summary.algorithms
    main = [metric for metric in summary.main_metrics if summary.leader(metric)]
    pairs_on = pairs_on if pairs_on in main else main[0]
    paired = [name for name in names if summary.reading(pairs_on, name).value is not None]
    every_metric = [
        (summary.label(metric), [summary.reading(metric, name) for name in names])
        for metric in in_order(summary.metrics)
    ]
    return {
        "report": run.report,
        "summary": summary,
        "main_metrics": main,
        "main_labels": [(metric, summary.label(metric)) for metric in main],
        "table_metrics": [(metric, summary.label(metric)) for metric in _table_metrics(summary)],
        "by_seed": seeds_table(summary),
        "files": run_files.kept(run.files),
        "pairs_label": summary.label(pairs_on),
        "main_table": table_of(summary, main),
        "figures": run_figures(summary, run.sweep.get("parameter", "")),
        "every_metric": Table("Metric", names, every_metric),
        "pairs_on": pairs_on,
        "pairs": [(name, [summary.difference(pairs_on, name, other) for other in paired]) for name in paired],
        "results": summary.results,
        "applied": [(name, setting_text(value)) for name, value in record.applied(run).items()],
        "command": record.command(run),
        "diet": json.dumps(run.options["diet"]) if run.options.get("diet") else "",
        "redefined": bool(original and original.finished_at and Summary(original.report).outdated),
        "same_numbers": runner.same_numbers(run, original) if original and original.finished_at else None,
    }


def _table_metrics(summary: Summary) -> list[str]:
    """The main metrics, then the others at the values of K that were asked for."""
    ks = ("", *map(str, summary.report["settings"]["k"]))
    others = [metric for metric in in_order(summary.metrics) if metric.partition("@")[2] in ks]
    found = dict.fromkeys([*summary.main_metrics, *others])
    return [metric for metric in found if summary.leader(metric)]
