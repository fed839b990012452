"""Every protocol on the public data, through the evaluate command, with each run's peak memory.

    python -m benchmarks.offline_results                      # FoodPersona, and replay on the 10-core
    python -m benchmarks.offline_results --data 10-core full  # every protocol; about 25 minutes

It prints the tables of docs/offline-results.md, and fails if a run takes 2 GB or more.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.support import ROOT, data_path, print_table
from evaluation.offline.settings import DATED_PROTOCOLS, PROTOCOLS, RATING_PROTOCOLS
from evaluation.offline.summary import Summary, figure, span

FILES = {
    "foodpersona": ("foodpersona/ratings.csv", "foodpersona/recipes.csv"),
    "10-core": ("foodcom/ratings_10core.csv", "foodcom/recipes.csv"),
    "full": ("foodcom/ratings.csv", "foodcom/recipes.csv"),
    "simulated": None,
}
CLASSIC = ["cb", "cf", "hybrid_recipe", "hybrid_ingr"]
REPLAY_FROM = "2012-04-02"
MOST_MEGABYTES = 2000
QUICK = [("foodpersona", protocol) for protocol in ("loo-rating", "kfold", "loo")] + [("10-core", "replay")]


def arguments_for(data: str, protocol: str, more: list[str]) -> list[str]:
    files = FILES[data]
    words = ["--ratings", str(data_path(files[0])), "--recipes", str(data_path(files[1]))] if files else []
    words = [*(words or ["--simulated"]), "--protocol", protocol]
    algorithms = CLASSIC + ["trending"] * (data != "foodpersona" and protocol not in RATING_PROTOCOLS)
    algorithms += ["cf:neighbourhood=per_item"] if protocol == "loo-rating" else more
    if protocol == "replay" and files:
        words += ["--from", REPLAY_FROM]
    return words + [word for name in algorithms for word in ("--algorithm", name)]


def run(arguments: list[str]) -> dict:
    """The command's report, with the peak resident memory of its process."""
    command = [sys.executable, str(ROOT / "manage.py"), "evaluate", *arguments, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    return json.loads(output) | {
        "megabytes": usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    }


def print_report(report: dict) -> None:
    summary = Summary(report)
    if report["protocol"] == "loo-rating":
        first, *others = "mae", "rmse", "accuracy@3", "accuracy@4", "coverage"
    elif report["protocol"] == "kfold":
        first, *others = "mae", "rmse", "ndcg@10", "spearman", "coverage"
    else:
        first, *others = (
            "recall@10",
            "recall_user_normalised@10",
            "recall_stratified@10",
            "ndcg@10",
            "coverage",
        )
    rows = []
    for name, result in zip(summary.algorithms, summary.results, strict=True):
        reading = summary.reading(first, name)
        verdict = reading.difference.verdict if reading.difference else "(this)" * reading.is_best_baseline
        value = f"{figure(reading.value)} ({span(reading.interval)})" if reading.interval else "–"
        rest = [figure(summary.reading(metric, name).value) for metric in others]
        rows.append([f"`{name}`", value, verdict, *rest, f"{result['cpu_seconds']:.1f}"])
    print(f"{report['targets']:,} targets of {report['users']:,} users; peak {report['megabytes']:.0f} MB.\n")
    short = [name.replace("recall_", "").replace("user_normalised", "per user") for name in others]
    print_table(["Algorithm", first, "vs best baseline", *short, "CPU s"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", nargs="+", choices=FILES)
    parser.add_argument("--protocol", nargs="+", choices=PROTOCOLS, default=PROTOCOLS)
    parser.add_argument("--also", nargs="+", default=[], help="more algorithms, such as ease blend")
    parser.add_argument("--save", type=Path, help="a folder for each run's JSON")
    options = parser.parse_args()
    pairs = (
        [(data, protocol) for data in options.data for protocol in options.protocol]
        if options.data
        else QUICK
    )
    peak = 0.0
    for data, protocol in pairs:
        if data == "foodpersona" and protocol in DATED_PROTOCOLS:
            continue
        report = run(arguments_for(data, protocol, options.also))
        if options.save:
            (options.save / f"{data}-{protocol}.json").write_text(json.dumps(report))
        print(f"\n### {data}, `{protocol}`\n")
        print_report(report)
        sys.stdout.flush()
        peak = max(peak, report["megabytes"])
    if peak >= MOST_MEGABYTES:
        sys.exit(f"A run took {peak:.0f} MB; the target is under {MOST_MEGABYTES}.")


if __name__ == "__main__":
    main()
