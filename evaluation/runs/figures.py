"""The charts of one run, each with the table of its values, intervals and verdicts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from evaluation.charts import Chart, Series
from evaluation.offline.metrics import ACCURACY_CUTOFFS
from evaluation.offline.scoring import RecallCell
from evaluation.offline.settings import RATING_PROTOCOLS, STANDARD_KS
from evaluation.offline.summary import Reading, Summary, is_baseline
from evaluation.runs.labels import metric_label

BIASED = "Biased under loo-rating: holding out a high rating lowers its own prediction. Judge it under kfold."


@dataclass(frozen=True)
class Table:
    corner: str
    header: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Reading]]]


@dataclass(frozen=True)
class Figure:
    chart: Chart
    table: Table
    section: str = ""


def table_of(summary: Summary, metrics: Sequence[str], header: Sequence[str] = ()) -> Table:
    """Algorithms × metrics, without the algorithms that have none of them."""
    rows = [(name, [summary.reading(metric, name) for metric in metrics]) for name in summary.algorithms]
    measured = [row for row in rows if any(reading.value is not None for reading in row[1])]
    return Table("Algorithm", header or [metric_label(metric) for metric in metrics], measured)


def series_of(table: Table, names: Sequence[str]) -> list[Series]:
    """`names` fixes each algorithm's colour, so that it keeps it from chart to chart."""
    return [
        Series(
            name,
            [reading.value for reading in readings],
            [reading.interval for reading in readings],
            style=[other for other in names if is_baseline(other) == is_baseline(name)].index(name),
            baseline=is_baseline(name),
        )
        for name, readings in table.rows
    ]


def run_figures(summary: Summary, swept: str = "") -> list[Figure]:
    figures = _Figures(summary)
    first = figures.of_ratings() if summary.report["protocol"] in RATING_PROTOCOLS else figures.of_lists()
    found = [*(figures.of_sweep(swept) if swept else ()), *first, *figures.of_reach()]
    return [figure for figure in found if figure.table.rows]


