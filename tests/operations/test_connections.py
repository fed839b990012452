"""Granian ends idle threads, and does not close what they held. `benchmarks/soak.py` shows it over time."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.core.signals import request_finished
from django.db import connection, connections
from django.http import HttpResponse

from mealplanner.web.seats import Seats

SEATS = 2


@pytest.fixture
def opened(transactional_db, monkeypatch):
    """Every connection that `query` uses. They last, as they do outside tests."""
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", None)
    opened = set()
    yield opened
    for each in opened:
        each.inc_thread_sharing()
        each.close()


def query(opened):
    connection.cursor().execute("SELECT 1")
    opened.add(connections["default"])
    return b""


def bursts(application, threads):
    """Each burst is served by new threads."""
    seats, together = Seats(application, SEATS), Barrier(threads)

    def serve(_):
        together.wait()
        list(seats({}, None))
        request_finished.send(None)

    try:
        for _ in range(3):
            with ThreadPoolExecutor(threads) as pool:
                list(pool.map(serve, range(threads)))
    finally:
        request_finished.disconnect(seats._close_own_connection)


def test_new_threads_use_the_connections_of_those_that_have_ended(opened):
    bursts(lambda *_: [query(opened)], threads=6)
    assert 1 <= len(opened) <= SEATS


def test_a_streamed_body_closes_the_connection_that_it_opened(opened):
    bursts(lambda *_: map(query, [opened]), threads=2)
    assert [each.connection for each in opened] == [None] * 6


def test_a_whole_body_is_handed_over_as_a_list_and_its_response_closed(transactional_db):
    response = HttpResponse(b"Stew")
    seats = Seats(lambda *_: response, SEATS)
    try:
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(seats, {}, None).result() == [b"Stew"]
    finally:
        request_finished.disconnect(seats._close_own_connection)
    assert response.closed
