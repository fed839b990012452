"""What a kind of job is written against. Apps register their handlers from their own `jobs.py`."""

import time
from collections.abc import Callable
from typing import Any

from django.utils.module_loading import autodiscover_modules

from mealplanner.jobs.models import Job

SECONDS_BETWEEN_REPORTS = 0.5


class JobCancelled(BaseException):
    """Raised by `progress`. Like KeyboardInterrupt, it passes through a handler's `except Exception`."""


class JobFailed(Exception):
    """Ends the job with a message for its owner."""


class JobContext:
    def __init__(self, job: Job) -> None:
        self.id = job.pk
        self.parameters: dict[str, Any] = job.parameters
        self.owner = job.owner
        self.attempt = job.attempt
        self._job = job
        self._reported = 0.0

    def progress(self, done: int, total: int | None = None, message: str = "") -> None:
        """Reports progress, or raises JobCancelled. Cheap enough for an inner loop."""
        if time.monotonic() - self._reported < SECONDS_BETWEEN_REPORTS and done != total:
            return
        if not self._job.this_attempt().update(done=done, total=total, message=message[:200]):
            raise JobCancelled
        self._reported = time.monotonic()


Handler = Callable[[JobContext], dict[str, Any] | None]
_handlers: dict[str, Handler] = {}


def job_kind(name: str) -> Callable[[Handler], Handler]:
    """Registers a handler. After a crash it runs again from the start, so it must be idempotent."""

    def register(handler: Handler) -> Handler:
        _handlers[name] = handler
        return handler

    return register


def handler_for(kind: str) -> Handler:
    if kind not in _handlers:
        autodiscover_modules("jobs")
    if kind not in _handlers:
        raise JobFailed(f"This release has no job of the kind {kind!r}.")
    return _handlers[kind]
