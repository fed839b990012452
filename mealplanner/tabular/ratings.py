"""Rating files: the project's own layout, Food.com's raw interactions, and MovieLens."""

import os
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from mealplanner.tabular.errors import AmbiguousTableError, TableError, quoted
from mealplanner.tabular.header import Column
from mealplanner.tabular.numbers import clean_id
from mealplanner.tabular.opening import open_table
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
    table = open_table(file, COLUMNS, headerless=[column.name for column in COLUMNS], limits=limits)
    yield from ratings_in(table, on_error, date_order)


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
