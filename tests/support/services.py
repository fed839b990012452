"""Fixtures for real servers."""

from contextlib import ExitStack
from itertools import count

import pytest

from support.servers import PostgreSQL, Redis, Site


@pytest.fixture(scope="module")
def postgresql():
    if not PostgreSQL.program:
        pytest.skip("PostgreSQL is not installed")
    with PostgreSQL() as server:
        yield server


@pytest.fixture(scope="module")
def redis():
    if not Redis.program:
        pytest.skip("redis-server is not on the PATH")
    with Redis() as server:
        yield server


@pytest.fixture
def new_site(tmp_path):
    """Makes a `Site` in an empty folder. Its processes end with the test."""
    numbers = count(1)
    with ExitStack() as sites:
        yield lambda **options: sites.enter_context(Site(tmp_path / f"site-{next(numbers)}", **options))
