"""Finished runs as CSV, JSON and SVG, and as tables for a paper."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from django.http import Http404, HttpResponse, JsonResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase

from evaluation.chart_svg import svg
from evaluation.charts import Chart
from evaluation.offline import EvaluationError
from evaluation.offline.summary import Summary, seeds_text
from evaluation.offline.table import table_text
from evaluation.runs import run_files
from evaluation.runs.figures import run_figures
from evaluation.runs.labels import in_order
from evaluation.runs.models import Run
from mealplanner.tabular import csv_lines

_COLUMNS = (
    *("run", "data_set", "simulated", "data_hash", "protocol", "seed", "version"),
    *("algorithm", "metric", "value", "low", "high"),
    *("best_baseline", "difference", "difference_low", "difference_high", "p_holm"),
)
_TABLES = {"md": "markdown", "tex": "latex"}
KINDS = ("csv", "json", "svg", *_TABLES, *run_files.KINDS)

_Response = TypeVar("_Response", bound=HttpResponseBase)


def export_run(run: Run, kind: str, chart: str = "", metrics: Sequence[str] = ()) -> HttpResponseBase:
    """`chart` picks one of the SVG's, and `metrics` the columns of a table."""
    if not run.finished_at:
        raise Http404
    name = f"run-{run.pk}"
    if kind == "svg":
        figures = run_figures(Summary(run.report), run.sweep.get("parameter", ""))
        return svg_file([figure.chart for figure in figures], name, caption_of([run]), only=chart)
    if kind == "json":
        return json_file(document_of(run), name)
    if kind == "csv":
        return csv_file([run], name)
    if kind in _TABLES:
        text = table_text(run.report, _TABLES[kind], metrics) + "\n"
        return _attached(HttpResponse(text, content_type="text/plain; charset=utf-8"), f"{name}.{kind}")
    if kind in run_files.kept(run.files):
        rows = StreamingHttpResponse(run_files.read(run.files[kind]), content_type="text/csv; charset=utf-8")
        return _attached(rows, f"{name}-{kind}.csv")
    if kind in run_files.KINDS:
        raise EvaluationError("This run kept no lists or per-user results. Repeat it to get them.")
    raise Http404


def document_of(run: Run) -> dict[str, Any]:
    return {"run": run.pk, "name": run.name, "data_set": run.data_set.name, **run.report}


def caption_of(runs: Sequence[Run]) -> str:
    sources = (
        f"Run {run.pk}: {run.protocol} on {run.data_set.name}{' (simulated data)' * run.data_set.simulated}, "
        f"{seeds_text(run.report)}, data {run.report['data']['hash'][:12]}."
        for run in runs
    )
    return " ".join(["Whiskers are 95% intervals.", *sources])


def csv_file(runs: Sequence[Run], name: str) -> HttpResponse:
    text = "".join(csv_lines(_COLUMNS, (row for run in runs for row in _rows(run))))
    return _attached(HttpResponse(text, content_type="text/csv; charset=utf-8"), f"{name}.csv")


def json_file(document: dict[str, Any], name: str) -> HttpResponse:
    return _attached(JsonResponse(document), f"{name}.json")


def svg_file(charts: Sequence[Chart], name: str, caption: str, only: str = "") -> HttpResponse:
    """All the charts, or `only` the one with that key."""
    charts = [chart for chart in charts if only in ("", chart.key)]
    if not charts:
        raise Http404
    response = HttpResponse(svg(charts, caption), content_type="image/svg+xml; charset=utf-8")
    return _attached(response, f"{name}-{only}.svg" if only else f"{name}.svg")


def _rows(run: Run) -> Iterator[list[object]]:
    report, summary = run.report, Summary(run.report)
    origin = [run.pk, run.data_set.name, report["data"]["simulated"], report["data"]["hash"], run.protocol]
    origin += [" ".join(map(str, report.get("seeds") or [report["settings"]["seed"]])), report["version"]]
    metrics = dict.fromkeys([*in_order(summary.metrics), *summary.metrics])
    for algorithm, result in zip(summary.algorithms, summary.results, strict=True):
        for metric in metrics:
            reading = summary.reading(metric, algorithm)
            if reading.value is not None:
                gap = reading.difference
                paired = [gap.against, gap.value, *gap.interval, gap.p_holm] if gap else [None] * 5
                yield [
                    *origin,
                    algorithm,
                    metric,
                    reading.value,
                    *(reading.interval or (None, None)),
                    *paired,
                ]
        yield [*origin, algorithm, "seconds", result["seconds"], *[None] * 7]


def _attached(response: _Response, filename: str) -> _Response:
    response["Content-Disposition"] = f'attachment; filename="{filename}"'
    return response
