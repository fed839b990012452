"""A report in words and rows, for the terminal and the dashboard."""

from typing import Any

from evaluation.online.cuped import FEWEST_WITH_HISTORY
from evaluation.online.metrics import METRICS
from evaluation.online.sequential import FEWEST_USERS

_BRACKETS = "In brackets: the difference from the first arm with a value, and its always-valid 95% interval."
_MIXED_LISTS = "The second table is of the mixed lists, and of neither ranker."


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
    robots = report["robots"]
    notes = [
        _MIXED_LISTS if report["interleaving"] else _BRACKETS,
        f"Robots: {robots['by_agent']['users']:,} by agent, {robots['by_rate']['users']:,} by rate. "
        f"Scripts: {robots['scripts']['users']:,}. People left out: {robots['left_out']['users']:,}.",
    ]
    if report["sample_ratio_p"] is not None:
        notes.append(f"Sample ratio: {p_text(report['sample_ratio_p'])}.")
    if report["unmatched_events"]:
        notes.append(f"Events that match no list shown to their person: {report['unmatched_events']:,}.")
    notes += filter(None, [cuped_note(report), households_note(report), *report["notes"]])
    label = "Simulated data. " * report.get("simulated", False)
    warnings = [f"Warning: {warning}" for warning in verdict["warnings"]]
    teams = [*_aligned(ranker_rows(report)), ""] if report["interleaving"] else []
    headline = f"{label}{verdict['headline']}. {verdict['text']}"
    return "\n".join([headline, *warnings, "", *teams, *_aligned(rows), "", *notes])


def ranker_rows(report: dict[str, Any]) -> list[list[str]]:
    """The table of an interleaving test, its headings first."""
    cells = {
        "": "{ranker}",
        "Suggestions shown": "{shown:,}",
        "Opened or added": "{accepted:,}",
        "People or households who took more of its suggestions": "{preferred_by:,}",
        "Filled by a fallback": "{fallback_share:.0%}",
    }
    rankers = report["interleaving"]["rankers"]
    return [[label, *(cell.format_map(one) for one in rankers)] for label, cell in cells.items()]


def cuped_note(report: dict[str, Any]) -> str:
    """What the weeks before the start did for the deciding metric."""
    key = report["metric"]
    if key not in report["users_with_history"] or report["interleaving"]:
        return ""
    known, people = report["users_with_history"][key], sum(arm["assigned"] for arm in report["arms"])
    have = f"{known:,} of {people:,} people have a history from before the start."
    effects = [one for one in report["comparisons"] if one["metric"] == key]
    removed = [one for one in effects if one["variance_removed"] is not None]
    if not removed:
        needs = f"{FEWEST_WITH_HISTORY} with a history, and {FEWEST_USERS} people an arm"
        return f"CUPED is not applied: it needs {needs}. {have}"
    if not any(one["variance_removed"] for one in removed):
        return (
            f"CUPED removed no variance in {METRICS[key].label}: the weeks before foretell too little. {have}"
        )
    shares = ", ".join(
        f"{one['variance_removed']:.0%}" + f" ({one['arm']})" * (len(effects) > 1) for one in removed
    )
    return f"CUPED removed {shares} of the variance in {METRICS[key].label}. {have}"


def households_note(report: dict[str, Any]) -> str:
    households, people, moved = (report["households"][key] for key in ("households", "people", "moved"))
    notes = []
    if households:
        homes = f"{households:,} household{'s' * (households > 1)}"
        notes.append(f"{people:,} people share {homes}. A household counts as one unit.")
    if moved:
        who = f"{moved:,} {'person' if moved == 1 else 'people'}"
        notes.append(f"{who} joined or left a household during the test, and kept their arm and their unit.")
    return " ".join(notes)


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _effect(effect: dict[str, Any] | None) -> str:
    if not effect or effect["difference"] is None:
        return ""
    metric = METRICS[effect["metric"]]
    text = metric.text(effect["difference"], signed=True)
    if effect["interval"]:
        low, high = (metric.text(end, signed=True) for end in effect["interval"])
        text += f"; {low} to {high}; {p_text(effect['p'])}"
    return f" ({text})"
