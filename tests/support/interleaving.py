"""One piece of work, broken into by another at a chosen step. Each has its own connection."""

import re
from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from support.servers import wait_for

_LOCKS_OR_WRITES = re.compile(
    r"^\s*(BEGIN|INSERT|UPDATE|DELETE|LOCK|TRUNCATE)|FOR (NO KEY )?UPDATE|_advisory_"
)


def on_own_connection(work):
    try:
        return work()
    finally:
        connection.close()


def waits_for_a_lock():
    """Whether any connection to the PostgreSQL server does."""
    with connection.connection.cursor() as cursor:
        return cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone()


def interrupt(first, second, step):
    """Gives both results. `first` stops before its statement number `step` of those that lock or write, and
    goes on once `second` has ended or has to wait. If it has fewer, `second` follows it."""
    steps, started = iter(range(step, -1, -1)), []

    def has_to_wait():
        # SQLite has one lock, which a transaction holds from its start.
        return connection.in_atomic_block if connection.vendor == "sqlite" else waits_for_a_lock()

    def stop_there(execute, sql, *arguments):
        if _LOCKS_OR_WRITES.search(sql) and next(steps, None) == 0:
            started.append(thread.submit(on_own_connection, second))
            wait_for(lambda: started[0].done() or has_to_wait(), every=0.005)
        return execute(sql, *arguments)

    with ThreadPoolExecutor(1) as thread, connection.execute_wrapper(stop_there):
        result = first()
    return result, started[0].result() if started else second()
