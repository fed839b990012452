import gc
import os
import sys
import tempfile
from pathlib import Path

import pytest
from django.core.cache import cache
from hypothesis import HealthCheck, settings
from support.selection import uses_database
from support.servers import HANG_GUARD

from benchmarks.support import DATA

IN_CI = os.environ.get("CI", "").lower() in ("1", "true")
SOLVER_LIMITS = (
    "autoplan._SEARCH_SECONDS",
    "autoplan._EXPLAIN_SECONDS",
    "autoplan._NEAREST_SECONDS",
    "mends._SECONDS",
)

pytest_plugins = [
    "support.selection",
    "support.people",
    "support.clock",
    "support.households",
    "support.browser",
    "support.barcodes",
    "support.services",
]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported and collected lasts the whole run, so the garbage collector need not go through it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(20_000)
        gc.enable()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    return _no_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _no_skips_in_ci((yield))


def _no_skips_in_ci(report):
    """CI installs all that tests need, except the public data, which cannot be redistributed."""
    if (
        IN_CI
        and report.skipped
        and not hasattr(report, "wasxfail")
        and "public data" not in report.longrepr[2]
    ):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped in CI. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def shared_data():
    if not DATA.is_dir():
        pytest.skip(f"the public data is not in {DATA}")
    return DATA


@pytest.fixture(autouse=True)
def _same_plans_in_every_run(monkeypatch, request):
    """Auto-plan's seed is made of an id, which differs by run, and a slow machine would cut it short."""
    if uses_database(request.node):
        planning = "mealplanner.weeks.planning"
        monkeypatch.setattr(f"{planning}.available_dishes.seed_of", lambda user_id, monday: (0,))
        for limit in SOLVER_LIMITS:
            monkeypatch.setattr(f"{planning}.{limit}", HANG_GUARD)


@pytest.fixture(autouse=True)
def _own_files_and_cache(settings, tmp_path_factory, request):
    """A test that uses the database gets its own stored files and empty caches."""
    if uses_database(request.node):
        settings.MEDIA_ROOT = Path(tempfile.mkdtemp(prefix="files-", dir=tmp_path_factory.getbasetemp()))
        cache.clear()
        if loaded := sys.modules.get("recommender.loaded"):
            loaded.forget_models()
