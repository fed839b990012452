"""The health check of a worker or beat, which have no port to ask.

They touch a file while they are well. `python -m mealplanner.operations.alive` fails if it is stale.
"""

import os
import sys
import time
from pathlib import Path

VARIABLE = "MEALPLANNER_ALIVE_FILE"
STALE_AFTER_SECONDS = 60


def touch(**signal: object) -> None:
    if path := os.environ.get(VARIABLE):
        Path(path).touch()


def is_fresh(path: Path) -> bool:
    return path.is_file() and time.time() - path.stat().st_mtime < STALE_AFTER_SECONDS


if __name__ == "__main__":
    sys.exit(0 if is_fresh(Path(os.environ.get(VARIABLE, ""))) else 1)
