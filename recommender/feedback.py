"""Recording what people think of items. Every change counts from their next request."""

import datetime as dt
import time
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from recommender.fold import zeta
from recommender.logbook import log_event
from recommender.models import Event, Feedback, TasteCorrection
from recommender.sql import rows, write
from recommender.tasks import lock_person
from recommender.tokens import read_token

_ROWS_AT_ONCE = 2000
# Plain SQL, which both databases accept, stores ratings far faster than `bulk_create`.
_STORE_RATING = """
    INSERT INTO recommender_feedback
        (user_id, item_id, stars, value, time, written_at, dismissed, printed, planned, eaten)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, 0, 0)
    ON CONFLICT (user_id, item_id) DO UPDATE
    SET stars = excluded.stars, value = excluded.value, time = excluded.time, written_at = excluded.written_at
"""
# Every rating and drop runs these. The last parameters of each are the user and the item.
_NEW = {"stars": None, "dismissed": False, "printed": False, "planned": 0, "eaten": 0, "time": None}
_WRITTEN = (*_NEW, "value", "written_at")
_OF_ONE = "WHERE user_id = %s AND item_id = %s"
_READ = f"SELECT {', '.join(_NEW)} FROM recommender_feedback {_OF_ONE}"
_UPDATE = f"UPDATE recommender_feedback SET {', '.join(f'{name} = %s' for name in _WRITTEN)} {_OF_ONE}"
_INSERT = f"""
    INSERT INTO recommender_feedback ({", ".join(_WRITTEN)}, user_id, item_id)
    VALUES ({"%s, " * len(_WRITTEN)}%s, %s) ON CONFLICT (user_id, item_id) DO NOTHING
"""


def stars_of(user_id: int, item_ids: Iterable[int]) -> dict[int, float]:
    rated = Feedback.objects.filter(user_id=user_id, item_id__in=list(item_ids))
    return {item_id: stars for item_id, stars in rated.values_list("item_id", "stars") if stars is not None}


def dismissed_items(user_id: int) -> list[int]:
    dismissed = Feedback.objects.filter(user_id=user_id, dismissed=True)
    return list(dismissed.order_by("-written_at").values_list("item_id", flat=True))


@transaction.atomic
def rate(user_id: int, item_id: int, stars: float | None) -> None:
    """From 1 to 5; None takes the rating back."""
    if stars is not None and not 1 <= stars <= 5:
        raise ValueError(f"A rating is from 1 to 5, not {stars}.")
    if stars is not None:
        lock_person(user_id)  # Logging may. A change of plan locks the person before their feedback too.
    if _change(user_id, item_id, stars=stars) and stars is not None:
        log_event(user_id, item_id, Event.Kind.RATE, value=stars)


@transaction.atomic
def record(user_id: int, item_id: int, kind: str, token: str | None = None) -> None:
    """A view, print or dismissal. Raises `InvalidToken`, and records nothing, if the token is not right."""
    changes = {"view": {}, "print": {"printed": True}, "dismiss": {"dismissed": True}}[kind]
    placement = read_token(token, user_id, item_id) if token else None
    if changes:
        lock_person(user_id)
        _change(user_id, item_id, **changes)
    log_event(user_id, item_id, kind, placement=placement)


def undismiss(user_id: int, item_id: int) -> None:
    set_dismissed(user_id, item_id, False)


def set_dismissed(user_id: int, item_id: int, dismissed: bool) -> None:
    """It is no interaction: no event is logged, and the feedback keeps its date."""
    _change(user_id, item_id, dated=False, dismissed=dismissed)


def set_plan_counts(user_id: int, item_id: int, *, planned: int, eaten: int) -> None:
    """How often the item now stands in the person's plans, and how many of those they ate."""
    _change(user_id, item_id, planned=planned, eaten=eaten)


def correct_taste(user_id: int, feature: str, strength: float | None) -> None:
    """From -1 (dislike) through 0 (indifferent) to 1 (like); None leaves it to the model again."""
    if strength is None:
        TasteCorrection.objects.filter(user_id=user_id, feature=feature).delete()
    elif -1 <= strength <= 1:
        TasteCorrection.objects.update_or_create(
            user_id=user_id, feature=feature, defaults={"strength": strength}
        )
    else:
        raise ValueError(f"A taste is from -1 to 1, not {strength}.")


@transaction.atomic(savepoint=False)
def _change(user_id: int, item_id: int, *, dated: bool = True, **changes: Any) -> bool:
    """Says whether anything changed."""
    lock = " FOR UPDATE" if connection.features.has_select_for_update else ""
    while True:
        stored = rows(_READ + lock, user_id, item_id)
        before: dict[str, Any] = dict(zip(_NEW, stored[0], strict=True)) if stored else _NEW
        after = before | changes
        if (value := _folded(after)) is None:
            if stored:
                write(f"DELETE FROM recommender_feedback {_OF_ONE}", user_id, item_id)
            return after != before
        if after == before:
            return False
        is_more = any(new and (name == "stars" or new > before[name]) for name, new in changes.items())
        if dated and is_more:
            after["time"] = timezone.now().timestamp()  # taking something back is no new interaction
        # Nothing is inserted if another request was first. Its row is then read and changed.
        if write(_UPDATE if stored else _INSERT, *after.values(), value, time.time(), user_id, item_id):
            return True


def _folded(fields: dict[str, Any]) -> float | None:
    return zeta(
        fields["stars"],
        dismissed=fields["dismissed"],
        eaten=fields["eaten"] > 0,
        planned=fields["planned"] > 0,
        printed=fields["printed"],
    )


@dataclass
class ImportCounts:
    created: int = 0
    updated: int = 0
    unchanged: int = 0


def import_ratings(ratings: Iterable[tuple[int, int, float, dt.datetime | None]]) -> ImportCounts:
    """Store (user id, item id, stars, time) rows in short transactions, logging no events.

    Give each user and item once. Rows in order of user are the quickest.
    """
    counts = ImportCounts()
    remaining = iter(ratings)
    while batch := list(islice(remaining, _ROWS_AT_ONCE)):
        _import_batch(batch, counts)
    return counts


@transaction.atomic
def _import_batch(batch: list[tuple[int, int, float, dt.datetime | None]], counts: ImportCounts) -> None:
    known = Feedback.objects.filter(user_id__in={row[0] for row in batch})
    stored = {(row[0], row[1]): row[2:] for row in known.values_list("user_id", "item_id", "stars", "time")}
    changed = {}
    now = time.time()
    for user_id, item_id, stars, when in batch:
        key, rating = (user_id, item_id), (float(stars), when.timestamp() if when else None)
        if stored.get(key) == rating:
            counts.unchanged += 1
            continue
        if key in stored:
            counts.updated += 1
        else:
            counts.created += 1
        stored[key] = rating
        changed[key] = (*key, rating[0], zeta(stars), rating[1], now, False, False)
    with connection.cursor() as cursor:
        cursor.executemany(_STORE_RATING, list(changed.values()))
