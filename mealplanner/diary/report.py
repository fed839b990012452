"""The record for a dietitian: averages, then the nutrients, foods and notes of each seven days."""

import datetime as dt
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from mealplanner.accounts.models import User
from mealplanner.diary import wording
from mealplanner.diary.figures import weight_figure
from mealplanner.diary.intake import Intake, Series
from mealplanner.diary.notes import notes_between
from mealplanner.diary.overview import GROUPS, overview
from mealplanner.diary.summary import Summary
from mealplanner.diets.compliance import TOLERANCE
from mealplanner.foods.nutrition import Nutrition
from mealplanner.measures import ALLERGEN_LABELS, MEASURE_BY_KEY, NUTRIENTS
from mealplanner.panel.views.items import amount_of
from mealplanner.plans.days import Day
from mealplanner.plans.models import Entry
from mealplanner.web.spans import Span
from mealplanner.web.templatetags.ui import display_unit

_ALWAYS_BY_FOOD = ("energy_kcal", "carbohydrate_g", "protein_g", "fat_g")
_MOST_BY_FOOD = 8  # as many columns as an upright page holds
_SHEET_DAYS = 7


def report(summary: Summary, user: User) -> dict[str, Any]:
    """The context of `diary/sheet.html`."""
    notes = notes_between(user, summary.first, summary.last)
    weights = {each.day: wording.body_weight(each.kilograms, user) for each in summary.weigh_ins}
    columns = _columns(summary)
    recorded = {date for date, outcome in summary.outcomes.items() if outcome != "not_logged"}.union(
        notes, weights
    )
    sheets = []
    for start in range(0, len(summary.days), _SHEET_DAYS):
        days = summary.days[start : start + _SHEET_DAYS]
        if listed := [_day(summary, day, columns, weights, notes) for day in days if day.date in recorded]:
            span = Span(days[0].date, days[-1].date)
            heads = [{"date": day.date, "outcome": summary.outcomes[day.date]} for day in days]
            sheets.append(
                {
                    "span": span,
                    "heads": heads,
                    "rows": list(_nutrient_rows(summary, span, user)),
                    "days": listed,
                }
            )
    return {
        "summary": summary,
        "person": user,
        "name": user.get_full_name() or user.username,
        "made_on": user.today(),
        "excludes": [
            label.lower() for name, label in ALLERGEN_LABELS.items() if name in summary.days[-1].diet.exclude
        ],
        "overview": overview(summary, user) if summary.daily["energy_kcal"].logged else None,
        "weight": weight_figure(summary, user) if summary.weigh_ins else None,
        "weekly": [
            _weekly(series, user)
            for series in summary.series
            if series.target.per == "week" and series.logged
        ],
        "columns": [(MEASURE_BY_KEY[measure].label, display_unit(measure, user)[1]) for measure in columns],
        "sheets": sheets,
        "not_logged": list(_not_logged(summary.outcomes)),
    }


def _columns(summary: Summary) -> list[str]:
    """What each food is shown with: the usual four, and the nutrients that have rules."""
    ruled = (series.target.measure for series in summary.series if series.target.measure in NUTRIENTS)
    return list(dict.fromkeys([*_ALWAYS_BY_FOOD, *ruled]))[:_MOST_BY_FOOD]


def _nutrient_rows(summary: Summary, span: Span, user: User) -> Iterator[dict[str, Any]]:
    """A row for each nutrient and each target that it had. A food group has one only with a rule."""
    every = (
        series for group in GROUPS.values() for measure in group for series in summary.series_of(measure)
    )
    for series in every:
        target = series.target
        intakes = [each for each in series.intakes if span.first <= each.day <= span.last]
        logged = {each.bounds: each for each in intakes if summary.outcomes.get(each.day) != "not_logged"}
        for bounds, sample in logged.items() if target.per != "week" else ():
            if sample.has_target or (target.per == "day" and target.measure in NUTRIENTS):
                yield {
                    "label": wording.name_of(target),
                    "unit": display_unit(target.measure, user)[1],
                    "range": wording.describe_range(sample, target.measure, user)
                    if sample.has_target
                    else "",
                    "is_reference": sample.is_reference,
                    "cells": [_cell(each, target.measure, user, bounds) for each in intakes],
                }


def _cell(intake: Intake, measure: str, user: User, bounds: object) -> tuple[str, str]:
    if intake.state == "not_logged":
        return "–", ""
    if intake.bounds != bounds:
        return "", ""
    text = wording.amount_in_cell(intake.amount, measure, user)
    if intake.max is not None and intake.amount.least > intake.max + TOLERANCE:
        return text, "over"  # even where the day is only partly logged
    is_open = intake.state == "unknown" and intake.has_target and text != "?"
    return text, "open" if is_open else intake.state


def _weekly(series: Series, user: User) -> dict[str, Any]:
    measure = series.target.measure
    rows = [
        (
            each.day,
            wording.describe_eaten(each, measure, user),
            wording.describe_range(each, measure, user),
            wording.STATE_WORDS[each.state],
        )
        for each in series.logged
    ]
    return {"label": series.target.label, "rows": rows}


def _day(
    summary: Summary,
    day: Day,
    columns: list[str],
    weights: Mapping[dt.date, str],
    notes: Mapping[dt.date, str],
) -> dict[str, Any]:
    def cells(nutrition: Nutrition) -> list[str]:
        return [
            wording.amount_in_cell(nutrition.shown_range(measure), measure, day.user) for measure in columns
        ]

    foods = [
        {
            "meal": entry.meal,
            "title": entry.title,
            "amount": amount_of(entry.servings, entry.grams, day.user),
            "cells": cells(entry.nutrition),
        }
        for entry in day.entries
        if entry.status == Entry.Status.EATEN
    ]
    totals = {measure: summary.daily[measure].intakes[(day.date - summary.first).days] for measure in columns}
    return {
        "date": day.date,
        "words": wording.OUTCOME_LOOKS[summary.outcomes[day.date]][0],
        "weight": weights.get(day.date),
        "note": notes.get(day.date),
        "foods": foods,
        "totals": [_cell(intake, measure, day.user, intake.bounds) for measure, intake in totals.items()],
        "unmarked": [entry.title for entry in day.entries if entry.status == Entry.Status.PLANNED],
    }


def _not_logged(outcomes: Mapping[dt.date, str]) -> Iterator[Span]:
    for outcome, run in groupby(outcomes, outcomes.get):
        if outcome == "not_logged":
            days = list(run)
            yield Span(days[0], days[-1])
