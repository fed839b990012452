"""Every protocol on the public data, through the evaluate command, with each run's peak memory.

    python -m benchmarks.offline_results                      # FoodPersona, and replay on the 10-core
    python -m benchmarks.offline_results --data 10-core full  # every protocol that needs no test file

It fails if a run takes 2 GB or more.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.support import ROOT, data_path, print_table
from evaluation.offline.names import metric_label
from evaluation.offline.settings import DATED_PROTOCOLS, PROTOCOLS, RATING_PROTOCOLS
from evaluation.offline.summary import Reading, Summary, figure, span

FILES = {
    "foodpersona": ("foodpersona/ratings.csv", "foodpersona/recipes.csv"),
    "10-core": ("foodcom/ratings_10core.csv", "foodcom/recipes.csv"),
    "full": ("foodcom/ratings.csv", "foodcom/recipes.csv"),
    "simulated": None,
}
WITHOUT_TEST_FILE = [protocol for protocol in PROTOCOLS if protocol != "split"]
CLASSIC = ["cb", "cf", "hybrid_recipe", "hybrid_ingr"]
REPLAY_FROM = "2012-04-02"
MOST_MEGABYTES = 2000
QUICK = [("foodpersona", protocol) for protocol in ("loo-rating", "kfold", "loo")] + [("10-core", "replay")]


def arguments_for(data: str, protocol: str, more: list[str], only: Sequence[str] = ()) -> list[str]:
    files = FILES[data]
    words = ["--ratings", str(data_path(files[0])), "--recipes", str(data_path(files[1]))] if files else []
    words = [*(words or ["--simulated"]), "--protocol", protocol]
    algorithms = CLASSIC + ["trending"] * (
        data != "foodpersona" and protocol not in (*RATING_PROTOCOLS, "alone")
    )
    algorithms += ["cf:neighbourhood=per_item"] if protocol == "loo-rating" else more
    if protocol == "replay" and files:
        words += ["--from", REPLAY_FROM]
    return words + [word for name in only or algorithms for word in ("--algorithm", name)]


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
    first, per_user, *others = summary.main_metrics
    others = [
        name for name in others if not name.startswith("accuracy") or report["protocol"] == "loo-rating"
    ]
    rows = []
    for name, result in zip(summary.algorithms, summary.results, strict=True):
        rest = [figure(summary.reading(metric, name).value) for metric in others]
        judged = [with_verdict(summary.reading(metric, name)) for metric in (first, per_user)]
        rows.append([f"`{name}`", *judged, *rest, f"{result['cpu_seconds']:.1f}"])
    print(f"{report['targets']:,} targets of {report['users']:,} users; peak {report['megabytes']:.0f} MB.\n")
    labels = [summary.label(first), summary.label(per_user), *map(metric_label, others)]
    print_table(["Algorithm", *labels, "CPU s"], rows)


def with_verdict(reading: Reading) -> str:
    verdict = reading.difference.verdict if reading.difference else "best baseline" * reading.is_best_baseline
    return f"{figure(reading.value)} ({span(reading.interval)}) {verdict}" if reading.interval else "–"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", nargs="+", choices=FILES)
    parser.add_argument("--protocol", nargs="+", choices=WITHOUT_TEST_FILE, default=WITHOUT_TEST_FILE)
    parser.add_argument("--also", nargs="+", default=[], help="more algorithms, such as ease blend")
    parser.add_argument("--only", nargs="+", default=[], help="these algorithms in place of the usual ones")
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
        report = run(arguments_for(data, protocol, options.also, options.only))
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
