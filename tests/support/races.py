"""Requests that reach a running `Site` at the same moment."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier


def at_once(apis, *requests):
    """The statuses, in order."""
    start = Barrier(len(requests))

    def send(api, request):
        start.wait()
        return api.send(*request)[0]

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(send, apis, requests))
