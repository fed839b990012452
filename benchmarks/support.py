"""What the benchmarks share."""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("MEALPLANNER_BENCHMARK_DATA", ROOT.parent / "shared" / "data"))


def data_path(name: str) -> Path:
    """A file or folder of the public data. Where it is absent, the benchmark is skipped."""
    path = DATA / name
    if not path.exists():
        print(f"Skipped: {path} is absent. Set MEALPLANNER_BENCHMARK_DATA to the folder that holds {name}.")
        sys.exit(0)
    return path


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(cells) + " |")
