"""Does import stream? Recipes a second and peak memory at one size and at ten times that size.

    python -m benchmarks.import_scaling [--recipes 2000] [--format json|csv]

Each size runs the real command in its own process, into an empty SQLite database. The recipes are the public
MyPlate and web sets, repeated under new titles with new amounts, so that no whole line comes again. Its
wording does, and is worked out once. The baseline loads the same file whole and does nothing with it.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from benchmarks.support import ROOT, data_path, print_table
from mealplanner.recipes.formats.export import json_list
from mealplanner.tabular import write_csv

BASELINES = {
    "json": "import json, sys; json.load(open(sys.argv[1], encoding='utf-8'))",
    "csv": "import csv, sys; list(csv.reader(open(sys.argv[1], encoding='utf-8', newline='')))",
}


def recipes(count: int) -> Iterator[dict[str, Any]]:
    myplate, web = (
        json.loads(data_path(f"nutrition/{name}.json").read_bytes()) for name in ("myplate", "web")
    )
    real, generator = myplate + web, random.Random(0)
    generator.shuffle(real)
    for number, recipe in enumerate(islice(cycle(real), count)):
        amount = f"{generator.uniform(1, 4):.2f} "
        lines = [re.sub(r"^[\d¼-¾][\d/ .¼-¾]*", amount, line) for line in recipe["recipeIngredient"]]
        yield recipe | {"identifier": number, "name": f"{recipe['name']} {number}", "recipeIngredient": lines}


def write(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        if path.suffix == ".json":
            stream.writelines(json_list(recipes(count)))
            return
        keys = ["identifier", "name", "recipeYield", "recipeIngredient", "recipeInstructions"]
        cells = ([recipe.get(key) for key in keys] for recipe in recipes(count))
        write_csv(stream, keys, ([json.dumps(c) if isinstance(c, list) else c for c in row] for row in cells))


def measure(arguments: list[str], data: Path) -> tuple[float, float, float, str]:
    """Seconds, CPU seconds, peak megabytes and output of one Python process."""
    environment = {
        name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")
    }
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *arguments],
        cwd=ROOT,
        env=environment | {"MEALPLANNER_DATA_DIR": str(data)},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(arguments)}")
    return (
        time.perf_counter() - started,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
        output,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recipes", type=int, default=2000, help="the smaller size")
    parser.add_argument("--format", choices=BASELINES, default="json")
    options = parser.parse_args()
    rows, seconds_taken, peaks = [], [], []
    for count in (options.recipes, 10 * options.recipes):
        with tempfile.TemporaryDirectory() as folder:
            data, file = Path(folder, "data"), Path(folder, f"recipes.{options.format}")
            write(file, count)
            command = ["manage.py", "import_recipes", str(file), "--json"]
            measure(["manage.py", "create_user", "benchmark"], data)  # makes the database, untimed
            seconds, cpu, peak, output = measure(command, data)
            again, _, _, repeated = measure(command, data)
            if not json.loads(output)["created"] == json.loads(repeated)["unchanged"] == count:
                sys.exit(f"Not every recipe was imported: {output[:500]}")
            _, _, whole_file_peak, _ = measure(["-c", BASELINES[options.format], str(file)], data)
            figures = [
                file.stat().st_size / 2**20,
                seconds,
                cpu,
                count / seconds,
                peak,
                whole_file_peak,
                again,
            ]
        rows.append([f"{count:,}", *(f"{figure:,.1f}" for figure in figures)])
        seconds_taken.append(seconds)
        peaks.append(peak)
    print_table(
        [
            "Recipes",
            "File MB",
            "Seconds",
            "CPU seconds",
            "Recipes/s",
            "Peak MB",
            "Baseline peak MB",
            "Again, seconds",
        ],
        rows,
    )
    growth = seconds_taken[1] / seconds_taken[0]
    print(f"\nTen times the recipes took {growth:.1f} times as long.")
    if growth > 12 or peaks[1] > 1024:
        sys.exit("Missed: time should grow about tenfold at most, and memory stay under 1 GB.")


if __name__ == "__main__":
    main()
