from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta, tzinfo
from typing import Any
from unittest.mock import patch


class Clock:
    def __init__(self, time: datetime) -> None:
        self.time = time

    def wait(self, seconds: float) -> None:
        self.time += timedelta(seconds=seconds)


@contextmanager
def simulated_time(start: datetime) -> Iterator[Clock]:
    """Django's `timezone.now` reads the clock, also where a model's field holds it as its default."""
    clock = Clock(start)

    class Simulated(datetime):
        @classmethod
        def now(cls, tz: tzinfo | None = None) -> Any:
            return clock.time.astimezone(tz)

    with patch("django.utils.timezone.datetime", Simulated):
        yield clock
