"""The line for the solver, its processes, and the seats that waiting requests give up."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest
from django.core.exceptions import ValidationError
from django.db import connections
from support.servers import HANG_GUARD, wait_for
from support.weeks import AUTOPLAN, plan_of

from mealplanner.web.seats import Seats, standing_aside
from mealplanner.weeks.processes import solving
from mealplanner.weeks.processes.solver_pool import NICENESS, Pool, WorkerLost
from mealplanner.weeks.processes.waiting_line import Line, LineFull, TooManyPlaces

LIGHT_PACKAGE = "wsgiref"  # quicker to import than the solver


@pytest.fixture
def line(tmp_path):
    return Line(tmp_path, served_at_once=2, most_waiting=3, most_for_a_person=3)


@pytest.fixture
def join(line):
    """Gives the place, and a function that leaves it."""
    with ExitStack() as everyone:

        def join_(person, line=line):
            own = everyone.enter_context(ExitStack())
            return own.enter_context(line.joined(person)), own.close

        yield join_


@pytest.fixture
def new_pool():
    with ExitStack() as pools:

        def new_pool_(idle_seconds=60, longest_seconds=60):
            pool = Pool(LIGHT_PACKAGE, idle_seconds, longest_seconds)
            pools.callback(pool.close)
            return pool

        yield new_pool_


@pytest.fixture
def real_workers(settings):
    settings.SOLVES_RUN_INLINE = False
    yield
    solving._pool.close()


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_people_are_served_in_the_order_in_which_they_came(line, join):
    leave = {person: join(person)[1] for person in (5, 4, 3, 2, 1)}
    assert [line.ahead_of(person) for person in (5, 4, 3, 2, 1, 9)] == [0, 0, 2, 3, 4, None]
    leave[4]()
    join(4)
    assert [line.ahead_of(person) for person in (5, 3, 2, 1, 4)] == [0, 0, 2, 3, 4]


def test_one_person_is_served_once_at_a_time_and_holds_no_one_up(line, join):
    (first, leave), (second, _), (other, _), (last, _) = join(1), join(1), join(2), join(3)
    assert [line.is_served(place) for place in (first, second, other, last)] == [True, False, True, False]
    leave()
    assert [line.is_served(place) for place in (second, other, last)] == [True, True, False]


def test_the_line_and_one_persons_part_of_it_are_bounded(join):
    for person in (1, 1, 1):
        join(person)
    with pytest.raises(TooManyPlaces):
        join(1)
    join(2), join(3)
    with pytest.raises(LineFull):
        join(4)


def test_the_place_of_a_killed_process_is_given_to_the_next(line, join):
    code = (
        "import pathlib, sys; from mealplanner.weeks.processes.waiting_line import Line\n"
        "with Line(pathlib.Path(sys.argv[1]), 2, 3, 3).joined(1): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, line.folder], **pipes) as other:
        other.stdout.readline()
        join(2)
        own, _ = join(3)
        assert line.ahead_of(3) == 2
        other.kill()
    line.wait(own)
    assert [place.person for place in line.places()] == [2, 3]


def test_a_worker_is_another_process_of_low_priority_with_the_solver_and_no_django(real_workers):
    with solving.turn(1), solving.turn(1):
        modules = solving.run(eval, "list(__import__('sys').modules)")
        assert solving.run(os.getpid) == solving.run(os.getpid) != os.getpid()
    assert solving.run(os.nice, 0) == min(os.nice(0) + NICENESS, 19)
    assert "mealplanner.weeks.solver.problem" in modules
    assert "django" not in modules
    assert solving.line().places() == []


def test_a_week_is_planned_by_a_real_worker(real_workers, kitchen, owner, api, monkeypatch):
    called, run = [], solving._pool.run
    monkeypatch.setattr(solving._pool, "run", lambda *given: called.append(given) or run(*given))
    answer = api.post(AUTOPLAN)
    assert [day["compliant"] for day in answer.json()["days"]] == [True] * 7
    assert called


def test_an_error_comes_back_and_printing_does_no_harm(new_pool):
    pool = new_pool()
    with pytest.raises(ZeroDivisionError):
        pool.run(divmod, 1, 0)
    assert pool.run(os.write, 1, b"noise") == 5
    assert pool.run(bytes.upper, b"x" * 300_000) == b"X" * 300_000


def test_a_worker_that_dies_is_replaced(new_pool):
    pool = new_pool()
    first = pool.run(os.getpid)
    os.kill(first, signal.SIGKILL)
    assert pool.run(os.getpid) != first
    with pytest.raises(WorkerLost, match="exit status 3"):
        pool.run(os._exit, 3)
    assert pool.run(abs, -1) == 1


def test_a_solve_that_hangs_is_stopped_and_the_person_is_told(settings, new_pool, monkeypatch):
    settings.SOLVES_RUN_INLINE = False
    monkeypatch.setattr(solving, "_pool", new_pool(longest_seconds=0.2))
    with pytest.raises(ValidationError, match="nothing was changed"):
        solving.run(signal.pause)


def test_an_idle_worker_ends(new_pool):
    pid = new_pool(idle_seconds=0.05).run(os.getpid)
    assert wait_for(lambda: not psutil.pid_exists(pid))


def test_a_busy_worker_ends_with_its_parent():
    code = (
        "import os, signal; from mealplanner.weeks.processes.solver_pool import Pool\n"
        f"pool = Pool({LIGHT_PACKAGE!r}, 600, 600)\n"
        "print(pool.run(os.getpid), flush=True); pool.run(signal.pause)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        pid = int(parent.stdout.readline())
        parent.kill()
    assert wait_for(lambda: has_ended(pid))


def test_a_request_that_stands_aside_lends_its_seat_and_its_connection():
    go_on, aside, seated = threading.Event(), threading.Event(), threading.Event()

    def application(environ, start_response):
        before = connections["default"]
        if environ["does"] == "wait":
            with standing_aside():
                aside.set()
                go_on.wait()
        elif environ["does"] == "work":
            seated.set()
            go_on.wait()
        elif environ["does"] == "fail":
            raise RuntimeError
        return {before, connections["default"]}

    seats = Seats(application, 1)
    with ThreadPoolExecutor(3) as threads:
        try:
            waiting = threads.submit(seats, {"does": "wait"}, None)
            aside.wait()
            assert threads.submit(seats, {"does": "fail"}, None).exception(HANG_GUARD)
            working = threads.submit(seats, {"does": "work"}, None)
            assert seated.wait(HANG_GUARD)
            late = threads.submit(seats, {"does": "little"}, None)
            wait_for(lambda: seats._waiting, every=0.01)
        finally:
            go_on.set()
    assert len(waiting.result() | working.result() | late.result()) == 1


def test_a_page_can_ask_how_many_are_ahead(owner, client_for, join):
    client = client_for(owner)
    assert client.get("/week/waiting/").json() == {"ahead": None}
    leave, _, _ = (join(person, solving.line())[1] for person in (0, owner.pk + 1, owner.pk))
    assert client.get("/week/waiting/").json() == {"ahead": 2}
    leave()
    assert client.get("/week/waiting/").json() == {"ahead": 0}


def test_a_full_line_refuses_at_once_and_says_when_to_come_back(kitchen, owner, api, act, join, settings):
    settings.SOLVES_AT_ONCE, settings.SOLVES_WAITING = 1, 0
    _, leave = join(0, solving.line())
    answer = api.post(AUTOPLAN)
    assert (answer.status_code, answer["Retry-After"]) == (429, "10")
    assert answer.json()["detail"] == act("autoplan", 429)["error"]
    assert "Too many people are waiting" in answer.json()["detail"]
    assert plan_of(owner) == []
    leave()
    assert api.post(AUTOPLAN).status_code == 200