class _Figures:
    def __init__(self, summary: Summary) -> None:
        self.summary, self.section = summary, ""
        self.ks = sorted({*STANDARD_KS, *summary.report["settings"]["k"]})

    def of_ratings(self) -> Iterator[Figure]:
        self.section = "Predicting ratings"
        note = "The mean over users of each user's error, in stars. Lower is better."
        yield self._figure("mae", "Mean absolute error", "rows", {"MAE": "mae_user_normalised"}, "MAE", note)
        note = "The same, but large errors count for more."
        yield self._figure(
            "rmse", "Root mean square error", "rows", {"RMSE": "rmse_user_normalised"}, "RMSE", note
        )
        for stars in ACCURACY_CUTOFFS:
            title, metric = f"Classification accuracy at {stars} stars", f"accuracy_user_normalised@{stars}"
            note = f"How often prediction and rating agree on “{stars} or more”, as the mean over users."
            yield self._figure(f"accuracy-{stars}", title, "rows", {"Accuracy": metric}, "Accuracy", note)
        self.section = "Ordering each user's held-out recipes"
        note = BIASED if self.summary.report["protocol"] == "loo-rating" else ""
        yield self._by_k("precision", "Precision", self.ks, note)
        yield self._by_k("recall", "Recall", self.ks, note, family="recall_user_normalised")
        yield self._by_k("f1", "F1", self.ks, note)
        yield self._by_k("ndcg", "nDCG", self.ks, note)

    def of_lists(self) -> Iterator[Figure]:
        self.section, k = "Finding what people liked", self.summary.k
        grid = self.summary.results[0]["recall_by_k_and_beta"]
        ks, betas = (sorted({cell[axis] for cell in grid}) for axis in ("k", "beta"))
        note = "The share of targets in the top K of the whole catalogue."
        by_k = {str(length): str(RecallCell(length, 0, False)) for length in ks}
        yield self._figure("recall", "Recall by K", "lines", by_k, "Recall", note, x_title="K")
        yield self._by_k("ndcg", "nDCG", self.ks, "A hit counts for more the higher it stands.")
        for key, title, per_user, note in (
            ("beta", "Recall by β", False, "A larger β gives more weight to finding unpopular recipes."),
            ("beta-per-user", "Recall by β, per user", True, "The same, with every user weighted equally."),
        ):
            cells = {f"{beta:g}": str(RecallCell(k, beta, per_user)) for beta in betas}
            yield self._figure(key, title, "lines", cells, f"Stratified recall@{k}", note, "β", betas)
        yield self._by_k(
            "precision", "Precision", self.ks, "Each list has one target, so this is recall / K."
        )
        yield self._by_k("f1", "F1", self.ks, "The harmonic mean of precision and recall.")

    def of_reach(self) -> Iterator[Figure]:
        self.section, headline = "Cold start, coverage and cost", self.summary.main_metrics[0]
        for key, metric in (("cold-start", headline), ("cold-start-coverage", "coverage")):
            cells = [cell for result in self.summary.results for cell in result["by_profile_size"]]
            groups = {_sizes(cell): cell["name"] for cell in cells if cell["metric"] == metric}
            label, x_title = metric_label(metric), "Recipes in the profile"
            note = "Each prediction is grouped by how much the algorithm knew of the user."
            yield self._figure(key, f"{label} by profile size", "lines", groups, label, note, x_title)
        for space, metric in (
            ("ratings", "coverage"),
            ("recipes", "item_coverage"),
            ("users", "user_coverage"),
        ):
            key, note = metric.replace("_", "-"), f"The share of the tested {space} that got any prediction."
            yield self._figure(key, f"Coverage of {space}", "rows", {"Coverage": metric}, "Coverage", note)
        times = [(r["algorithm"], [Reading(r["seconds"], None, None, False)]) for r in self.summary.results]
        table, note = Table("Algorithm", ["Seconds"], times), "Fitting and predicting, on this server, once."
        series = series_of(table, self.summary.algorithms)
        yield Figure(
            Chart("time", "Run time", "rows", [""], series, "", "Seconds", note), table, self.section
        )

    def of_sweep(self, parameter: str) -> Iterator[Figure]:
        """One line for each algorithm over the parameter's values. The others are level lines."""
        summary = self.summary
        lines: dict[str, dict[Any, str]] = {}
        for result in summary.results:
            name, _, given = result["algorithm"].partition(":")
            others = [part for part in given.split(",") if part and not part.startswith(f"{parameter}=")]
            line = lines.setdefault(f"{name}:{','.join(others)}" if others else name, {})
            line[result["parameters"].get(parameter)] = result["algorithm"]
        values = sorted({value for line in lines.values() for value in line if value is not None})
        for key, metric in (("sweep", summary.main_metrics[0]), ("sweep-coverage", "coverage")):
            rows = [
                (name, [summary.reading(metric, line.get(value, line.get(None, ""))) for value in values])
                for name, line in lines.items()
            ]
            measured = [row for row in rows if any(reading.value is not None for reading in row[1])]
            x = [str(value) for value in values]
            table, label = (
                Table("Algorithm", [f"{parameter} = {value}" for value in x], measured),
                metric_label(metric),
            )
            series = series_of(table, list(lines))
            chart = Chart(key, f"{label} by {parameter}", "lines", x, series, parameter, label)
            yield Figure(chart, table, f"Sweep of {parameter}")

    def _by_k(self, key: str, label: str, ks: Sequence[int], note: str, family: str = "") -> Figure:
        metrics = {str(k): f"{family or key}@{k}" for k in ks}
        return self._figure(key, f"{label} at K", "lines", metrics, label, note, x_title="K")

    def _figure(
        self,
        key: str,
        title: str,
        kind: Literal["rows", "lines"],
        metrics: dict[str, str],
        y_title: str,
        note: str,
        x_title: str = "",
        x: Sequence[float] = (),
    ) -> Figure:
        """`metrics` maps each label along the axis to the metric shown there."""
        header = [f"{x_title} = {label}" if x_title in ("K", "β") else label for label in metrics]
        table = table_of(self.summary, list(metrics.values()), header)
        series = series_of(table, self.summary.algorithms)
        return Figure(
            Chart(key, title, kind, x or list(metrics), series, x_title, y_title, note), table, self.section
        )


def _sizes(cell: dict[str, Any]) -> str:
    least, most = cell["least"], cell["most"]
    return f"{least}+" if most is None else str(least) if least == most else f"{least}–{most}"
