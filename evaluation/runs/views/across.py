"""The pages that span runs: comparison and tracking."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from evaluation.offline.summary import Summary
from evaluation.runs import exports, tracking
from evaluation.runs.figures import table_of
from evaluation.runs.labels import in_order, setting_text
from evaluation.runs.models import Run
from evaluation.runs.overviews import comparison_figures, tracking_figure
from evaluation.runs.record import applied
from evaluation.runs.views.shared import ids_in, researcher_only
from mealplanner.accounts.requests import UserRequest
from mealplanner.jobs.models import Job
from mealplanner.jobs.queue import enqueue
from recommender.live_algorithm import specs_in_use

MOST_COMPARED = 6
_DAYS_SHOWN = 365
_UNFINISHED = {"queued": "has not started", "running": "is still running", "cancelled": "was cancelled"}


@require_safe
@researcher_only
def compare(request: UserRequest, kind: str = "") -> HttpResponse:
    runs, left_out = _ticked(sorted(set(ids_in(request, "run")))[:100])
    if not 2 <= len(runs) <= MOST_COMPARED:
        advice = f"Tick from 2 to {MOST_COMPARED} finished runs to compare them."
        messages.warning(request, " ".join([*left_out[:MOST_COMPARED], advice]))
        return redirect("runs:home")
    summaries = {run: Summary(run.report) for run in runs}
    metrics = in_order([metric for summary in summaries.values() for metric in summary.metrics])
    preferred = [request.GET.get("metric", ""), *summaries[runs[0]].main_metrics]
    common = set.intersection(*(set(summary.metrics) for summary in summaries.values()))
    metric = (
        preferred[0] if preferred[0] in metrics else next(name for name in preferred[1:] if name in common)
    )
    figures = comparison_figures(summaries, metric)
    if kind == "csv":
        return exports.csv_file(runs, "comparison")
    if kind == "json":
        document = {"runs": [exports.document_of(run) for run in runs], "left_out": left_out}
        return exports.json_file(document, "comparison")
    if kind == "svg":
        charts, caption = (
            [figure.chart for figure in figures],
            " ".join([exports.caption_of(runs), *left_out]),
        )
        return exports.svg_file(charts, "comparison", caption, request.GET.get("chart", ""))
    if kind:
        raise Http404
    context = {
        "runs": runs,
        "left_out": left_out,
        "same_targets": len({_targets(run) for run in runs}) == 1,
        "metrics": metrics,
        "metric": metric,
        "figures": figures,
        "differences": _differences(runs),
        "tables": [(run, one, table_of(one, one.main_metrics)) for run, one in summaries.items()],
    }
    return render(request, "runs/compare.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@researcher_only
def over_time(request: UserRequest) -> HttpResponse:
    if request.method == "POST":
        enqueue(tracking.JOB_KIND, unique=True)
        return redirect("runs:tracking")
    runs = list(tracking.tracked_runs().select_related("data_set", "job")[:_DAYS_SHOWN])
    finished = [run for run in reversed(runs) if run.finished_at]
    check = Job.objects.filter(kind=tracking.JOB_KIND).order_by("-pk").first()
    context = {
        "runs": runs[:30],
        "figure": tracking_figure(finished) if finished else None,
        "simulated": any(run.data_set.simulated for run in finished),
        "specs": specs_in_use(),
        "check": check,
        "working": any(work and work.status in ("queued", "running") for work in (check, *runs[:1])),
    }
    if request.htmx and not context["working"]:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "runs/tracking.html", context)


@require_safe
@researcher_only
def export_tracking(request: UserRequest) -> HttpResponse:
    runs = list(tracking.tracked_runs().exclude(finished_at=None).select_related("data_set")[:_DAYS_SHOWN])
    charts = [tracking_figure(runs[::-1]).chart] if runs else []
    caption = "Whiskers are 95% intervals." + " Simulated data." * any(run.data_set.simulated for run in runs)
    return exports.svg_file(charts, "tracking", caption)


def _ticked(ids: list[int]) -> tuple[list[Run], list[str]]:
    """The finished runs among these, and a sentence for each of the others."""
    found = Run.objects.filter(deleted_at=None).select_related("data_set", "job").defer("report").in_bulk(ids)
    runs, left_out = [], []
    for pk in ids:
        if pk in found and found[pk].finished_at:
            runs.append(found[pk])
        else:
            why = (
                _UNFINISHED.get(found[pk].status, "failed")
                if pk in found
                else "was deleted, or never existed"
            )
            left_out.append(f"Run {pk} is left out: it {why}.")
    return runs, left_out


def _targets(run: Run) -> tuple[object, ...]:
    return run.report["data"]["hash"], run.protocol, run.report["targets"], run.report["users"]


def _differences(runs: list[Run]) -> list[tuple[str, list[object]]]:
    """All in which the runs differ, besides the algorithms that were asked for."""
    described = [
        {
            "data set": run.data_set.name,
            "data hash": run.report["data"]["hash"][:12],
            "protocol": run.protocol,
        }
        | {"version": run.report["version"], "targets": f"{run.report['targets']:,}"}
        | {"sweep": run.sweep_text or None}
        | {"chosen by tuning": ", ".join(entry["chosen"] for entry in run.report.get("tuning", ())) or None}
        | {name.replace("_", " "): setting_text(value) for name, value in applied(run).items()}
        for run in runs
    ]
    # A default may have changed between two runs of one spec.
    parameters = [{one["algorithm"]: one["parameters"] for one in run.report["results"]} for run in runs]
    for spec in sorted(set.intersection(*map(set, parameters))):
        for one, of_run in zip(described, parameters, strict=True):
            one |= {f"{spec}: {name}": setting_text(value) for name, value in of_run[spec].items()}
    names = dict.fromkeys(name for one in described for name in one)
    rows: list[tuple[str, list[object]]] = [(name, [one.get(name) for one in described]) for name in names]
    return [(name, values) for name, values in rows if any(value != values[0] for value in values)]
