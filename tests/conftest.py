import pytest
from hypothesis import HealthCheck, settings

from benchmarks.support import DATA

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    if not DATA.is_dir():
        pytest.skip(f"the public data is not in {DATA}")
    return DATA
