"""The diary as tables for a spreadsheet. An unknown amount is an empty cell, and energy is in kcal."""

import datetime as dt
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from mealplanner.accounts.models import User
from mealplanner.diary.intake import UNKNOWN, Intake, Target, standing
from mealplanner.diary.models import DayNote, Weight
from mealplanner.diary.notes import notes_between
from mealplanner.diary.summary import Summary, summarise
from mealplanner.diets.wording import band
from mealplanner.foods.nutrition import Range
from mealplanner.measures import MEASURES, NUTRIENTS
from mealplanner.plans.models import Entry, EntryQuerySet
from mealplanner.recipes.courses import MEALS
from mealplanner.tabular.writer import csv_lines

Table = tuple[Sequence[str], Iterable[Sequence[object]]]

_MEASURES = (*NUTRIENTS, *(measure for measure in MEASURES if measure not in NUTRIENTS))


def foods_table(user: User, first: dt.date, last: dt.date) -> Table:
    eaten = _eaten(user).filter(day__range=(first, last))
    in_order = sorted(eaten, key=lambda entry: (entry.day, MEALS.index(entry.meal), entry.pk))
    return ("date", "meal", "title", "amount", "unit", *_MEASURES, "ranges"), map(_food_row, in_order)


def days_table(user: User, first: dt.date, last: dt.date) -> Table:
    header = ("date", "outcome", "weight_kg", "note", *_MEASURES, "ranges", "targets", "below", "above")
    return header, (row for summary in recorded_years(user, first, last) for row in _day_rows(summary, user))


TABLES: dict[str, Callable[[User, dt.date, dt.date], Table]] = {"foods": foods_table, "days": days_table}


def as_csv(table: Table, *, bom: bool) -> str:
    return "\ufeff" * bom + "".join(csv_lines(*table))


def recorded_years(user: User, first: dt.date, last: dt.date) -> Iterator[Summary]:
    """One for each calendar year with a food, weight or note: from its first such day to its last."""
    sources = _eaten(user), Weight.objects.filter(user=user), DayNote.objects.filter(user=user)
    span = first, min(last, user.today())
    days = {day for rows in sources for day in rows.filter(day__range=span).values_list("day", flat=True)}
    for _, of_year in groupby(sorted(days), lambda day: day.year):
        year = list(of_year)
        yield summarise(user, year[0], year[-1])


def _eaten(user: User) -> EntryQuerySet:
    return Entry.objects.of(user.pk).filter(status=Entry.Status.EATEN)


def _food_row(entry: Entry) -> list[object]:
    nutrition = entry.nutrition
    amount, unit = (
        (entry.servings, "servings") if entry.grams is None else (entry.servings * entry.grams, "g")
    )
    amounts = {measure: nutrition.shown_range(measure) for measure in _MEASURES}
    return [entry.day, entry.meal, entry.title, _figure(amount), unit, *_cells(amounts)]


def _day_rows(summary: Summary, user: User) -> Iterator[list[object]]:
    notes = notes_between(user, summary.first, summary.last)
    weights = {each.day: _figure(each.kilograms) for each in summary.weigh_ins}
    every = [
        each for measure in _MEASURES for each in summary.series_of(measure) if each.target.per != "week"
    ]
    for place, (day, outcome) in enumerate(summary.outcomes.items()):
        if outcome == "not_logged" and day not in notes and day not in weights:
            continue
        intakes = {series.target: series.intakes[place] for series in every}
        cells = _cells({measure: intakes[Target(measure)].amount for measure in _MEASURES})
        yield [day, outcome, weights.get(day), notes.get(day), *cells, *_standings(intakes)]


def _standings(intakes: Mapping[Target, Intake]) -> list[str]:
    named = {
        target.measure + (f" at {target.meal}" if target.meal else ""): each
        for target, each in intakes.items()
    }
    targets = [
        f"{name} {band(each.min, each.max, _figure)}{' (reference)' * each.is_reference}"
        for name, each in named.items()
        if each.has_target
    ]
    # What is logged of a partly logged day can already be over a maximum.
    states = [standing(target, each.amount, each.min, each.max) for target, each in intakes.items()]
    outside = (
        [name for name, state in zip(named, states, strict=True) if state == side]
        for side in ("under", "over")
    )
    return [", ".join(parts) for parts in (targets, *outside)]


def _cells(amounts: Mapping[str, Range]) -> list[str]:
    """A number or nothing for each measure, so that a column sums; then what is not exact, in words."""
    figures = ["" if most == math.inf else _figure(least) for least, most in amounts.values()]
    ranges = [
        f"{measure} at least {_figure(least)}" + ("" if most == math.inf else f" and at most {_figure(most)}")
        for measure, (least, most) in amounts.items()
        if (least, most) != UNKNOWN and _figure(least) != _figure(most)
    ]
    return [*figures, ", ".join(ranges)]


def _figure(amount: float) -> str:
    return f"{round(amount, 3):.12g}"
