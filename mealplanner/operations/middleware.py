"""Logs and measures every request."""

import logging
import secrets
import time

from django.http import HttpRequest, HttpResponse
from prometheus_client import Counter, Histogram

from mealplanner.web.logs import request_id
from mealplanner.web.middleware import Handler

METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
PROBES = {"/healthz", "/readyz", "/metrics"}
REQUESTS = Counter("mealplanner_requests", "Requests answered.", ["route", "method", "status"])
SECONDS = Histogram(
    "mealplanner_request_seconds",
    "Time to answer a request.",
    ["route"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
)
logger = logging.getLogger("mealplanner.requests")


def observe(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        identifier = secrets.token_hex(8)
        request_id.set(identifier)
        started = time.perf_counter()
        response = get_response(request)
        seconds = time.perf_counter() - started
        response["X-Request-ID"] = identifier
        # The pattern, never the path: paths hold invitations, reset links and calendar keys.
        route = f"/{request.resolver_match.route}" if request.resolver_match else "other"
        method = request.method if request.method in METHODS else "other"
        REQUESTS.labels(route, method, response.status_code).inc()
        SECONDS.labels(route).observe(seconds)
        if route not in PROBES and logger.isEnabledFor(logging.INFO):
            fields = {
                "method": method,
                "route": route,
                "status": response.status_code,
                "ms": round(seconds * 1000, 1),
            }
            logger.info("%s %s %s", method, route, response.status_code, extra={"fields": fields})
        return response

    return middleware
