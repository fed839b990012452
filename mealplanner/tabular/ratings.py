"""Rating files: the project's own layout, Food.com's raw interactions, and MovieLens."""

import os
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from mealplanner.tabular.errors import AmbiguousTableError, MissingColumnError, TableError, quoted
from mealplanner.tabular.header import Column
from mealplanner.tabular.numbers import clean_id
from mealplanner.tabular.opening import Sheet, open_sheets
from mealplanner.tabular.source import Limits, Source
from mealplanner.tabular.table import OnError, Table
from mealplanner.tabular.times import DateOrder

COLUMNS = (
    Column("user_id", ("user", "author_id", "member_id", "rater_id", "rater", "uid", "username")),
    Column("recipe_id", ("recipe", "item_id", "item", "movie_id", "movie", "product_id", "iid")),
    Column("rating", ("stars", "score", "value", "rate")),
    Column(
        "date",
        ("timestamp", "time", "datetime", "rated_at", "created_at", "date_submitted", "submitted", "day"),
        required=False,
    ),
)
_NAMES = [column.name for column in COLUMNS]
_MAX_ID_CHARS = 200


class RatingRow(NamedTuple):
    line: int
    user: str
    recipe: str
    value: float | None  # None for a review without stars, which Food.com writes as 0
    time: datetime | None  # UTC


def read_ratings(
    file: Source | str | os.PathLike[str],
    *,
    on_error: OnError | None = None,
    date_order: DateOrder | None = None,
    limits: Limits | None = None,
) -> Iterator[RatingRow]:
    """Ratings above 0 and up to 5. A bad row goes to `on_error` and is skipped; without one it is raised."""
    source = file if isinstance(file, Source) else Source.of_path(file)
    for _, table in rating_tables(source, limits):
        if isinstance(table, Table):
            yield from ratings_in(table, on_error, date_order)


def rating_tables(source: Source, limits: Limits | None = None) -> list[tuple[Sheet, Table | TableError]]:
    """Each sheet's table, or why it has none. Raises where none has."""
    found: list[tuple[Sheet, Table | TableError]] = []
    for sheet in open_sheets(source, limits):
        try:
            found.append((sheet, sheet.table(COLUMNS, headerless=() if sheet.name else _NAMES)))
        except MissingColumnError as error:
            found.append((sheet, error))
    errors = [error for _, error in found if isinstance(error, TableError)]
    if len(errors) == len(found):
        raise errors[0]
    return found


def ratings_in(table: Table, on_error: OnError | None, date_order: DateOrder | None) -> Iterator[RatingRow]:
    """For a table whose first columns are `COLUMNS`."""
    number, moment = table.number_reader("rating"), table.time_reader("date", date_order)
    for line, (user, recipe, rating, date, *_) in table.rows(on_error):
        try:
            value = number(rating, line)
            check_ids(table, line, user, recipe)
            if value is None:
                raise table.error("rating is missing.", line)
            if not 0 <= value <= 5:
                raise table.error(f"rating {quoted(rating)} is not on the scale of 1 to 5.", line)
            time = moment(date, line) if date else None
        except TableError as error:
            if on_error is None or isinstance(error, AmbiguousTableError):
                raise
            on_error(error)
        else:
            yield RatingRow(line, clean_id(user), clean_id(recipe), value or None, time)


def check_ids(table: Table, line: int, user: str, recipe: str) -> None:
    if not (user and recipe):
        raise table.error(f"{'recipe_id' if user else 'user_id'} is missing.", line)
    if len(user) > _MAX_ID_CHARS or len(recipe) > _MAX_ID_CHARS:
        raise table.error(f"an id is over {_MAX_ID_CHARS} characters.", line)
