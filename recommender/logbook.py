"""Logging what was shown and what people did, without ever holding up or failing their request."""

import logging
import time
import uuid
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from recommender import current_client
from recommender.tasks import store_event, store_impression, store_pool
from recommender.tokens import Placement, ServedList

logger = logging.getLogger(__name__)

_SECONDS_BEFORE_TRYING_THE_BROKER_AGAIN = 10
_broker_failed_at = -float("inf")


def log_impression(served: ServedList) -> None:
    fields = {name: value for name, value in vars(served).items() if name != "id"}
    _send(store_impression, fields | {"list_id": served.id} | _client())


def log_pool(fields: dict[str, Any]) -> None:
    """As the list is served, since a pool is too large for its tokens."""
    _send(store_pool, fields)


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
    _send(store_event, fields | _client())


def _client() -> dict[str, int]:
    return {"client": int(current_client.get())}


def _send(task: Any, fields: dict[str, Any]) -> None:
    fields = fields | {"time": timezone.now().isoformat()}
    if settings.REDIS_URL:
        transaction.on_commit(lambda: _queue(task, fields), robust=True)
    else:
        task(fields)


def _queue(task: Any, fields: dict[str, Any]) -> None:
    global _broker_failed_at
    if time.monotonic() - _broker_failed_at > _SECONDS_BEFORE_TRYING_THE_BROKER_AGAIN:
        try:
            task.apply_async([fields], retry=False)
        except Exception as error:  # kombu and redis raise many kinds
            logger.warning("The broker is unreachable, so events are logged inline: %s", error)
            _broker_failed_at = time.monotonic()
        else:
            return
    task(fields)
