"""Ratings and recipes from files or data frames."""

import csv
import io
import json
import os
import unicodedata
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any

from evaluation.offline.data import Data, build
from evaluation.offline.errors import EvaluationError
from mealplanner.tabular import (
    Column,
    DateOrder,
    Source,
    TableError,
    clean_id,
    open_table,
    read_ratings,
    split_list,
)

SHOWN_BAD_ROWS = 10
_RECIPE_COLUMNS = (
    Column("recipe_id", ("id", "recipe", "item_id", "movie_id")),
    Column("title", ("name", "recipe_name"), required=False),
    Column("ingredients", ("ingredients_list", "ingredient_list", "features", "genres"), required=False),
)


class _BadRows:
    """Collects bad rows, so that one message names several. Unless they are skipped, it stops at ten."""

    def __init__(self, skip: bool) -> None:
        self.skip, self.count = skip, 0
        self.shown: list[str] = []

    def add(self, error: TableError) -> None:
        self.count += 1
        if len(self.shown) < SHOWN_BAD_ROWS:
            self.shown.append(str(error))
        elif not self.skip:
            raise EvaluationError("\n".join([*self.shown, "There are more bad rows after these."]))

    def check(self) -> None:
        if self.shown and not self.skip:
            raise EvaluationError("\n".join(self.shown))

    @property
    def notes(self) -> list[str]:
        return [f"Bad rows skipped: {self.count:,}.", *self.shown] if self.count else []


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
    bad = _BadRows(skip_bad_rows)
    try:
        source = _source(ratings, "ratings")
        users, items, values, times, notes = _ratings(source, bad, date_order)
        titles: dict[str, str] = {}
        ingredients: dict[str, list[str]] = {}
        if recipes is not None:
            rated = set(items)
            titles, ingredients = _recipes(_source(recipes, "recipes"), rated, bad, _naming(resolve_foods))
            if missing := len(rated) - sum(map(bool, ingredients.values())):
                notes.append(f"Rated recipes with no ingredients: {missing:,} of {len(rated):,}.")
    except TableError as error:
        raise EvaluationError(str(error)) from None
    return build(users, items, values, times, ingredients, titles, notes=[*notes, *bad.notes])


def _ratings(
    source: Source, bad: _BadRows, date_order: DateOrder | None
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


def _recipes(
    source: Source, rated: Collection[str], bad: _BadRows, features_of: Callable[[str], Collection[str]]
) -> tuple[dict[str, str], dict[str, list[str]]]:
    table = open_table(source, _RECIPE_COLUMNS)
    titles, ingredients = {}, {}
    for line, (recipe, title, cell) in table.rows(bad.add):
        recipe = clean_id(recipe)
        if not recipe:
            bad.add(table.error("recipe_id is missing.", line))
        elif recipe in rated:
            try:
                names = split_list(cell)
            except ValueError as error:
                bad.add(table.error(f"ingredients: {error}", line))
            else:
                titles[recipe] = _plain(title)
                ingredients[recipe] = [feature for name in names for feature in features_of(_plain(name))]
    bad.check()
    return titles, ingredients


def _plain(text: str) -> str:
    """One spelling for texts that look the same."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\xa0", " ")


def _naming(resolve_foods: bool) -> Callable[[str], Collection[str]]:
    if not resolve_foods:
        return lambda name: (name.lower(),)
    from mealplanner.foods.analysis import features_for  # slow to import, and seldom needed

    return cache(features_for)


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
