import os
import sys

import pytest
from django.core.cache import cache
from hypothesis import HealthCheck, settings

from benchmarks.support import DATA

IN_CI = os.environ.get("CI", "").lower() in ("1", "true")

pytest_plugins = [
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


def pytest_addoption(parser):
    parser.addoption("--installs", action="store_true", help="also install the package, which needs PyPI")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--installs"):
        items[:] = [item for item in items if not item.get_closest_marker("installs")]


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
    """Auto-plan's seed is made of an id and a date, which differ from one run to the next."""
    if {"db", "transactional_db"} & set(request.fixturenames) or request.node.get_closest_marker("django_db"):
        monkeypatch.setattr(
            "mealplanner.weeks.planning.available_dishes.seed_of", lambda user_id, monday: (0,)
        )


@pytest.fixture(autouse=True)
def _own_files_and_cache(settings, tmp_path_factory, request):
    """A test that uses the database gets its own stored files and empty caches."""
    if {"db", "transactional_db"} & set(request.fixturenames) or request.node.get_closest_marker("django_db"):
        settings.MEDIA_ROOT = tmp_path_factory.mktemp("files")
        cache.clear()
        if loaded := sys.modules.get("recommender.loaded"):
            loaded.forget_models()
