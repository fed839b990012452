"""A report as a table for a paper, in Markdown or LaTeX."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evaluation.offline.errors import EvaluationError
from evaluation.offline.names import in_order, metric_label
from evaluation.offline.significance import LEVEL
from evaluation.offline.summary import Difference, Summary, figure, seeds_text

STYLES = ("markdown", "latex")
_ARROWS = {"higher": " ↑", "lower": " ↓", "neither": ""}
_LATEX = (
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    # A row that starts with [ or * would be read as an argument of the line break before it.
    | {"[": "{[}", "]": "{]}", "*": "{*}", '"': "''", "`": "{`}"}
    | {
        "<": "$<$",
        ">": "$>$",
        "|": "$|$",
        "–": "--",
        "†": r"\dag{}",
        "↑": r"$\uparrow$",
        "↓": r"$\downarrow$",
    }
    | {"β": r"$\beta$", "γ": r"$\gamma$", "ρ": r"$\rho$", "ζ": r"$\zeta$", "ß": r"\ss{}"}
)
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


@dataclass(frozen=True)
class _Cell:
    value: str
    interval: str
    marks: str
    best: bool


def table_text(report: Mapping[str, Any], style: str, metrics: Sequence[str] | None = None) -> str:
    """`report` is `Report.to_dict()`. Marks on other than the main metrics need its `every_metric`."""
    if style not in STYLES:
        raise EvaluationError(f"A table is in {' or '.join(STYLES)}, not {style!r}.")
    summary = Summary(report)
    asked = [metrics] if isinstance(metrics, str) else metrics
    columns = list(dict.fromkeys(asked or filter(summary.leader, summary.main_metrics)))
    if unknown := [metric for metric in columns if metric not in summary.metrics]:
        known = ", ".join(in_order(summary.metrics))
        raise EvaluationError(f"This run has no metric {unknown[0]!r}. Choose from {known}.")
    header = [summary.label(metric) + _ARROWS[summary.better(metric)] for metric in columns]
    rows = {name: [_cell(summary, metric, name) for metric in columns] for name in summary.algorithms}
    return (_latex if style == "latex" else _markdown)(header, rows, _caption(summary, columns))


def _cell(summary: Summary, metric: str, algorithm: str) -> _Cell:
    reading, leader = summary.reading(metric, algorithm), summary.leader(metric)
    directed = summary.better(metric) != "neither"
    gap = reading.difference
    marks = "*" if gap and gap.verdict in ("better", "higher", "lower") else ""
    gaps = _gaps(summary, metric, algorithm)
    if gaps and all(one and one.verdict == "better" for one in gaps):
        marks += "†"
    interval = f"[{', '.join(map(figure, reading.interval))}]" if reading.interval else ""
    best = directed and leader is not None and reading.value == summary.reading(metric, leader).value
    return _Cell(figure(reading.value), interval, marks, best)


def _gaps(summary: Summary, metric: str, algorithm: str) -> list[Difference | None]:
    """Against every other row that has a value."""
    others = [name for name in summary.algorithms if summary.reading(metric, name).value is not None]
    return [summary.difference(metric, algorithm, other) for other in others if other != algorithm]


def _caption(summary: Summary, columns: Sequence[str]) -> str:
    report, settings = summary.report, summary.report["settings"]
    conditions = [
        f" from {settings['start']}" if settings["start"] else "",
        f" until {settings['until']}" if settings["until"] else "",
        f", on recipes with {settings['established']} earlier ratings" if settings.get("established") else "",
        ", lists as served" if settings.get("as_served") else "",
        ", under a diet" if settings.get("diet") else "",
    ]
    untested = [metric for metric in columns if None in _gaps(summary, metric, summary.leader(metric) or "")]
    headline = metric_label(summary.main_metrics[0])
    has_arrows = all(summary.better(metric) != "neither" for metric in columns)
    undirected = "" if has_arrows else " (with no arrow, different from the highest baseline's)"
    sentences = [
        f"Protocol {report['protocol']}{''.join(conditions)}: {report['targets']:,} targets of "
        f"{report['users']:,} users, {seeds_text(report)}, data {report['data']['hash'][:12]}.",
        "The counts are the first seed's, and the values pool all seeds." if report.get("seeds") else "",
        "The data is simulated." if report["data"]["simulated"] else "",
        "Parameters were chosen on a validation part." if report.get("tuning") else "",
        f"Brackets hold {LEVEL:.0%} intervals from {settings['resamples']:,} bootstrap resamples of users.",
        "Arrows point to the better values, and the best is in bold.",
        f"* marks a value better than the best trivial baseline's{undirected}, and † one better than every "
        "other row's, in two-sided tests paired by user at "
        f"p < {1 - LEVEL:.2f}, Holm-corrected for all pairs of rows within the column.",
        *(f"Not every pair was tested on {summary.label(metric)}." for metric in untested),
        "nDCG and MRR count a missing prediction as a miss." if {*columns} & {*summary.outdated} else "",
        f"Pooled and per-user results disagree on {headline}." if summary.disagreements() else "",
        *(f"{entry['algorithm']} could not run." for entry in report["cannot_run"]),
    ]
    return " ".join(filter(None, sentences))


def _markdown(header: Sequence[str], rows: Mapping[str, Sequence[_Cell]], caption: str) -> str:
    def cell(one: _Cell) -> str:
        value = f"**{one.value}**" if one.best else one.value
        return f"{value}{_markdown_text(one.marks)} {one.interval}".strip()

    lines = [
        ["Algorithm", *map(_markdown_text, header)],
        ["---", *["---:"] * len(header)],
        *([_markdown_text(name), *map(cell, cells)] for name, cells in rows.items()),
    ]
    return "\n".join([*(f"| {' | '.join(line)} |" for line in lines), "", _markdown_text(caption)])


def _markdown_text(text: str) -> str:
    # An underscore inside a word, and a < before a space, mean nothing in Markdown.
    return re.sub(r"[\\`*\[\]|&~$]|<(?! )|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def _latex(header: Sequence[str], rows: Mapping[str, Sequence[_Cell]], caption: str) -> str:
    """It needs no package. Intervals get a line of their own, so that the table fits a page."""

    def value(one: _Cell) -> str:
        number = one.value.replace("-", "$-$").replace("–", "--")
        marks = one.marks.replace("†", r"\dagger")
        return (rf"\textbf{{{number}}}" if one.best else number) + (f"$^{{{marks}}}$" if marks else "")

    def interval(one: _Cell) -> str:
        return rf"{{\scriptsize {one.interval.replace('-', '$-$')}}}" if one.interval else ""

    def line(*cells: str) -> str:
        return f"    {' & '.join(cells)} \\\\"

    def heading(label: str) -> str:
        parts = r" \\ ".join(
            _latex_text(part) for part in re.split(r", |(?<=^Stratified) |(?<=^Off-diet) ", label)
        )
        return rf"\shortstack{{{parts}}}"

    body = [
        text
        for name, cells in rows.items()
        for text in (line(_latex_text(name), *map(value, cells)), line("", *map(interval, cells)))
    ]
    return "\n".join(
        [
            r"\begin{table}",
            r"  \centering\footnotesize\setlength{\tabcolsep}{3pt}",
            rf"  \caption{{{_latex_text(caption)}}}",
            # A table that is wider than the text stays centred.
            r"  \makebox[\linewidth]{%",
            rf"  \begin{{tabular}}{{l{'c' * len(header)}}}",
            r"    \hline",
            line("Algorithm", *map(heading, header)),
            r"    \hline",
            *body,
            r"    \hline",
            r"  \end{tabular}}",
            r"\end{table}",
        ]
    )


def _latex_text(text: str) -> str:
    """In ASCII, since pdfLaTeX stops at a character that it does not know."""
    return "".join(map(_latex_character, unicodedata.normalize("NFC", " ".join(text.split()))))


def _latex_character(character: str) -> str:
    if character in _LATEX:
        return _LATEX[character]
    if " " <= character <= "~":
        return character
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"(U+{ord(character):04X})"
