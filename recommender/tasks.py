"""The tasks that write the logs. Each may be delivered twice, or out of order."""

import datetime as dt
from typing import Any

from celery import shared_task
from django.contrib.auth import get_user_model
from django.db import DatabaseError, InterfaceError, transaction

from recommender.models import Event, Impression

REPEAT_WINDOW = dt.timedelta(minutes=30)
_RETRY: dict[str, Any] = {
    "autoretry_for": (DatabaseError, InterfaceError),
    "retry_backoff": True,
    "max_retries": 10,
}


@shared_task(ignore_result=True, **_RETRY)
def store_event(fields: dict[str, Any]) -> None:
    if get_user_model().objects.filter(pk=fields["user_id"]).exists():
        event = Event(**fields | {"time": dt.datetime.fromisoformat(fields["time"])})
        Event.objects.bulk_create([event], ignore_conflicts=True)


@shared_task(ignore_result=True, **_RETRY)
def store_impression(fields: dict[str, Any]) -> None:
    impression = Impression(**fields | {"time": dt.datetime.fromisoformat(fields["time"])})
    with transaction.atomic():
        # The lock makes two workers with the same list agree on which showing was the first.
        person = get_user_model().objects.select_for_update(no_key=True).filter(pk=impression.user_id)
        if not person.values_list("pk"):
            return
        near = Impression.objects.filter(
            user_id=impression.user_id,
            context=impression.context,
            arm=impression.arm,
            time__range=(impression.time - REPEAT_WINDOW, impression.time + REPEAT_WINDOW),
        ).order_by("time")
        firsts = (
            other.list_id
            for other in near
            if other.list_id == other.first_list_id and other.items == impression.items
        )
        impression.first_list_id = next(firsts, impression.list_id)
        Impression.objects.bulk_create([impression], ignore_conflicts=True)
