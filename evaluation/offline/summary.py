"""Reading a report in its JSON form: values with their verdicts, and the table that a terminal shows."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from evaluation.offline.models import RATING_BASELINES
from evaluation.offline.settings import RATING_PROTOCOLS
from evaluation.offline.significance import LEVEL, Interval

_ERRORS = ("mae", "nmae", "mse", "rmse")
# Being higher or lower is not in itself better on these.
_NEUTRAL = ("novelty", "diversity")


@dataclass(frozen=True)
class Difference:
    """One algorithm less another. The verdict is better, worse, higher, lower or unclear."""

    against: str
    value: float
    interval: Interval
    p_holm: float
    verdict: str


@dataclass(frozen=True)
class Reading:
    """A value with its interval, and its difference from the best trivial baseline."""

    value: float | None
    interval: Interval | None
    difference: Difference | None
    is_best_baseline: bool


class Summary:
    """Look-ups in `Report.to_dict()`. A metric is a key of `metrics`, or the `name` of a cell."""

    def __init__(self, report: Mapping[str, Any]) -> None:
        self.report = report
        self.results: list[dict[str, Any]] = [*report["results"], *report["baselines"]]
        self.algorithms = [result["algorithm"] for result in self.results]
        self.k: int = report["settings"]["k"][0]
        self.main_metrics = main_metrics(report["protocol"], self.k)
        self._values: dict[str, dict[str, float | None]] = {}
        self._intervals: dict[tuple[str, str], Any] = {}
        for result in self.results:
            found = [(name, value, result["intervals"][name]) for name, value in result["metrics"].items()]
            cells = [*result["by_profile_size"], *result["recall_by_k_and_beta"]]
            for name, value, interval in found + [(c["name"], c["value"], c["interval"]) for c in cells]:
                self._values.setdefault(name, {})[result["algorithm"]] = value
                self._intervals[name, result["algorithm"]] = interval and tuple(interval)
        self._pairs = {(p["metric"], p["algorithm"], p["against"]): p for p in report["comparisons"]}

    @property
    def metrics(self) -> list[str]:
        return list(self._values)

    def reading(self, metric: str, algorithm: str) -> Reading:
        values = self._values.get(metric, {})
        baseline = best_baseline(values, metric)
        difference = self.difference(metric, algorithm, baseline) if baseline else None
        interval = self._intervals.get((metric, algorithm))
        return Reading(values.get(algorithm), interval, difference, algorithm == baseline)

    def leader(self, metric: str) -> str | None:
        return _best(self._values.get(metric, {}), metric)

    def difference(self, metric: str, algorithm: str, against: str) -> Difference | None:
        sign = 1 if (metric, algorithm, against) in self._pairs else -1
        pair = self._pairs.get((metric, algorithm, against)) or self._pairs.get((metric, against, algorithm))
        if pair is None:
            return None
        value = sign * pair["difference"]
        if pair["p_holm"] >= 1 - LEVEL:
            verdict = "unclear"
        elif metric.startswith(_NEUTRAL):
            verdict = "higher" if value > 0 else "lower"
        else:
            verdict = "better" if (value < 0) == lower_is_better(metric) else "worse"
        low, high = sorted(sign * end for end in pair["interval"])
        return Difference(against, value, (low, high), pair["p_holm"], verdict)


def main_metrics(protocol: str, k: int) -> list[str]:
    """The headline first."""
    if protocol in RATING_PROTOCOLS:
        # Under loo-rating the ordering metrics are biased, so they do not lead.
        more = [f"ndcg@{k}", "spearman"] if protocol == "kfold" else ["mae_user_normalised"]
        return ["mae", "rmse", "accuracy@3", "accuracy@4", *more, "coverage"]
    return [f"recall@{k}", f"recall_user_normalised@{k}", f"recall_stratified@{k}", f"ndcg@{k}", "coverage"]


def lower_is_better(metric: str) -> bool:
    return metric.partition("[")[0].removesuffix("_user_normalised") in _ERRORS


def is_baseline(algorithm: str) -> bool:
    return algorithm in RATING_BASELINES


def best_baseline(values: Mapping[str, float | None], metric: str) -> str | None:
    """The strongest trivial baseline, whether it was asked for or added."""
    return _best({name: value for name, value in values.items() if is_baseline(name)}, metric)


def figure(value: float | None) -> str:
    """Small shares such as recall need a fourth decimal."""
    if value is None:
        return "–"
    return f"{value:z.4f}" if 0 < abs(value) < 0.1 else f"{value:z.3f}"


def span(interval: Interval | None) -> str:
    if interval is None:
        return ""
    return (" to " if interval[0] < 0 else "–").join(map(figure, interval))


def summary_text(report: Mapping[str, Any]) -> str:
    summary = Summary(report)
    first, *others = summary.main_metrics
    rows = [["algorithm", first, "95% interval", "vs best baseline", *others, "seconds"]]
    for name, result in zip(summary.algorithms, summary.results, strict=True):
        headline = summary.reading(first, name)
        verdict = headline.difference.verdict if headline.difference else "(this)" * headline.is_best_baseline
        rest = [figure(summary.reading(metric, name).value) for metric in others]
        rows.append([name, figure(headline.value), span(headline.interval), verdict, *rest])
        rows[-1].append(f"{result['seconds']:.1f}")
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    settings = report["settings"]
    since = f" from {settings['start']}" if settings["start"] else ""
    return "\n".join(
        [
            f"{report['protocol']}{since}: {report['targets']:,} targets of {report['users']:,} users, "
            f"seed {settings['seed']}, data {report['data']['hash'][:12]}",
            *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows),
            *(f"{entry['algorithm']} cannot run: {entry['reason']}" for entry in report["cannot_run"]),
            *report["notes"],
        ]
    )


def _best(values: Mapping[str, float | None], metric: str) -> str | None:
    sign = 1 if lower_is_better(metric) else -1
    known = {
        name: sign * value for name, value in values.items() if value is not None and math.isfinite(value)
    }
    return min(known, key=known.__getitem__, default=None)
