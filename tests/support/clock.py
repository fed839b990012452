"""A clock that stands still until a test moves it."""

from datetime import UTC, datetime

import pytest
from django.utils import timezone


class Clock:
    def __init__(self, machine):
        self.wait = machine.shift  # by seconds, or a timedelta

    @property
    def time(self):
        return timezone.now()


@pytest.fixture
def clock(time_machine):
    time_machine.move_to(datetime(2025, 3, 3, 9, tzinfo=UTC), tick=False)
    return Clock(time_machine)
