"""Ratings and recipes from files or data frames."""

import csv
import io
import json
import os
from collections.abc import Collection, Mapping
from typing import Any

from evaluation.offline.bad_rows import SHOWN_BAD_ROWS, BadRows
from evaluation.offline.data import Data, build
from evaluation.offline.errors import EvaluationError
from evaluation.offline.recipe_book import RecipeBook, read_recipes
from mealplanner.tabular import (
    DateOrder,
    Source,
    TableError,
    read_ratings,
)

__all__ = ["SHOWN_BAD_ROWS", "load"]


def load(
    ratings: Any,
    recipes: Any = None,
    *,
    resolve_foods: bool = False,
    skip_bad_rows: bool = False,
    date_order: DateOrder | None = None,
) -> Data:
    """Read ratings, and recipes if there are any. Each is a path, a pandas frame or a dict of columns.

    Ratings have user_id, recipe_id, rating and perhaps date, or Food.com's or MovieLens's layout. Recipes
    have recipe_id, ingredients and perhaps title. With `resolve_foods`, each ingredient is read as a recipe
    line and replaced by its food.
    """
    bad = BadRows(skip_bad_rows)
    try:
        source = _source(ratings, "ratings")
        users, items, values, times, notes = _ratings(source, bad, date_order)
        book = RecipeBook()
        if recipes is not None:
            book = read_recipes(_source(recipes, "recipes"), set(items), bad, resolve_foods)
    except TableError as error:
        raise EvaluationError(str(error)) from None
    notes += [*book.notes, *bad.notes]
    return book.described(build(users, items, values, times, book.features, book.titles, notes=notes))


def _ratings(
    source: Source, bad: BadRows, date_order: DateOrder | None
) -> tuple[list[str], list[str], list[float], list[float] | None, list[str]]:
    users: list[str] = []
    items: list[str] = []
    values: list[float] = []
    times: list[float] = []
    undated: list[tuple[int, int]] = []
    ids: dict[str, str] = {}  # one string for each id, however many rows hold it
    starless = 0
    for line, user, item, value, time in read_ratings(source, on_error=bad.add, date_order=date_order):
        if value is None:
            starless += 1
            continue
        if time is None:
            undated.append((len(values), line))
        users.append(ids.setdefault(user, user))
        items.append(ids.setdefault(item, item))
        values.append(value)
        times.append(time.timestamp() if time else 0.0)
    dated = len(undated) < len(values)
    if dated and undated:
        for _, line in undated:
            bad.add(TableError(source.name, "the date is missing, though other rows have one.", line))
        dropped = {row for row, _ in undated}
        kept = [row for row in range(len(values)) if row not in dropped]
        users, items = [users[row] for row in kept], [items[row] for row in kept]
        values, times = [values[row] for row in kept], [times[row] for row in kept]
    bad.check()
    if not values:
        raise EvaluationError("\n".join([f"{source.name}: there are no ratings in it.", *bad.shown]))
    notes = [f"Reviews without stars (a rating of 0) left out: {starless:,}."] if starless else []
    return users, items, values, times if dated else None, notes


def _source(given: Any, name: str) -> Source:
    if isinstance(given, Source):
        return given
    if isinstance(given, str | os.PathLike):
        return Source.of_path(given)
    if isinstance(given, Mapping) or hasattr(given, "columns"):
        return Source.of_bytes(name, _as_csv(given, name))
    raise EvaluationError(
        f"{name} must be a path, a data frame or a dict of columns, not {type(given).__name__}."
    )


def _as_csv(frame: Any, name: str) -> bytes:
    """A frame is read as a file is, so that both get the same checks. Its first row is line 2."""
    if any(getattr(getattr(frame, "index", None), "names", ())):
        frame = frame.reset_index(drop=all(level in frame.columns for level in frame.index.names))
    header = list(frame if isinstance(frame, Mapping) else frame.columns)
    columns = [[_cell(value) for value in frame[column]] for column in header]
    if len({len(column) for column in columns}) > 1:
        raise EvaluationError(f"The columns of {name} differ in length.")
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([header, *zip(*columns, strict=True)])
    return text.getvalue().encode(errors="replace")


def _cell(value: Any) -> str:
    if isinstance(value, Collection) and not isinstance(value, str):
        return json.dumps([str(entry) for entry in value])
    text = "" if value is None else str(value)
    return "" if text in ("nan", "NaT", "<NA>") else text
