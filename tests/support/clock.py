"""The tests' clock. No test sees the real date: not here, not in a child process, and not in a browser."""

import os
import time
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import pytest
import time_machine
from django.utils import timezone

from support.selection import starts_a_site, uses_browser

# A Thursday in a week that spans two years.
START = datetime(2026, 12, 31, 14, 30, tzinfo=UTC)
_SHIFTED_DATE = """{
  const now = Date.now, shifted = () => now() + %d;
  globalThis.Date = new Proxy(Date, {
    construct: (real, given, target) => Reflect.construct(real, given.length ? given : [shifted()], target),
    get: (real, name) => (name === "now" ? shifted : real[name]),
  });
}
"""


@pytest.fixture(scope="session", autouse=True)
def _running_clock():
    """Starts at `START` and runs on, so that servers and browsers can keep time with the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TESTS_CLOCK_SHIFT", str(START.timestamp() - time.time()))
        patch.setenv("TESTS_CLOCK_LIBRARY", str(Path(time_machine.__file__).parents[1]))
        patch.setenv("PYTHONPATH", str(Path(__file__).with_name("child_clock")), prepend=os.pathsep)
        with time_machine.travel(START):
            yield


@pytest.fixture(autouse=True)
def _frozen_clock(request):
    """With no server or browser it stays at `START`. Each reading adds a microsecond, to keep order."""
    if starts_a_site(request.node) or uses_browser(request.node):
        yield
        return
    with time_machine.travel(START) as traveller:
        traveller.time_ns = count(int(START.timestamp()) * 10**9, 1000).__next__
        yield


def browser_clock():
    """A script that sets a page or a service worker to the running clock."""
    return _SHIFTED_DATE % (1000 * float(os.environ["TESTS_CLOCK_SHIFT"]))


def stop_page_clock(page):
    """From now on the page's timers run only in `page.clock.run_for`."""
    page.clock.install(time=timezone.now() - timedelta(days=1))
    page.clock.pause_at(timezone.now())


def real_time():
    """For what is compared with the system's own times, such as a file's."""
    return time_machine.travel(time_machine.escape_hatch.time.time())


class Clock:
    def __init__(self, machine):
        self.wait = machine.shift  # by seconds, or a timedelta

    @property
    def time(self):
        return timezone.now()


@pytest.fixture
def clock(time_machine):
    """Stands quite still until the test moves it."""
    time_machine.move_to(datetime(2025, 3, 3, 9, tzinfo=UTC), tick=False)
    return Clock(time_machine)
