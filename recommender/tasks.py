"""The tasks that write the logs. Delivered twice or out of order, they write the same."""

import datetime as dt
import logging
from typing import Any

from celery import shared_task
from django.conf import settings
from django.contrib.auth import get_user_model
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction

from recommender.models import Event, Impression, Pool, WaitingLog
from recommender.sql import rows

# Without Redis, only a restored backup can hold logs that wait.
_STORE_EVERY = 1 if settings.REDIS_URL else 60
BEAT_SCHEDULE = {
    "store waiting logs": {
        "task": "recommender.tasks.store_waiting",
        "schedule": _STORE_EVERY,
        "options": {"expires": 10 * _STORE_EVERY},
    }
}

REPEAT_WINDOW = dt.timedelta(minutes=30)
DOUBLE_CLICK_WINDOW = dt.timedelta(seconds=10)
# The other kinds follow a change to a plan or a rating, which itself happens only once.
_CLICKS = (Event.Kind.VIEW, Event.Kind.PRINT, Event.Kind.DISMISS)
_LONGEST_DELAY = dt.timedelta(days=1)
_RETRY: dict[str, Any] = {
    "autoretry_for": (DatabaseError, InterfaceError),
    "retry_backoff": True,
    "max_retries": 10,
}
_WAITING_AT_ONCE = 1000  # so that a long backlog holds up no other task

logger = logging.getLogger(__name__)


@shared_task(ignore_result=True, **_RETRY)
def store_event(fields: dict[str, Any]) -> None:
    event = Event(**fields | {"time": dt.datetime.fromisoformat(fields["time"])})
    with transaction.atomic(savepoint=False):
        if not lock_person(event.user_id):
            return
        if twin := _twin_of(event):
            Event.objects.filter(pk=twin, time__gt=event.time).update(time=event.time)
        else:
            Event.objects.bulk_create([event], ignore_conflicts=True)
        if event.list_id:
            _shown_by(event.list_id, event.time)


@shared_task(ignore_result=True, **_RETRY)
def store_impression(fields: dict[str, Any]) -> None:
    impression = Impression(**fields | {"time": dt.datetime.fromisoformat(fields["time"])})
    with transaction.atomic(savepoint=False):
        if not lock_person(impression.user_id):
            return
        if rows("SELECT 1 FROM recommender_impression WHERE list_id = %s", impression.list_id):
            _shown_by(impression.list_id, impression.time)
            return
        # A click can overtake the report that its list was shown. The list was on screen by then.
        clicks = Event.objects.raw(
            "SELECT id, time FROM recommender_event WHERE user_id = %s AND time > %s AND list_id = %s",
            [impression.user_id, _stored(impression.time - _LONGEST_DELAY), impression.list_id],
        )
        impression.time = min([impression.time, *(click.time for click in clicks)])
        _save_among_repeats(impression)


@shared_task(ignore_result=True, **_RETRY)
def store_pool(fields: dict[str, Any]) -> None:
    if rows("SELECT 1 FROM recommender_pool WHERE id = %s", fields["id"]):
        return
    pool = Pool(**fields | {"time": dt.datetime.fromisoformat(fields["time"])})
    with transaction.atomic(savepoint=False):
        if lock_person(pool.user_id):
            Pool.objects.bulk_create([pool], ignore_conflicts=True)


# They are tasks too, for the messages that an earlier release left in Redis.
STORES = {"event": store_event, "impression": store_impression, "pool": store_pool}


@shared_task(ignore_result=True, autoretry_for=())
def store_waiting() -> None:
    """Whatever a fault leaves undone is still there for the next run."""
    for log in WaitingLog.objects.order_by("pk")[:_WAITING_AT_ONCE]:
        row = WaitingLog.objects.filter(pk=log.pk)
        try:
            with transaction.atomic():
                # The person first, as when an account is deleted. Of two workers, one gets the row.
                if lock_person(log.user_id) and row.delete()[0]:
                    STORES[log.kind](log.fields | {"time": log.time.isoformat()})
        except (OperationalError, InterfaceError):
            raise
        except Exception:  # it would fail every time, and hold up all that follow
            logger.exception("A waiting %s of %s cannot be stored, and is dropped.", log.kind, log.time)
            row.delete()


def _stored(time: dt.datetime) -> Any:
    """For plain SQL, which is quicker: in embedded mode these tasks run inside the request."""
    return connection.ops.adapt_datetimefield_value(time)


def lock_person(user_id: int) -> bool:
    """Makes two workers agree on what came first. False once the account has been deleted."""
    lock = "FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
    return bool(rows(f"SELECT 1 FROM {get_user_model()._meta.db_table} WHERE id = %s {lock}", user_id))


def _twin_of(event: Event) -> int | None:
    if event.kind not in _CLICKS:
        return None
    twins = Event.objects.filter(
        user_id=event.user_id,
        time__range=(event.time - DOUBLE_CLICK_WINDOW, event.time + DOUBLE_CLICK_WINDOW),
        item_id=event.item_id,
        kind=event.kind,
        list_id=event.list_id,
    )
    return twins.order_by("time").values_list("pk", flat=True).first()


def _shown_by(list_id: str, time: dt.datetime) -> None:
    later = "SELECT * FROM recommender_impression WHERE list_id = %s AND time > %s"
    for impression in Impression.objects.raw(later, [list_id, _stored(time)]):
        impression.time = time
        _save_among_repeats(impression)


def _save_among_repeats(impression: Impression) -> None:
    """Settle which showings of these items are firsts, from this one on, as if they had come in order."""
    near = Impression.objects.raw(
        "SELECT * FROM recommender_impression"
        " WHERE user_id = %s AND time >= %s AND context = %s AND arm = %s",
        [impression.user_id, _stored(impression.time - REPEAT_WINDOW), impression.context, impression.arm],
    )
    first = None
    same = [other for other in near if other.items == impression.items and other.pk != impression.pk]
    for showing in sorted([*same, impression], key=lambda showing: showing.time):
        if showing.time < impression.time:
            first = showing if showing.first_list_id == showing.list_id else first
            continue
        if first is None or showing.time - first.time > REPEAT_WINDOW:
            first = showing
        if showing is impression or showing.first_list_id != first.list_id:
            showing.first_list_id = first.list_id
            showing.save()
