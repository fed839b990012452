"""The tasks that write the logs. Delivered twice or out of order, they write the same."""

import datetime as dt
import logging
from typing import Any, TypeVar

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
_WAITING_IN_A_RUN = 1000  # so that a long backlog holds up no other task
_WAITING_AT_ONCE = 20  # their people wait meanwhile

Log = TypeVar("Log", Event, Impression)

logger = logging.getLogger(__name__)


def _store_events(events: list[Event]) -> None:
    for click in (event for event in events if event.kind in _CLICKS):
        if twin := _twin_of(click):
            Event.objects.filter(pk=twin, time__gt=click.time).update(time=click.time)
        else:
            Event.objects.bulk_create([click], ignore_conflicts=True)
    Event.objects.bulk_create([event for event in events if event.kind not in _CLICKS], ignore_conflicts=True)
    for event in events:
        if event.list_id:
            _shown_by(event.list_id, event.time)


def _store_impression(impression: Impression) -> None:
    if rows("SELECT 1 FROM recommender_impression WHERE list_id = %s", impression.list_id):
        _shown_by(impression.list_id, impression.time)
        return
    # A click can overtake the report that its list was shown. The list was on screen by then.
    since = _stored(impression.time - _LONGEST_DELAY)
    clicks = _any(
        Event, "user_id = %s AND time > %s AND list_id = %s", impression.user_id, since, impression.list_id
    )
    impression.time = min([impression.time, *(click.time for click in clicks)])
    _save_among_repeats(impression)


def _store(logs: list[tuple[str, dict[str, Any]]]) -> None:
    """Kinds and fields. It needs the lock of each log's person."""
    by_kind: dict[str, list[dict[str, Any]]] = {"pool": [], "impression": [], "event": []}
    for kind, fields in logs:
        by_kind[kind].append(fields)
    Pool.objects.bulk_create([Pool(**fields) for fields in by_kind["pool"]], ignore_conflicts=True)
    for fields in by_kind["impression"]:
        _store_impression(Impression(**fields))
    _store_events([Event(**fields) for fields in by_kind["event"]])


def store_now(kind: str, fields: dict[str, Any]) -> None:
    # The same list is served again and again, and a request for it should not write.
    if kind == "pool" and rows("SELECT 1 FROM recommender_pool WHERE id = %s", fields["id"]):
        return
    with transaction.atomic(savepoint=False):
        if lock_person(fields["user_id"]):
            _store([(kind, fields | {"time": dt.datetime.fromisoformat(fields["time"])})])


@shared_task(ignore_result=True, autoretry_for=())
def store_waiting() -> None:
    """Whatever a fault leaves undone is still there for the next run."""
    waiting = list(WaitingLog.objects.order_by("pk").values_list("pk", flat=True)[:_WAITING_IN_A_RUN])
    for start in range(0, len(waiting), _WAITING_AT_ONCE):
        _store_or_report(waiting[start : start + _WAITING_AT_ONCE])


def _store_or_report(ids: list[int]) -> None:
    try:
        _store_together(ids)
    except (OperationalError, InterfaceError):
        raise
    except Exception:  # it would fail every time, and hold up all that follow
        if len(ids) > 1:
            for pk in ids:
                _store_or_report([pk])
        else:
            logger.exception("Waiting log %s cannot be stored, and is dropped.", ids[0])
            WaitingLog.objects.filter(pk__in=ids).delete()


@transaction.atomic
def _store_together(ids: list[int]) -> None:
    """Anyone whom a request or another worker has locked is left for the next run."""
    asked = WaitingLog.objects.filter(pk__in=ids)
    people = get_user_model().objects.select_for_update(no_key=True, skip_locked=True)
    logs = asked.filter(
        user__in=list(people.filter(pk__in=asked.values("user")).values_list("pk", flat=True))
    )
    found = logs.order_by("pk").values_list("kind", "fields", "time")
    _store([(kind, fields | {"time": time}) for kind, fields, time in found])
    logs.delete()


# These three take the messages that an earlier release left in Redis.
@shared_task(ignore_result=True, **_RETRY)
def store_event(fields: dict[str, Any]) -> None:
    store_now("event", fields)


@shared_task(ignore_result=True, **_RETRY)
def store_impression(fields: dict[str, Any]) -> None:
    store_now("impression", fields)


@shared_task(ignore_result=True, **_RETRY)
def store_pool(fields: dict[str, Any]) -> None:
    store_now("pool", fields)


def _stored(time: dt.datetime) -> Any:
    """For plain SQL, which is quicker: in embedded mode these tasks run inside the request."""
    return connection.ops.adapt_datetimefield_value(time)


def _any(model: type[Log], condition: str, *parameters: Any) -> list[Log]:
    """For a condition that mostly finds nothing, which plain SQL tells far sooner."""
    among = f"FROM {model._meta.db_table} WHERE {condition}"
    if not rows(f"SELECT 1 {among}", *parameters):
        return []
    return list(model.objects.raw(f"SELECT * {among}", parameters))


def lock_person(user_id: int) -> bool:
    """Makes two workers agree on what came first. False once the account has been deleted."""
    lock = "FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
    return bool(rows(f"SELECT 1 FROM {get_user_model()._meta.db_table} WHERE id = %s {lock}", user_id))


def _twin_of(event: Event) -> int | None:
    twins = Event.objects.filter(
        user_id=event.user_id,
        time__range=(event.time - DOUBLE_CLICK_WINDOW, event.time + DOUBLE_CLICK_WINDOW),
        item_id=event.item_id,
        kind=event.kind,
        list_id=event.list_id,
    )
    return twins.order_by("time").values_list("pk", flat=True).first()


def _shown_by(list_id: str, time: dt.datetime) -> None:
    for impression in _any(Impression, "list_id = %s AND time > %s", list_id, _stored(time)):
        impression.time = time
        _save_among_repeats(impression)


def _save_among_repeats(impression: Impression) -> None:
    """Settle which showings of these items are firsts, from this one on, as if they had come in order."""
    of_its_place = "user_id = %s AND time >= %s AND context = %s AND arm = %s"
    since = _stored(impression.time - REPEAT_WINDOW)
    near = _any(Impression, of_its_place, impression.user_id, since, impression.context, impression.arm)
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
