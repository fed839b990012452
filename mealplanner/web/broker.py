"""Direct use of Redis, for things that can do without it."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from django.conf import settings

if TYPE_CHECKING:
    from redis import Redis

Answer = TypeVar("Answer")
SECONDS_BETWEEN_TRIES = 3
_down_until = 0.0
_fault = ""

logger = logging.getLogger(__name__)


@cache
def _client(url: str) -> "Redis":
    from redis import Redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    return Redis.from_url(url, socket_connect_timeout=0.5, socket_timeout=0.5, retry=Retry(NoBackoff(), 1))


def ask_redis(question: Callable[["Redis"], Answer]) -> Answer | None:
    """None without Redis, or while it is down. After a failure it is left alone for a moment."""
    global _down_until, _fault
    if not settings.REDIS_URL or time.monotonic() < _down_until:
        return None
    from redis import RedisError

    try:
        answer = question(_client(settings.REDIS_URL))
    except RedisError as error:
        if not _fault:
            logger.warning("Redis cannot be used: %s", error)
        _down_until, _fault = time.monotonic() + SECONDS_BETWEEN_TRIES, str(error)
        return None
    _fault = ""
    return answer


def redis_fault() -> str:
    """Why the last question failed, such as a certificate that is not trusted."""
    return _fault
