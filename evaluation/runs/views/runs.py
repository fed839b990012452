"""The pages of runs."""

import shlex
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from evaluation.offline import EvaluationError
from evaluation.offline.summary import Summary
from evaluation.runs import exports, runner
from evaluation.runs.figures import Table, run_figures, table_of
from evaluation.runs.forms import OPTION_PROTOCOLS, RunForm
from evaluation.runs.labels import PROTOCOL_LABELS, in_order, metric_label, setting_text
from evaluation.runs.models import DataSet, Run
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
    initial = RunForm.like(like) if like else {"data_set": next(iter(ids_in(request, "data_set")), None)}
    form = RunForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            return redirect(runner.start_run(**form.arguments(), owner=request.user))
        except EvaluationError as error:
            form.add_error(None, str(error))
    has_data = DataSet.objects.filter(deleted_at=None).exclude(file="").exists()
    return render(request, "runs/new.html", {"form": form, "has_data": has_data})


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
def export(request: UserRequest, pk: int, kind: str) -> HttpResponse:
    return exports.export_run(get_object_or_404(_RUNS, pk=pk), kind, request.GET.get("chart", ""))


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
        (metric_label(metric), [summary.reading(metric, name) for name in names])
        for metric in in_order(summary.metrics)
    ]
    return {
        "report": run.report,
        "main_metrics": main,
        "main_table": table_of(summary, main),
        "figures": run_figures(summary, run.sweep.get("parameter", "")),
        "every_metric": Table("Metric", names, every_metric),
        "pairs_on": pairs_on,
        "pairs": [(name, [summary.difference(pairs_on, name, other) for other in paired]) for name in paired],
        "results": summary.results,
        "applied": [
            (name, setting_text(value)) for name, value in _applied(run).items() if value is not None
        ],
        "command": _command(run),
        "same_numbers": runner.same_numbers(run, original) if original and original.finished_at else None,
    }


def _applied(run: Run) -> dict[str, Any]:
    """The settings that count under the run's protocol."""
    return {
        name: value
        for name, value in sorted(run.report["settings"].items())
        if name != "protocol" and run.protocol in OPTION_PROTOCOLS.get(name, (run.protocol,))
    }


def _command(run: Run) -> str:
    """The command line that gives the same numbers, given the same files."""
    source, options, words = run.data_set.source, _applied(run), ["mealplanner", "evaluate"]
    if run.data_set.kind == DataSet.Kind.UPLOAD:
        options = {role: file["name"] for role, file in source["files"].items()} | source["reading"] | options
    elif run.data_set.kind == DataSet.Kind.SIMULATED and source["seed"] == options["seed"]:
        words.append("--simulated")
    else:
        return ""
    words += ["--protocol", run.protocol]
    words += [word for result in run.report["results"] for word in ("--algorithm", result["algorithm"])]
    for name, value in options.items():
        if value is not None and value is not False:
            words.append("--from" if name == "start" else f"--{name.replace('_', '-')}")
            words += [] if value is True else map(str, value if isinstance(value, list) else [value])
    return shlex.join(words)
