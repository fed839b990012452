"""Every measure's average beside its target: the table of the summary and of the record."""

import math
from dataclasses import dataclass
from typing import Any

from mealplanner.accounts.models import User
from mealplanner.diary import wording
from mealplanner.diary.intake import Series, Target, standing
from mealplanner.diary.summary import Summary
from mealplanner.diets.compliance import TOLERANCE
from mealplanner.diets.reference_intakes import SOURCE, SOURCE_URL
from mealplanner.measures import COOKING_LOSSES, MEASURES, MICRONUTRIENTS, NUTRIENTS
from mealplanner.panel.ruled_amounts import describe_amount
from mealplanner.web.spans import Span
from mealplanner.web.templatetags.ui import format_amount

GROUPS = {
    "Energy and main nutrients": [each for each in NUTRIENTS if each not in MICRONUTRIENTS],
    "Minerals, vitamins and cholesterol": list(MICRONUTRIENTS),
    "Food groups": [each for each in MEASURES if each not in NUTRIENTS],
}
_COUNTED = {"under": "below", "within": "in range", "over": "above"}
_KCAL_PER_GRAM = {"protein_g": 4, "fat_g": 9, "carbohydrate_g": 4}


@dataclass(frozen=True)
class Row:
    """A stretch of days with one target."""

    target: Target
    label: str
    dates: str  # only where the target changed
    average: str
    at_most: str  # where the average is "at least", and has a high end
    averaged: str  # over how long
    range: str
    is_reference: bool
    state: str  # of the average
    verdict: str
    counts: str  # of the days below, in and above the range
    has_gap: bool


def overview(summary: Summary, user: User) -> dict[str, Any]:
    """The context of `diary/overview.html`."""
    groups = {
        title: [row for measure in measures for row in _rows(summary, measure, user)]
        for title, measures in GROUPS.items()
    }
    has_references = any(row.is_reference for rows in groups.values() for row in rows)
    return {
        "groups": groups,
        "energy_shares": _energy_shares(summary),
        "reference": summary.reference if has_references else None,
        "source": {"name": SOURCE, "url": SOURCE_URL},
        "cooking_losses": COOKING_LOSSES,
    }


def gap_words(summary: Summary, measure: str, user: User) -> list[str]:
    return [
        f"{row.target.label}: {row.average} on average over {row.averaged}, with a target of {row.range}."
        for row in _rows(summary, measure, user)
        if row.has_gap and row.averaged
    ]


def _rows(summary: Summary, measure: str, user: User) -> list[Row]:
    rows = []
    for series in summary.series_of(measure):
        for stretch in series.stretches:
            last = stretch.intakes[-1]
            dates = str(Span(stretch.intakes[0].day, last.day)) if len(series.stretches) > 1 else ""
            is_latest = stretch is series.stretches[-1]
            state = standing(series.target, stretch.mean, last.min, last.max)
            average = describe_amount(stretch.mean, measure, user)
            is_range = average.startswith("at least") and stretch.mean.most < math.inf
            rows.append(
                Row(
                    series.target,
                    wording.name_of(series.target),
                    f"weeks of {dates}" if dates and series.target.per == "week" else dates,
                    average,
                    format_amount(stretch.mean.most, measure, user) if is_range else "",
                    wording.count_spans(len(stretch.averaged), series.target) if stretch.averaged else "",
                    wording.describe_range(last, measure, user) if last.has_target else "",
                    last.is_reference,
                    state,
                    _verdict(stretch, state),
                    ", ".join(
                        f"{n}\u00a0{words}" for each, words in _COUNTED.items() if (n := stretch.count(each))
                    ),
                    is_latest and series.target in summary.minimums and _falls_short(stretch),
                )
            )
    return rows


def _verdict(stretch: Series, state: str) -> str:
    low, high, amount = stretch.intakes[-1].min, stretch.intakes[-1].max, stretch.mean.least
    if (low, high) == (None, None):
        return ""
    # A broken bound must never read as 100%.
    if state == "under" and low:
        return f"Below ({min(amount / low, 0.99):.0%} of it)"
    if state == "over":
        return f"Above ({max(amount / high, 1.01):.0%} of it)" if high else "Above"
    return "In range" if state == "within" else "Cannot tell"


def _falls_short(stretch: Series) -> bool:
    """On average, or on most days. Before there is an average, by what is logged so far."""
    low = (stretch.intakes[-1].min or 0) - TOLERANCE
    if stretch.averaged:
        return stretch.mean.least < low or stretch.count("under") > stretch.judged / 2
    return any(intake.at_least is not None and intake.at_least < low for intake in stretch.intakes)


def _energy_shares(summary: Summary) -> dict[str, float]:
    """Over the days on which all three are known."""
    totals = ([each.total for each in summary.daily[measure].intakes] for measure in _KCAL_PER_GRAM)
    days = [day for day in zip(*totals, strict=True) if None not in day]
    kcal = {
        measure: per_gram * sum(day[place] for day in days)
        for place, (measure, per_gram) in enumerate(_KCAL_PER_GRAM.items())
    }
    return (
        {measure: part / sum(kcal.values()) for measure, part in kcal.items()} if any(kcal.values()) else {}
    )
