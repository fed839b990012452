"""Bounds the requests that a web process works on at once, and with them its database connections.

The server has more threads than seats. A request that only waits gives its seat up meanwhile, so however
many wait, the others have as many seats as ever.
"""

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from queue import SimpleQueue
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.signals import request_finished
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper

_thread = threading.local()


class Seats:
    """A WSGI application around another. Each seat is a connection, which opens when it is first used."""

    def __init__(self, application: WSGIApplication, count: int) -> None:
        self._application = application
        self._lock = threading.Lock()
        self._waiting: deque[SimpleQueue[BaseDatabaseWrapper]] = deque()
        self._free = [connections.create_connection(DEFAULT_DB_ALIAS) for _ in range(count)]
        for seat in self._free:
            seat.inc_thread_sharing()
        request_finished.connect(self._close_own_connection)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        self.take()
        try:
            response: Any = self._application(environ, start_response)
        finally:
            self.give_up()
        if getattr(response, "streaming", True):
            return response  # type: ignore[no-any-return]
        # The server sends a list in one piece. Anything else goes through a stream between two threads.
        with closing(response):
            return list(response)

    def take(self) -> None:
        offered: SimpleQueue[BaseDatabaseWrapper] = SimpleQueue()
        with self._lock:
            if self._free:
                offered.put(self._free.pop())
            else:
                self._waiting.append(offered)
        connections[DEFAULT_DB_ALIAS] = offered.get()
        _thread.seats = self

    def give_up(self) -> None:
        seat = connections[DEFAULT_DB_ALIAS]
        del connections[DEFAULT_DB_ALIAS]
        _thread.seats = None
        is_unchecked = seat.health_check_enabled and not seat.health_check_done
        try:
            seat.close_if_unusable_or_obsolete()
        finally:
            # Handed over directly: with a semaphore, a newcomer could take it before the first in line wakes.
            with self._lock:
                if self._waiting:
                    # While it has no rest, it is asked only once whether it is alive.
                    seat.health_check_enabled = is_unchecked
                    self._waiting.popleft().put(seat)
                else:
                    seat.health_check_enabled = seat.settings_dict["CONN_HEALTH_CHECKS"]
                    self._free.append(seat)

    def _close_own_connection(self, **signal: Any) -> None:
        """A body that is streamed is made after the seat is given up, and may have opened one."""
        connections.close_all()


def threads_for(seats: int) -> int:
    """Enough that every solve in the line can stand aside in one process."""
    return int(seats + settings.SOLVES_AT_ONCE + settings.SOLVES_WAITING)


@contextmanager
def standing_aside() -> Iterator[None]:
    """For a wait in which the database is not used. A request in a transaction keeps its seat."""
    seats: Seats | None = getattr(_thread, "seats", None)
    if seats is None or connection.in_atomic_block:
        yield
        return
    seats.give_up()
    try:
        yield
    finally:
        seats.take()
