"""Requests that reach a running `Site` at the same moment, and changes that overlap."""

from concurrent.futures import ThreadPoolExecutor, wait
from threading import Barrier, Event

from django.db import connection, transaction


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
    done, may_commit = Event(), Event()

    def held_open():
        with transaction.atomic():
            first()
            done.set()
            may_commit.wait(30)

    def on_own_connection(work):
        try:
            work()
        finally:
            done.set()
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        one = threads.submit(on_own_connection, held_open)
        done.wait(30)
        other = threads.submit(on_own_connection, second)
        wait([other], timeout=0.5)
        may_commit.set()
    one.result()
    other.result()
