"""Ratings of a collection's recipes, by outside raters who become accounts that cannot sign in."""

import math
import secrets
from array import array
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import islice

import numpy as np
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.imports.importing import Progress
from mealplanner.imports.models import Rater
from mealplanner.imports.report import Report
from mealplanner.recipes.formats import Failure
from mealplanner.recipes.models import Collection
from mealplanner.tabular import DateOrder, RatingRow, Sheet, Source, TableError
from mealplanner.tabular.errors import quoted
from mealplanner.tabular.ratings import rating_tables, ratings_in
from recommender import feedback

_RATERS_AT_ONCE = 500


def import_ratings(
    source: Source,
    collection: Collection,
    report: Report,
    progress: Progress,
    date_order: DateOrder | None = None,
) -> None:
    """The whole file is read before anything is stored. A person's latest rating of a recipe counts."""

    stored = collection.recipes.values_list("external_id", "pk", "replaced_by")
    recipes = {key: shown or pk for key, pk, shown in stored}
    raters: dict[str, int] = {}
    numbers = array("d")
    for sheet, row in _rows(source, report, date_order):
        if row.value is None:
            report.counts["skipped"] += 1
        elif row.value < 1:
            reason = f"rating {row.value:g} is not on the scale of 1 to 5."
            report.fail(Failure(source.name, sheet.position(row.line), reason))
        elif row.recipe not in recipes:
            reason = f"the collection {collection.name!r} has no recipe with the id {quoted(row.recipe)}."
            report.fail(Failure(source.name, sheet.position(row.line), reason))
        else:
            rater = raters.setdefault(row.user, len(raters))
            numbers.extend(
                (rater, recipes[row.recipe], row.value, row.time.timestamp() if row.time else -math.inf)
            )
    rows = np.array(numbers).reshape(-1, 4)
    rows = rows[np.lexsort((rows[:, 3], rows[:, 1], rows[:, 0]))]
    latest = np.ones(len(rows), dtype=bool)
    latest[:-1] = (rows[1:, :2] != rows[:-1, :2]).any(axis=1)
    users = _user_ids(collection, list(raters))

    def ratings() -> Iterator[tuple[int, int, float, datetime | None]]:
        for count, row in enumerate(rows[latest], 1):
            rater, recipe, stars, time = row.tolist()
            yield (
                users[int(rater)],
                int(recipe),
                stars,
                None if math.isinf(time) else datetime.fromtimestamp(time, UTC),
            )
            progress(count)

    report.counts.update(vars(feedback.import_ratings(ratings())), skipped=int((~latest).sum()))


def _rows(source: Source, report: Report, date_order: DateOrder | None) -> Iterator[tuple[Sheet, RatingRow]]:
    def fail(sheet: Sheet, error: TableError) -> None:
        report.fail(Failure(error.file, sheet.position(error.line), error.reason))

    for sheet, table in rating_tables(source):
        if isinstance(table, TableError):
            report.pass_over(Failure(source.name, sheet.position(), table.reason))
        else:
            yield from ((sheet, row) for row in ratings_in(table, partial(fail, sheet), date_order))


def _user_ids(collection: Collection, external_ids: list[str]) -> list[int]:
    known = dict(collection.raters.values_list("external_id", "user_id"))
    missing = (external_id for external_id in external_ids if external_id not in known)
    while batch := list(islice(missing, _RATERS_AT_ONCE)):
        with transaction.atomic():
            users = User.objects.bulk_create(
                User(
                    username=f"rater:{secrets.token_hex(10)}",
                    password=UNUSABLE_PASSWORD_PREFIX,
                    origin=User.Origin.IMPORTED,
                )
                for _ in batch
            )
            new = {external_id: user.pk for external_id, user in zip(batch, users, strict=True)}
            Rater.objects.bulk_create(
                Rater(collection=collection, external_id=external_id, user_id=pk)
                for external_id, pk in new.items()
            )
        known |= new
    return [known[external_id] for external_id in external_ids]
