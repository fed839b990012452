"""A report for the terminal."""

from typing import Any

from evaluation.online.metrics import METRICS


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def as_text(report: dict[str, Any]) -> str:
    arms, verdict = report["arms"], report["verdict"]
    if not arms:
        return "There are no impressions."
    effects = {(effect["arm"], effect["metric"]): effect for effect in report["comparisons"]}
    rows = [["", *(arm["arm"] for arm in arms)]]
    for label, key in (("People", "assigned"), ("Lists", "impressions"), ("Open windows", "open_windows")):
        rows.append([label, *(f"{arm[key]:,}" for arm in arms)])
    for key, metric in METRICS.items():
        if any(arm.get(key) is not None for arm in arms):
            label = f"iCTR({report['window']})" if key == "ictr" else metric.label
            cells = [metric.text(arm[key]) + _effect(effects.get((arm["arm"], key))) for arm in arms]
            rows.append([label, *cells])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    robots = report["robots"]
    notes = [
        "In brackets: the difference from the first arm with a value, and its always-valid 95% interval.",
        f"Robots: {robots['by_agent']['users']:,} by agent, {robots['by_rate']['users']:,} by rate. "
        f"Scripts: {robots['scripts']['users']:,}. People left out: {robots['left_out']['users']:,}.",
    ]
    if report["sample_ratio_p"] is not None:
        notes.append(f"Sample ratio: {p_text(report['sample_ratio_p'])}.")
    if report["unmatched_events"]:
        notes.append(f"Events that match no list shown to their person: {report['unmatched_events']:,}.")
    label = "Simulated data. " * report.get("simulated", False)
    return "\n".join([f"{label}{verdict['headline']}. {verdict['text']}", "", *table, "", *notes])


def _effect(effect: dict[str, Any] | None) -> str:
    if not effect or effect["difference"] is None:
        return ""
    metric = METRICS[effect["metric"]]
    text = metric.text(effect["difference"], signed=True)
    if effect["interval"]:
        low, high = (metric.text(end, signed=True) for end in effect["interval"])
        text += f"; {low} to {high}; {p_text(effect['p'])}"
    return f" ({text})"
