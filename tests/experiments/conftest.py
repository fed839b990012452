from datetime import UTC, datetime

import pytest
from support.kitchen import make_recipe

from evaluation.experiments.demo.clock import simulated_time


@pytest.fixture
def dishes(db):
    return [make_recipe(f"Dish {number}", nutrition={"energy_kcal": 500}) for number in range(4)]


@pytest.fixture
def clock():
    with simulated_time(datetime(2025, 3, 3, 9, tzinfo=UTC)) as running:
        yield running
