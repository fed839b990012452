import os

import pytest


def missing(reason):
    """Skips the test, except in CI, where everything must run."""
    if os.environ.get("CI", "").lower() in ("1", "true"):
        pytest.fail(f"{reason}, and nothing may be skipped in CI")
    pytest.skip(reason)
