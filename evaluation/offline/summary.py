"""Reading a report in its JSON form: the verdicts, and the short table that a terminal shows."""

from collections.abc import Mapping
from typing import Any

from evaluation.offline.significance import LEVEL

Document = Mapping[str, Any]

_ERRORS = ("mae", "nmae", "mse", "rmse")


def all_results(report: Document) -> list[dict[str, Any]]:
    return [*report["results"], *report["baselines"]]


def headline(report: Document) -> str:
    return "mae" if report["protocol"] in ("loo-rating", "kfold") else f"recall@{report['settings']['k'][0]}"


def main_metrics(report: Document) -> list[str]:
    k = report["settings"]["k"][0]
    if headline(report) == "mae":
        return ["mae", "rmse", "accuracy@3", "accuracy@4", f"ndcg@{k}", "coverage"]
    return [f"recall@{k}", f"recall_user_normalised@{k}", f"recall_stratified@{k}", f"ndcg@{k}", "coverage"]


def lower_is_better(metric: str) -> bool:
    return metric.removesuffix("_user_normalised") in _ERRORS


def best_of(results: list[dict[str, Any]], metric: str) -> dict[str, Any] | None:
    measured = [result for result in results if result["metrics"].get(metric) is not None]
    sign = 1 if lower_is_better(metric) else -1
    return min(measured, key=lambda result: sign * result["metrics"][metric], default=None)


def best_baseline(report: Document, metric: str) -> dict[str, Any] | None:
    """The strongest trivial baseline, whether it was asked for or added."""
    trivial = ("mean", "user_mean", "popular", "random")
    return best_of([result for result in all_results(report) if result["algorithm"] in trivial], metric)


def paired(report: Document, metric: str, algorithm: str, against: str) -> dict[str, Any] | None:
    """`algorithm` less `against`, with a verdict: better, worse or unclear."""
    for pair in report["comparisons"]:
        if pair["metric"] == metric and {pair["algorithm"], pair["against"]} == {algorithm, against}:
            sign = 1 if pair["algorithm"] == algorithm else -1
            difference = sign * pair["difference"]
            better = (difference < 0) == lower_is_better(metric)
            verdict = "unclear" if pair["p_holm"] >= 1 - LEVEL else "better" if better else "worse"
            interval = sorted(sign * end for end in pair["interval"])
            names = {"algorithm": algorithm, "against": against}
            return {**pair, **names, "difference": difference, "interval": interval, "verdict": verdict}
    return None


def figure(value: float | None) -> str:
    """Small shares such as recall need a fourth decimal."""
    if value is None:
        return "–"
    return f"{value:.4f}" if 0 < abs(value) < 0.1 else f"{value:.3f}"


def summary_text(report: Document) -> str:
    first, *others = main_metrics(report)
    baseline = best_baseline(report, first)
    against = baseline["algorithm"] if baseline else ""
    rows = [["algorithm", first, "95% interval", f"against {against or '–'}", *others, "seconds"]]
    for result in all_results(report):
        metrics, pair = result["metrics"], paired(report, first, result["algorithm"], against)
        rows.append(
            [
                result["algorithm"],
                figure(metrics.get(first)),
                "–".join(map(figure, result["intervals"].get(first) or [None])),
                pair["verdict"] if pair else "",
                *(figure(metrics.get(name)) for name in others),
                f"{result['seconds']:.1f}",
            ]
        )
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
