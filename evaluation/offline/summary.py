"""Reading a report in its JSON form: values with their verdicts, and the table that a terminal shows."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from evaluation.offline import names
from evaluation.offline.models import RATING_BASELINES
from evaluation.offline.settings import RATING_PROTOCOLS
from evaluation.offline.significance import LEVEL, Interval

OUTDATED = (
    "In this run, made by an earlier version, nDCG and MRR fall with every missing prediction, so they "
    "mostly measure coverage. Repeat it to judge ordering."
)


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


@dataclass(frozen=True)
class Verdict:
    """An algorithm against the best trivial baseline on the headline, pooled and as the mean over users."""

    algorithm: str
    pooled: Difference | None
    per_user: Difference | None
    disagree: bool


class Summary:
    """Look-ups in `Report.to_dict()`. A metric is a key of `metrics`, or the `name` of a cell."""

    def __init__(self, report: Mapping[str, Any]) -> None:
        self.report = report
        self.results: list[dict[str, Any]] = [*report["results"], *report["baselines"]]
        self.algorithms = [result["algorithm"] for result in self.results]
        self.k: int = report["settings"]["k"][0]
        self.own: dict[str, str] = report.get("own_metrics", {})
        self.pooled, self.per_user = pooled_and_per_user(report["protocol"], self.k)
        self._values: dict[str, dict[str, float | None]] = {}
        self._intervals: dict[tuple[str, str], Any] = {}
        for result in self.results:
            found = [(name, value, result["intervals"][name]) for name, value in result["metrics"].items()]
            cells = [*result["by_profile_size"], *result["recall_by_k_and_beta"]]
            for name, value, interval in found + [(c["name"], c["value"], c["interval"]) for c in cells]:
                self._values.setdefault(name, {})[result["algorithm"]] = value
                self._intervals[name, result["algorithm"]] = interval and tuple(interval)
        self._pairs = {(p["metric"], p["algorithm"], p["against"]): p for p in report["comparisons"]}
        self.main_metrics = main_metrics(report["protocol"], self.k, self._values, self.own)

    @property
    def metrics(self) -> list[str]:
        return list(self._values)

    @property
    def outdated(self) -> list[str]:
        """The metrics that an earlier version stored under another definition."""
        earlier = self.report["protocol"] in RATING_PROTOCOLS and "auc" not in self._values
        return [metric for metric in self._values if earlier and names.family(metric) in ("ndcg", "mrr")]

    @property
    def notes(self) -> list[str]:
        return [*self.report["notes"], *[OUTDATED] * bool(self.outdated)]

    def reading(self, metric: str, algorithm: str) -> Reading:
        values = self._values.get(metric, {})
        baseline = best_baseline(values, metric, self.own)
        difference = self.difference(metric, algorithm, baseline) if baseline else None
        interval = self._intervals.get((metric, algorithm))
        return Reading(values.get(algorithm), interval, difference, algorithm == baseline)

    def leader(self, metric: str) -> str | None:
        return leader(self._values.get(metric, {}), metric, self.own)

    def better(self, metric: str) -> str:
        """Which values are better: higher, lower or neither."""
        return _better(metric, self.own)

    def label(self, metric: str) -> str:
        """Its name in words, which says how it is averaged wherever the run has it both ways."""
        label, (head, at, k) = names.metric_label(metric), metric.partition("@")
        if f"{head}_pooled{at}{k}" in self._values:
            return f"{label}, per user"
        return f"{label}, pooled" if f"{head}_user_normalised{at}{k}" in self._values else label

    def verdict(self, algorithm: str) -> Verdict:
        pooled, per_user = (self.reading(name, algorithm).difference for name in (self.pooled, self.per_user))
        return Verdict(algorithm, pooled, per_user, _disagree(pooled, per_user))

    def disagreements(self) -> list[str]:
        """Where pooling and the mean over users lead to different conclusions, in sentences.

        Each algorithm is held against the best baseline, and the leaders against every algorithm.
        """
        views, found = (self.pooled, self.per_user), []
        first, second = map(self.leader, views)
        if first and second and first != second:
            found.append(f"{first} leads on {self.label(views[0])}, but {second} leads per user.")
        baselines = [best_baseline(self._values.get(metric, {}), metric) for metric in views]
        asked = [result["algorithm"] for result in self.report["results"]]
        pairs = [(ahead, name) for ahead in (first, second) for name in asked]
        pairs += [(name, baseline) for name in asked for baseline in baselines]
        seen = set()
        for one, other in pairs:
            if one and other and frozenset((one, other)) not in seen:
                seen.add(frozenset((one, other)))
                pooled, per_user = (self.difference(metric, one, other) for metric in views)
                if pooled and per_user and _disagree(pooled, per_user):
                    both = f"{_in_words(pooled)} pooled, but {_in_words(per_user)} per user"
                    found.append(f"{one} against {other}: {both}.")
        return found

    def difference(self, metric: str, algorithm: str, against: str) -> Difference | None:
        sign = 1 if (metric, algorithm, against) in self._pairs else -1
        pair = self._pairs.get((metric, algorithm, against)) or self._pairs.get((metric, against, algorithm))
        if pair is None:
            return None
        value = sign * pair["difference"]
        if pair["p_holm"] >= 1 - LEVEL:
            verdict = "unclear"
        elif self.better(metric) == "neither":
            verdict = "higher" if value > 0 else "lower"
        else:
            verdict = "better" if (value < 0) == (self.better(metric) == "lower") else "worse"
        low, high = sorted(sign * end for end in pair["interval"])
        return Difference(against, value, (low, high), pair["p_holm"], verdict)


def main_metrics(
    protocol: str, k: int, measured: Collection[str] | None = None, own: Collection[str] = ()
) -> list[str]:
    """The headline first. Given the metrics that were `measured`, it adds the diet's and the own ones."""
    if protocol in RATING_PROTOCOLS:
        # Under loo-rating the ordering metrics are biased, so they do not lead.
        more = ["auc", f"ndcg@{k}", "spearman"] if protocol == "kfold" else []
        main = ["mae", "mae_user_normalised", "rmse", "accuracy@3", "accuracy@4", *more]
    elif protocol == "alone":
        main = ["auc", "auc_pooled", f"recall@{k}", f"ndcg@{k}"]
    else:
        main = [f"recall@{k}", f"recall_user_normalised@{k}", f"recall_stratified@{k}", f"ndcg@{k}"]
        main += ["mae", "rmse", "auc"] if protocol == "split" else []
    main.append("coverage")
    if measured is None:
        return main
    asked_for = [f"{name}@{k}" for name in ("diet_breaks", "diet_breaks_serving", *own)]
    return [main[0], *(name for name in (*main[1:], *asked_for) if name in measured)]


