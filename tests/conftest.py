import sys

import pytest
from django.core.cache import cache
from hypothesis import HealthCheck, settings

from benchmarks.support import DATA

pytest_plugins = ["support.people", "support.browser"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    if not DATA.is_dir():
        pytest.skip(f"the public data is not in {DATA}")
    return DATA


@pytest.fixture(autouse=True)
def _own_files_and_cache(settings, tmp_path_factory, request):
    """A test that uses the database gets its own stored files and empty caches."""
    if {"db", "transactional_db"} & set(request.fixturenames) or request.node.get_closest_marker("django_db"):
        settings.MEDIA_ROOT = tmp_path_factory.mktemp("files")
        cache.clear()
        if loaded := sys.modules.get("recommender.loaded"):
            loaded.forget_models()
