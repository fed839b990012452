"""The charts of one run, each with the table of its values, intervals and verdicts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from evaluation.charts import Chart, Series
from evaluation.offline.metrics import ACCURACY_CUTOFFS
from evaluation.offline.scoring import RecallCell
from evaluation.offline.settings import LONGEST_KEPT_LIST, RATING_PROTOCOLS, STANDARD_KS
from evaluation.offline.summary import OUTDATED, Reading, Summary, is_baseline
from recommender.algorithms import specs

BIASED = "Biased under loo-rating: holding out a high rating lowers its own prediction. Judge it under kfold."
_POOLED = "Every target counts the same."
_PER_USER = "Every user counts the same."
_CONTENTS = {
    "diet_breaks": "The share of a list that fits the diet at no portion, or is not known to.",
    "diet_breaks_serving": "The share of a list that does not fit at one whole serving.",
    "healthiness": "The share of fat, saturates, sugars and salt that get no red light for a serving.",
    "healthiness_known": "The share of a list for which all four are known. Healthiness is over these.",
    "gini": "0 if all recipes are listed equally often, 1 if one has every place.",
    "long_tail": "The share of a list from outside the most rated fifth of the recipes.",
    "calibration_error": "How far a list's mix is from what the user likes, in bits. Lower is better.",
}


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
    return Table("Algorithm", header or [summary.label(metric) for metric in metrics], measured)


def seeds_table(summary: Summary) -> Table | None:
    """The headline under each seed, where there were several."""
    metric = summary.main_metrics[0]
    found = {result["algorithm"]: result.get("by_seed", {}).get(metric) for result in summary.results}
    rows = [
        (name, [Reading(value, None, None, False) for value in (*one["values"], one["sd"])])
        for name, one in found.items()
        if one
    ]
    header = [*(f"Seed {seed}" for seed in summary.report.get("seeds", ())), "Standard deviation"]
    return Table("Algorithm", header, rows) if rows else None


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
    # A tuned run tested only the winners.
    found = list(figures.of_sweep(swept)) if swept and not summary.report.get("tuning") else []
    if summary.report["protocol"] not in RATING_PROTOCOLS:
        found += figures.of_lists()
    found += figures.of_ratings()
    if summary.report["protocol"] in RATING_PROTOCOLS or "ordering_coverage" in summary.metrics:
        found += figures.of_ordering()
    found += [*figures.of_contents(), *figures.of_reach()]
    return [figure for figure in found if figure.table.rows]


class _Figures:
    def __init__(self, summary: Summary) -> None:
        self.summary, self.section = summary, ""
        self.protocol: str = summary.report["protocol"]
        ks = sorted({*STANDARD_KS, *summary.report["settings"]["k"]})
        self.ks = [k for k in ks if f"recall@{k}" in summary.metrics]

    def of_ratings(self) -> Iterator[Figure]:
        self.section = "Predicting ratings"
        note = "The mean over users of each user's error, in stars. Lower is better."
        yield self._bars("mae", "mae_user_normalised", note, "Mean absolute error, per user")
        note = "The same, but large errors count for more."
        yield self._bars("rmse", "rmse_user_normalised", note, "Root mean square error, per user")
        for stars in ACCURACY_CUTOFFS:
            title = f"Classification accuracy at {stars} stars, per user"
            note = f"How often prediction and rating agree on “{stars} or more”, as the mean over users."
            yield self._bars(f"accuracy-{stars}", f"accuracy_user_normalised@{stars}", note, title)

    def of_ordering(self) -> Iterator[Figure]:
        self.section = "Ordering each user's held-out recipes"
        biased = f" {BIASED}" * (self.protocol == "loo-rating")
        note = "How often a like is predicted above a dislike, where both have a prediction. Chance is 0.5."
        yield self._bars("auc", "auc", note + biased)
        note = "Of the lists with a like and a dislike, the share with a prediction for one of each."
        yield self._bars("ordering-coverage", "ordering_coverage", note)
        if self.protocol not in RATING_PROTOCOLS:
            return
        note = OUTDATED if self.summary.outdated else "Of what was predicted, as the mean over those lists."
        yield self._by_k("ndcg", "nDCG", note + biased)
        missing = f"A recipe with no prediction is a miss.{biased}"
        yield self._by_k("precision", "Precision", f"The mean over lists. {missing}")
        yield self._by_k("recall-pooled", "Recall", f"{_POOLED} {missing}", "recall", ", pooled")
        yield self._by_k("recall", "Recall", f"{_PER_USER} {missing}", "recall_user_normalised", ", per user")
        yield self._by_k("f1", "F1", f"The mean over lists. {missing}")

    def of_lists(self) -> Iterator[Figure]:
        self.section, k = "Finding what people liked", self.summary.k
        if "ordering_coverage" not in self.summary.metrics:
            note = "How often a liked recipe is scored above another of the catalogue. Chance is 0.5."
            yield self._bars("auc", "auc", note)
        grid = self.summary.results[0]["recall_by_k_and_beta"]
        ks, betas = (sorted({cell[axis] for cell in grid}) for axis in ("k", "beta"))
        views = (("", "pooled", False, _POOLED), ("-per-user", "per user", True, _PER_USER))
        for key, view, per_user, weighting in views:
            by_k = {str(length): str(RecallCell(length, 0, per_user)) for length in ks}
            note = f"The share of targets in the top K of the whole catalogue. {weighting}"
            yield self._figure(
                f"recall{key}", f"Recall by K, {view}", "lines", by_k, f"Recall, {view}", note, "K"
            )
        for key, view, per_user, weighting in views:
            cells = {f"{beta:g}": str(RecallCell(k, beta, per_user)) for beta in betas}
            note = f"A larger β gives more weight to finding unpopular recipes. {weighting}"
            title, label = f"Recall by β, {view}", f"Stratified recall@{k}, {view}"
            yield self._figure(f"beta{key}", title, "lines", cells, label, note, "β", betas)
        yield self._by_k("ndcg", "nDCG", "A hit counts for more the higher it stands. The mean over lists.")
        one_each = self.protocol not in ("alone", "split")
        note = "Each list has one target, so this is pooled recall / K." if one_each else "Hits / K."
        yield self._by_k("precision", "Precision", note)
        yield self._by_k("f1", "F1", "The harmonic mean of a list's precision and recall.")

    def of_contents(self) -> Iterator[Figure]:
        self.section = "What the lists hold"
        own = dict.fromkeys(self.summary.own, "Your own metric, as the mean over lists.")
        kept = [k for k in self.ks if k <= LONGEST_KEPT_LIST]
        k = self.summary.k if self.summary.k in kept else kept[-1]
        for name, note in (_CONTENTS | own).items():
            yield self._bars(name.replace("_", "-"), f"{name}@{k}", note)

    def of_reach(self) -> Iterator[Figure]:
        self.section = "Cold start, coverage and cost"
        headline = "mae" if self.protocol in RATING_PROTOCOLS else f"recall@{self.summary.k}"
        for key, metric in (("cold-start", headline), ("cold-start-coverage", "coverage")):
            cells = [cell for result in self.summary.results for cell in result["by_profile_size"]]
            groups = {_sizes(cell): cell["name"] for cell in cells if cell["metric"] == metric}
            label, x_title = self.summary.label(metric), "Recipes in the profile"
            note = "Each prediction is grouped by how much the algorithm knew of the user."
            yield self._figure(key, f"{label}, by profile size", "lines", groups, label, note, x_title)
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
            name, given = _without(result["algorithm"], parameter)
            lines.setdefault(name, {})[result["parameters"].get(parameter, given)] = result["algorithm"]
        found = {value for line in lines.values() for value in line if value is not None}
        values = sorted(found, key=lambda value: (isinstance(value, str), value))
        for key, metric in (("sweep", summary.main_metrics[0]), ("sweep-coverage", "coverage")):
            rows = [
                (name, [summary.reading(metric, line.get(value, line.get(None, ""))) for value in values])
                for name, line in lines.items()
            ]
            measured = [row for row in rows if any(reading.value is not None for reading in row[1])]
            x = [f"{value:g}" if isinstance(value, float) else str(value) for value in values]
            table, label = (
                Table("Algorithm", [f"{parameter} = {value}" for value in x], measured),
                summary.label(metric),
            )
            series = series_of(table, list(lines))
            chart = Chart(key, f"{label}, by {parameter}", "lines", x, series, parameter, label)
            yield Figure(chart, table, f"Sweep of {parameter}")

    def _bars(self, key: str, metric: str, note: str, title: str = "") -> Figure:
        label = self.summary.label(metric)
        return self._figure(key, title or label, "rows", {label: metric}, label, note)

    def _by_k(self, key: str, label: str, note: str, family: str = "", view: str = "") -> Figure:
        metrics = {str(k): f"{family or key}@{k}" for k in self.ks}
        return self._figure(key, f"{label} at K{view}", "lines", metrics, label + view, note, x_title="K")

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


def _without(spec: str, parameter: str) -> tuple[str, float | str | None]:
    """The spec less one parameter, in whichever stage that is, and the value that it had."""
    stages, value = [], None
    for stage in specs.split(spec):
        name, _, given = stage.partition(":")
        settings = {
            key.strip(): text for key, _, text in (part.partition("=") for part in given.split(",")) if key
        }
        value = settings.pop(parameter, value)
        stages.append(f"{name}:{','.join(map('='.join, settings.items()))}".removesuffix(":"))
    return "+".join(stages), float(value) if value and re.fullmatch(r"[0-9]*\.?[0-9]+", value) else value


def _sizes(cell: dict[str, Any]) -> str:
    least, most = cell["least"], cell["most"]
    return f"{least}+" if most is None else str(least) if least == most else f"{least}–{most}"
