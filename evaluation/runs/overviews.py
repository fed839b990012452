"""The charts that are not of one run: of a data set, of several runs, and of the live models over time."""

from collections.abc import Sequence
from dataclasses import replace

from evaluation.charts import Chart, Series
from evaluation.offline.scoring import GRID_BETAS, RecallCell
from evaluation.offline.summary import Reading, Summary, is_baseline
from evaluation.runs.figures import Figure, Table, series_of, table_of
from evaluation.runs.labels import metric_label
from evaluation.runs.models import DataSet, Run

_NOTHING = Reading(None, None, None, False)


def data_set_charts(data_set: DataSet) -> list[Chart]:
    summary = data_set.summary
    stars, counts = zip(*summary["distribution"], strict=True)
    ranks, ratings = zip(*summary["long_tail"], strict=True)
    shares = Series("Share of ratings", [count / summary["ratings"] for count in counts])
    in_words = ", ".join(
        f"{star:g}: {count / summary['ratings']:.1%}" for star, count in summary["distribution"]
    )
    head = f"The most rated fifth of the recipes has {summary['head_share']:.0%} of the ratings."
    labels, tail = [f"{star:g}" for star in stars], Series("Ratings", ratings, style=1)
    charts = [
        Chart(
            "distribution",
            "Rating distribution",
            "bars",
            labels,
            [shares],
            "Stars",
            shares.name,
            f"{in_words}.",
        ),
        Chart(
            "long-tail",
            "Long tail",
            "lines",
            ranks,
            [tail],
            "Recipes, most rated first",
            "Ratings",
            head,
            show_zero=True,
        ),
    ]
    return charts if data_set.has_ratings else charts[1:]


def comparison_figures(summaries: dict[Run, Summary], metric: str) -> list[Figure]:
    """One metric across runs, and recall by β where the runs have it."""
    names = list(dict.fromkeys(name for summary in summaries.values() for name in summary.algorithms))
    rows = [(name, [summary.reading(metric, name) for summary in summaries.values()]) for name in names]
    labels = {run: summary.label(metric) for run, summary in summaries.items() if metric in summary.metrics}
    alike = len(set(labels.values())) == 1
    label = next(iter(labels.values())) if alike else metric_label(metric)
    header = [f"Run {run.pk}: {run.protocol}" for run in summaries]
    note = "" if alike else " ".join(f"Run {run.pk} has {words}." for run, words in labels.items())
    for run, summary in summaries.items():
        if metric in summary.outdated:
            note = f"{note} In run {run.pk}, from an earlier version, it mostly measures coverage.".strip()
    table = Table(
        "Algorithm", header, [row for row in rows if any(cell.value is not None for cell in row[1])]
    )
    bars = [
        replace(series, name=f"{series.name}, run {run.pk}", values=[value], intervals=[series.interval(at)])
        for series in series_of(table, names)
        for at, (run, value) in enumerate(zip(summaries, series.values, strict=True))
        if value is not None
    ]
    figures = [Figure(Chart("runs", f"{label}, by run", "rows", [""], bars, "", label, note), table)]
    k = int(metric.partition("@")[2] or 10)
    cells = [str(RecallCell(k, beta, False)) for beta in GRID_BETAS]
    for run, summary in summaries.items():
        table = table_of(summary, cells, [f"β = {beta:g}" for beta in GRID_BETAS])
        if table.rows:
            title, series = f"Recall by β, pooled, run {run.pk}: {run.protocol}", series_of(table, names)
            chart = Chart(
                f"beta-{run.pk}", title, "lines", GRID_BETAS, series, "β", f"Stratified recall@{k}, pooled"
            )
            figures.append(Figure(chart, table))
    return figures


def tracking_figure(runs: Sequence[Run]) -> Figure:
    """`runs` are finished, oldest first."""
    days = [
        {name: replace(_NOTHING, value=value, interval=ends and tuple(ends)) for name, value, ends in values}
        for values in (run.headline["readings"] for run in runs)
    ]
    names = sorted(dict.fromkeys(name for day in days for name in day), key=is_baseline)
    rows = [(name, [day.get(name, _NOTHING) for day in days]) for name in names]
    dates = [f"{run.created_at:%Y-%m-%d}" for run in runs]
    label, series = (
        f"{metric_label(runs[-1].headline['metric'])}, pooled",
        series_of(Table("", dates, rows), names),
    )
    note = "Each point replays the latest feedback of that day's snapshot."
    # A time axis needs a span to choose sensible ticks.
    x = (
        [run.created_at for run in runs]
        if len(set(dates)) > 3
        else [f"Run {run.pk}, {run.created_at:%d %b}" for run in runs]
    )
    by_day = [
        (date, [day.get(name, _NOTHING) for name in names]) for date, day in zip(dates, days, strict=True)
    ]
    chart = Chart("tracking", f"{label}, of the live models", "lines", x, series, "", label, note)
    return Figure(chart, Table("Day", names, by_day[::-1]))
