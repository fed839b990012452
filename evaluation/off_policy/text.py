"""A report in words, for the terminal and the pages."""

from typing import Any

from evaluation.off_policy.report import counted, percent

_LABELS = {"ips": "IPS", "snips": "SNIPS", "dr": "Doubly robust"}


def figures(report: dict[str, Any]) -> list[tuple[str, str, str]]:
    """A label, an item CTR and its interval: for each estimate, then for the log itself."""
    rows = [
        *((_LABELS[name], report["estimates"][name]) for name in _LABELS),
        ("As logged", report["logged"]),
    ]
    return [
        (label, _rate(found["value"]), " to ".join(map(_rate, found["interval"] or ())))
        for label, found in rows
    ]


def _rate(rate: float | None) -> str:
    return "–" if rate is None else f"{rate:.2%}"


def basis_text(report: dict[str, Any]) -> str:
    people = f" shown to {counted(report['users'], 'person', 'people')}" if report["users"] else ""
    return (
        f"From {counted(report['rows'], 'item')}{people}, with {counted(report['clicks'], 'click')}. "
        f"Effective sample size: {report['effective_sample_size']:,.0f}. "
        f"Without support: {percent(report['unsupported_share'])}."
    )


def as_text(report: dict[str, Any]) -> str:
    verdict = report["verdict"]
    label = "Simulated data. " * report.get("simulated", False)
    subject = f"{report['algorithm']}: " if "algorithm" in report else ""
    table = [f"{name:<15}{value:>8}  {interval}".rstrip() for name, value, interval in figures(report)]
    return "\n".join(
        [
            f"{label}{subject}{verdict['headline']}. {verdict['text']}",
            "",
            f"{'':<15}Item CTR  95% interval",
            *table,
            "",
            basis_text(report),
            *(f"Warning: {warning}" for warning in report["warnings"]),
        ]
    )
