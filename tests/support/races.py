"""Requests that reach a running `Site` at the same moment, and changes that overlap."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

from django.db import connection, transaction

from support.servers import wait_for

_WAITING_FOR_A_LOCK = (
    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
)


def at_once(apis, *requests):
    """The statuses, in order."""
    start = Barrier(len(requests))

    def send(api, request):
        start.wait()
        return api.send(*request)[0]

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(send, apis, requests))


def overlap(first, second):
    """`first` has done its work, and commits only once `second` has ended or is waiting for it."""
    done, may_commit, second_writes = Event(), Event(), Event()

    def held_open():
        with transaction.atomic():
            first()
            done.set()
            may_commit.wait()

    def note_writes(execute, sql, *arguments):
        if not sql.lstrip().startswith(("SELECT", "PRAGMA")):
            second_writes.set()
        return execute(sql, *arguments)

    def watched():
        with connection.execute_wrapper(note_writes):
            second()

    def second_waits():
        if connection.vendor == "sqlite":  # It has one lock, which `first` holds.
            return second_writes.is_set()
        with connection.cursor() as cursor:
            cursor.execute(_WAITING_FOR_A_LOCK)
            return cursor.fetchone()

    def on_own_connection(work):
        try:
            work()
        finally:
            done.set()
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        try:
            one = threads.submit(on_own_connection, held_open)
            wait_for(done.is_set, every=0.005)
            other = threads.submit(on_own_connection, watched)
            wait_for(lambda: other.done() or second_waits(), every=0.005)
        finally:
            may_commit.set()
    one.result()
    other.result()
