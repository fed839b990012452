"""A report for the terminal."""

from typing import Any

from evaluation.off_policy.report import counted, percent

LABELS = {"ips": "IPS", "snips": "SNIPS", "dr": "Doubly robust"}


def rate_text(rate: float | None) -> str:
    return "–" if rate is None else f"{rate:.2%}"


def interval_text(interval: list[float] | None) -> str:
    return " to ".join(map(rate_text, interval)) if interval else ""


def basis_text(report: dict[str, Any]) -> str:
    people = f" shown to {counted(report['users'], 'person', 'people')}" if report["users"] else ""
    return (
        f"From {counted(report['rows'], 'item')}{people}, of which {report['clicks']:,} clicked. "
        f"Effective sample size: {report['effective_sample_size']:,.0f}. "
        f"Without support: {percent(report['unsupported_share'])}."
    )


def as_text(report: dict[str, Any]) -> str:
    verdict = report["verdict"]
    label = "Simulated data. " * report.get("simulated", False)
    subject = f"{report['algorithm']}: " if "algorithm" in report else ""
    rows = [(LABELS[name], found) for name, found in report["estimates"].items()]
    table = [
        f"{name:<15}{rate_text(found['value']):>8}  {interval_text(found['interval'])}".rstrip()
        for name, found in [*rows, ("As logged", report["logged"])]
    ]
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
