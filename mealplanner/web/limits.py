"""Rate limits, counted in Redis, or in this process where Redis is absent or down."""

import math
import threading
import time
from collections.abc import Callable
from functools import wraps
from ipaddress import ip_network
from typing import TYPE_CHECKING, Any, TypeVar, cast

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from mealplanner.web.broker import ask_redis
from mealplanner.web.errors import error_response
from mealplanner.web.middleware import Handler

if TYPE_CHECKING:
    from redis import Redis

View = TypeVar("View", bound=Callable[..., HttpResponseBase])
_counting = threading.Lock()
# Every request runs this, and as one command it takes half the time of a transaction.
_COUNT_AND_EXPIRE = "local n = redis.call('incr', KEYS[1]) redis.call('expire', KEYS[1], ARGV[1]) return n"


def _client(request: HttpRequest | Request) -> str:
    if request.user.is_authenticated:
        return f"user:{request.user.pk}"
    address = str(request.META.get("REMOTE_ADDR", ""))
    # One IPv6 customer holds a whole /64.
    return (
        str(ip_network(f"{address}/64", strict=False)) if ":" in address and "." not in address else address
    )


def _count(key: str, seconds: int) -> int:
    def count_in(redis: "Redis") -> int:
        return int(cast(Any, redis.eval(_COUNT_AND_EXPIRE, 1, key, str(seconds))))

    if shared := ask_redis(count_in):
        return shared
    with _counting:
        count: int = cache.get(key, 0) + 1
        cache.set(key, count, seconds)
    return count


def seconds_to_wait(request: HttpRequest | Request, limit: str) -> int:
    """Counts the request against a limit. Zero means that it may go ahead."""
    rate = (settings.LOCAL_RATE_LIMITS if settings.LOCAL_INSTALL else settings.RATE_LIMITS)[limit]
    if rate is None:
        return 0
    window, elapsed = divmod(time.time(), rate.seconds)
    if _count(f"limit:{limit}:{_client(request)}:{window:.0f}", rate.seconds) <= rate.hits:
        return 0
    return math.ceil(float(rate.seconds - elapsed))


def too_many(
    request: HttpRequest, seconds: int, cause: str = "There were too many requests."
) -> HttpResponse:
    wait = "a minute" if seconds <= 60 else f"{math.ceil(seconds / 60)} minutes"
    response = error_response(request, 429, f"{cause} Try again in {wait}.")
    response["Retry-After"] = str(seconds)
    return response


def rate_limited(limit: str) -> Callable[[View], View]:
    """Limits a view's POST requests."""

    def decorate(view: View) -> View:
        @wraps(view)
        def limited(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if request.method == "POST" and (seconds := seconds_to_wait(request, limit)):
                return too_many(request, seconds)
            return view(request, *args, **kwargs)

        return cast(View, limited)

    return decorate


def limit_page_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        # The API counts for itself, once it knows whose token it has.
        counted = not request.path.startswith(("/api/", "/healthz", "/readyz", "/metrics"))
        if counted and (seconds := seconds_to_wait(request, "requests")):
            return too_many(request, seconds)
        return get_response(request)

    return middleware


class ApiThrottle(BaseThrottle):
    def allow_request(self, request: Request, view: object) -> bool:
        self._seconds = seconds_to_wait(request, "requests")
        return not self._seconds

    def wait(self) -> float:
        return self._seconds
