"""Serving and retraining at 230,000 recipes beside 16,000, on synthetic data. Linux only.

python -m benchmarks.scale
"""

import argparse
import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from benchmarks.install import Client, Install, scratch_install
from benchmarks.suggestions import measure, new_dieter
from benchmarks.support import ROOT, print_table

SIZES = [(16_000, 7_000, 70_000), (230_000, 100_000, 1_000_000)]


def retrain(install: Install) -> dict[str, float]:
    started = time.perf_counter()
    command = [str(Path(sys.executable).with_name("mealplanner")), "retrain"]
    child = subprocess.Popen(command, env=install.environment, stdout=sys.stderr)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit("Retraining failed.")
    return {"Retraining, s": time.perf_counter() - started, "Retraining, peak MiB": usage.ru_maxrss / 1024}


def peak_megabytes(pid: int) -> float:
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def search_milliseconds(client: Client) -> float:
    times = []
    for text in ("chicken", "soup", "rice+a", "pie", "stew+b", "zzzz", "curry") * 3:
        client.call("GET", f"recipes/?search={text}")
        times.append(client.milliseconds)
    client.call("GET", "search/?search=chiken+soup")  # its indexes count towards the peak
    return float(np.median(times))


def fill(install: Install, size: tuple[int, int, int]) -> None:
    if not (install.folder / "secret_key").exists():
        print("Writing {:,} recipes, {:,} users and {:,} ratings".format(*size), file=sys.stderr)
        command = [sys.executable, "-m", "benchmarks.scale_data", *map(str, size)]
        subprocess.run(command, env=install.environment, cwd=ROOT, check=True)


def figures_of(install: Install, size: tuple[int, int, int], rounds: int) -> dict[str, float]:
    fill(install, size)
    training = retrain(install)
    with install.serving() as port:
        client, ids = new_dieter(install, port, ratings=40)
        recipe, steady, _, after_write, slowest, _ = measure(client, ids, rounds)
        serving = {
            "One recipe, ms": recipe,
            "Suggestions, ms": steady,
            "Suggestions after a write, ms": after_write,
            "Suggestions after a write, p95 ms": slowest,
            "Search, ms": search_milliseconds(client),
        }
        # A process holds two models for a moment when it takes up a new one.
        retrain(install)
        measure(client, ids, rounds=4)
        # And two catalogues when a recipe is saved.
        client.call("POST", "recipes/", {"title": "Rice", "servings": 1, "ingredients": ["100 g rice"]})
        measure(client, ids, rounds=4)
        return serving | {"Web process, peak MiB": peak_megabytes(install.server_pid)} | training


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=150)
    parser.add_argument("--keep-in", type=Path, help="a folder to reuse, which spares writing the data")
    options = parser.parse_args()
    with ExitStack() as stack:
        folders = [options.keep_in and options.keep_in / str(size[0]) for size in SIZES]
        installs = [stack.enter_context(scratch_install(folder)) for folder in folders]
        small, large = (figures_of(*pair, options.rounds) for pair in zip(installs, SIZES, strict=True))
    rows = [
        [name, f"{small[name]:,.1f}", f"{large[name]:,.1f}", f"{large[name] / small[name]:.1f}"]
        for name in small
    ]
    print_table(["", *(f"{size[0]:,} recipes" for size in SIZES), "Ratio"], rows)


if __name__ == "__main__":
    main()
