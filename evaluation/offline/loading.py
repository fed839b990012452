"""Ratings and recipes from files or data frames."""

import csv
import io
import json
import os
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from evaluation.offline.bad_rows import SHOWN_BAD_ROWS, BadRows
from evaluation.offline.data import Data, build, in_order
from evaluation.offline.errors import EvaluationError
from evaluation.offline.interaction_files import Rows, read_interactions
from evaluation.offline.recipe_book import RecipeBook, read_recipes
from mealplanner.tabular import DateOrder, Source, TableError
from recommender.algorithms.data import Interactions
from recommender.fold import LIVE, Values

__all__ = ["SHOWN_BAD_ROWS", "Zeta", "load", "zeta_values"]

Zeta = str | Mapping[str, Any] | Values | None


def load(
    ratings: Any,
    recipes: Any = None,
    *,
    resolve_foods: bool = False,
    skip_bad_rows: bool = False,
    date_order: DateOrder | None = None,
    test: Any = None,
    implicit: bool = False,
    zeta: Zeta = None,
) -> Data:
    """Read ratings, and recipes if there are any. Each is a path, a pandas frame or a dict of columns.

    Ratings have user_id, recipe_id, rating and perhaps date, or Food.com's or MovieLens's layout. Without a
    rating, or with `implicit`, they are plain interactions; with a kind they are events, which fold into the
    values of `zeta`. `test` has the same layouts, and is for the protocol `split`. Recipes have recipe_id,
    ingredients and perhaps title, nutrition, minutes and tags. With `resolve_foods`, each ingredient is read
    as a recipe line and replaced by its food.
    """
    bad, worth, book = BadRows(skip_bad_rows), zeta_values(zeta), RecipeBook()
    try:
        sources = [_source(ratings, "ratings"), *([] if test is None else [_source(test, "test")])]
        files = [read_interactions(source, bad, date_order, implicit, worth) for source in sources]
        users, items = (
            [user for rows in files for user in rows.users],
            [i for rows in files for i in rows.items],
        )
        if recipes is not None:
            book = read_recipes(_source(recipes, "recipes"), set(items), bad, resolve_foods)
    except TableError as error:
        raise EvaluationError(str(error)) from None
    if zeta and all(rows.layout != "events" for rows in files):
        raise EvaluationError(
            f"ζ folds events into values, and {sources[0].name} holds none: it has no column of their kinds."
        )
    notes = [*(note for rows in files for note in rows.notes), *book.notes, *bad.notes]
    values, times = (
        [value for rows in files for value in rows.values],
        files[0].times if test is None else None,
    )
    data = build(users, items, values, times or None, book.features, book.titles, notes=notes)
    if test is not None:
        data = replace(data, log=_numbered(files[0], data), test=_numbered(files[1], data))
    return book.described(replace(data, has_ratings=all(rows.layout != "plain" for rows in files)))


def zeta_values(given: Zeta) -> Values:
    """From a mapping, or text such as "eaten=5,printed=none". What is not named keeps its live value."""
    if isinstance(given, Values):
        given = vars(given)
    if isinstance(given, str):
        pairs = [
            part.partition("=")[::2] for part in re.sub(r"\s*=\s*", "=", given).replace(",", " ").split()
        ]
    elif isinstance(given, Mapping | None):
        pairs = list((given or {}).items())
    else:
        raise EvaluationError(f"Write ζ as eaten=5,planned=3.5, not {given!r}.")
    chosen: dict[str, float | None] = {}
    for name, value in pairs:
        deed, text = str(name).lower(), str(value).lower()
        if deed not in vars(LIVE):
            raise EvaluationError(
                f"ζ has no {name!r}. Set {', '.join(vars(LIVE))}, as in eaten=5,planned=3.5."
            )
        if deed in chosen:
            raise EvaluationError(f"ζ: {deed} is given twice.")
        if text != "none" and not (re.fullmatch(r"[1-5](\.[0-9]*)?", text) and float(text) <= 5):
            raise EvaluationError(f"ζ: {deed} must be from 1 to 5, or none to pass it over, not {value!r}.")
        chosen[deed] = None if text == "none" else float(text)
    return Values(**chosen)


def _numbered(rows: Rows, data: Data) -> Interactions:
    """One file's rows, in the numbering that was made for both."""
    numbers = []
    for ids, given in ((data.user_ids, rows.users), (data.items.ids, rows.items)):
        row_of = {str(name): row for row, name in enumerate(ids)}
        numbers.append(np.array([row_of[name] for name in given], dtype=np.int64))
    times = np.array(rows.times) if rows.times else None
    return in_order(Interactions(numbers[0], numbers[1], np.array(rows.values), times))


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
