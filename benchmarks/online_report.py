"""`online_report` on a million simulated impressions, beside reading its two files with csv.DictReader.

python -m benchmarks.online_report [--impressions 1000000] [--repeats 3]
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.support import print_table

USERS, RECIPES, LIST_LENGTH, DAYS = 20_000, 16_000, 10, 60
READ_ONLY = """
import csv, sys
for path in sys.argv[1:]:
    with open(path, newline="") as file:
        for row in csv.DictReader(file):
            pass
"""


def write_logs(folder: Path, count: int) -> list[Path]:
    chance = np.random.default_rng(0)
    activity = chance.lognormal(0, 1, USERS)
    users = chance.choice(USERS, count, p=activity / activity.sum())
    times = np.datetime64("2025-01-01T00:00:00") + np.sort(chance.integers(0, DAYS * 86_400, count))
    items = chance.integers(0, RECIPES, (count, LIST_LENGTH))
    paths = [folder / "impressions.csv", folder / "events.csv"]
    with paths[0].open("w") as file:
        file.write("impression_id,user_id,arm,time,items\n")
        for row, (user, moment) in enumerate(zip(users.tolist(), times.astype(str).tolist(), strict=True)):
            file.write(
                f"i{row},u{user},{'ab'[user % 2]},{moment}Z,{'|'.join(map(str, items[row].tolist()))}\n"
            )
    with paths[1].open("w") as file:
        file.write("user_id,recipe_id,time,kind,impression_id,value\n")
        for row in np.flatnonzero(chance.random(count) < 0.3).tolist():
            kind = ("view", "add", "eat", "rate", "dismiss")[chance.integers(5)]
            moment, item = times[row] + int(chance.exponential(400)), items[row, chance.integers(LIST_LENGTH)]
            through = f"i{row}" if kind != "rate" and chance.random() < 0.7 else ""
            file.write(f"u{users[row]},{item},{moment}Z,{kind},{through},{4 if kind == 'rate' else ''}\n")
    return paths


def timed(command: list[object], folder: str) -> tuple[float, float, str]:
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    wall, before = time.perf_counter(), cpu()
    environment = os.environ | {"MEALPLANNER_DATA_DIR": folder}
    done = subprocess.run(
        [sys.executable, *map(str, command)], env=environment, check=True, stdout=subprocess.PIPE
    )
    return time.perf_counter() - wall, cpu() - before, done.stdout.decode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--impressions", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        impressions, events = write_logs(Path(folder), options.impressions)
        report = [
            "-m",
            "mealplanner",
            "online_report",
            "--impressions",
            impressions,
            "--events",
            events,
            "--json",
        ]
        commands = {"csv.DictReader": ["-c", READ_ONLY, impressions, events], "online_report": report}
        rounds = [[timed(command, folder) for command in commands.values()] for _ in range(options.repeats)]
    assert sum(arm["impressions"] for arm in json.loads(rounds[0][1][2])["arms"]) == options.impressions
    best = np.min([[run[:2] for run in runs] for runs in rounds], axis=0)
    rows = [[name, *(f"{seconds:.2f}" for seconds in row)] for name, row in zip(commands, best, strict=True)]
    print_table(
        ["", "Seconds", "CPU seconds"], [*rows, ["Ratio", *(f"{ratio:.2f}" for ratio in best[1] / best[0])]]
    )


if __name__ == "__main__":
    main()
