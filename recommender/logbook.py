"""Logging what was shown and what people did.

Without Redis a log is stored at once. With it, the request only adds a `WaitingLog`, and a worker does the
rest. Either way it commits with the change that it tells of. A message through Redis could not: it is lost if
a process or a server fails between the commit and the worker.
"""

import json
import uuid
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone

from recommender import current_client
from recommender.sql import rows
from recommender.tasks import store_now
from recommender.tokens import Placement, ServedList

_WAIT = (
    "INSERT INTO recommender_waitinglog (user_id, time, kind, fields) VALUES (%s, %s, %s, %s) RETURNING id"
)


def log_impression(served: ServedList) -> None:
    fields = {name: value for name, value in vars(served).items() if name != "id"}
    _log("impression", fields | {"list_id": served.id} | _client())


def log_pool(fields: dict[str, Any]) -> None:
    """As the list is served, since a pool is too large for its tokens."""
    _log("pool", fields)


def log_event(
    user_id: int, item_id: int, kind: str, *, value: float | None = None, placement: Placement | None = None
) -> None:
    fields: dict[str, Any] = {
        "key": uuid.uuid4().hex,
        "user_id": user_id,
        "item_id": item_id,
        "kind": kind,
        "value": value,
    }
    if placement is not None:
        served = placement.served
        fields |= {
            "list_id": served.id,
            "position": placement.position,
            "algorithm": served.algorithm,
            "model_version": served.model_version,
            "arm": served.arm,
        }
    _log("event", fields | _client())


def _client() -> dict[str, int]:
    return {"client": int(current_client.get())}


def _log(kind: str, fields: dict[str, Any]) -> None:
    now = timezone.now()
    if settings.REDIS_URL:
        rows(
            _WAIT, fields["user_id"], connection.ops.adapt_datetimefield_value(now), kind, json.dumps(fields)
        )
    else:
        store_now(kind, fields | {"time": now.isoformat()})