def pooled_and_per_user(protocol: str, k: int) -> tuple[str, str]:
    """The headline with every target weighted equally, and with every user weighted equally."""
    if protocol in RATING_PROTOCOLS:
        return "mae", "mae_user_normalised"
    return ("auc_pooled", "auc") if protocol == "alone" else (f"recall@{k}", f"recall_user_normalised@{k}")


def lower_is_better(metric: str) -> bool:
    return names.better(metric) == "lower"


def is_baseline(algorithm: str) -> bool:
    return algorithm in RATING_BASELINES


def best_baseline(
    values: Mapping[str, float | None], metric: str, own: Mapping[str, str] | None = None
) -> str | None:
    """The strongest trivial baseline, whether it was asked for or added."""
    return leader({name: value for name, value in values.items() if is_baseline(name)}, metric, own)


def leader(
    values: Mapping[str, float | None], metric: str, own: Mapping[str, str] | None = None
) -> str | None:
    sign = 1 if _better(metric, own) == "lower" else -1
    known = {
        name: sign * value for name, value in values.items() if value is not None and math.isfinite(value)
    }
    return min(known, key=known.__getitem__, default=None)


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
    seeded = ["sd over seeds"] if any("by_seed" in result for result in summary.results) else []
    rows = [["algorithm", first, "95% interval", *seeded, "vs best baseline", *others, "seconds"]]
    for name, result in zip(summary.algorithms, summary.results, strict=True):
        headline = summary.reading(first, name)
        spread = [figure(result.get("by_seed", {}).get(first, {}).get("sd")) for _ in seeded]
        rest = [figure(summary.reading(metric, name).value) for metric in others]
        rows.append([name, figure(headline.value), span(headline.interval), *spread])
        rows[-1] += [_verdict_text(summary, name), *rest, f"{result['seconds']:.1f}"]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    settings, disagreements = report["settings"], summary.disagreements()
    since = f" from {settings['start']}" if settings["start"] else ""
    return "\n".join(
        [
            f"{report['protocol']}{since}: {report['targets']:,} targets of {report['users']:,} users, "
            f"{seeds_text(report)}, data {report['data']['hash'][:12]}",
            *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows),
            *["Pooled and per-user results disagree:"] * bool(disagreements),
            *(f"  {sentence}" for sentence in disagreements),
            *tuning_lines(report),
            *(f"{entry['algorithm']} cannot run: {entry['reason']}" for entry in report["cannot_run"]),
            *summary.notes,
        ]
    )


def _verdict_text(summary: Summary, algorithm: str) -> str:
    views = {
        "pooled": summary.reading(summary.pooled, algorithm),
        "per user": summary.reading(summary.per_user, algorithm),
    }
    if all(reading.is_best_baseline for reading in views.values()):
        return "(this)"
    return ", ".join(
        f"{reading.difference.verdict if reading.difference else '(this)'} {view}"
        for view, reading in views.items()
        if reading.difference or reading.is_best_baseline
    )


def tuning_lines(report: Mapping[str, Any]) -> list[str]:
    return [
        f"Tuned on a validation part of {entry['targets']:,} targets: {entry['chosen']} was chosen by "
        f"{entry['metric']} among "
        + ", ".join(f"{one['algorithm']} ({figure(one['value'])})" for one in entry["candidates"])
        + "."
        for entry in report.get("tuning", ())
    ]


def seeds_text(report: Mapping[str, Any]) -> str:
    seeds = report.get("seeds") or [report["settings"]["seed"]]
    return f"seed{'s' * (len(seeds) > 1)} {', '.join(map(str, seeds))}"


def _disagree(pooled: Difference | None, per_user: Difference | None) -> bool:
    return bool(pooled and per_user and pooled.verdict != per_user.verdict)


def _in_words(difference: Difference) -> str:
    verdict = "no clear difference" if difference.verdict == "unclear" else difference.verdict
    return f"{verdict} ({'+' * (difference.value > 0)}{figure(difference.value)})"


def _better(metric: str, own: Mapping[str, str] | None) -> str:
    return (own or {}).get(names.family(metric)) or names.better(metric)
