"""Fixtures for real servers."""

import shutil
import subprocess
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import pytest
from filelock import FileLock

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


def _postgresql_tool(name, url, *options):
    subprocess.run(
        [Path(PostgreSQL.program).resolve().with_name(name), "--dbname", url, *options], check=True
    )


@pytest.fixture(scope="session")
def prepared(tmp_path_factory, worker_id):
    """Brings a new `Site` to where `mealplanner prepare` would, by copying the first one that ran it."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent

    def prepare(site):
        data, url = site.folder / "data", site.environment.get("DATABASE_URL")
        first = shared / f"prepared-{'postgresql' if url else 'sqlite'}"
        dump = first.with_suffix(".sql")
        with FileLock(first.with_suffix(".lock")):
            if not first.exists():
                site.run("prepare")
                if url:
                    _postgresql_tool("pg_dump", url, "--file", dump)
                shutil.copytree(data, first, ignore=shutil.ignore_patterns("secret_key"))
                return site
        shutil.copytree(first, data)
        if url:
            _postgresql_tool("psql", url, "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--file", dump)
        return site

    return prepare
