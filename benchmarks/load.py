"""Many dieters at once, during an import and a retrain. Exits with 1 if a request failed or a write was lost.

python -m benchmarks.load embedded      50 dieters on SQLite
python -m benchmarks.load production    200 dieters on PostgreSQL, Redis and separate workers
"""

import argparse
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress

import numpy as np
import psutil

from benchmarks.load_dieters import audit, dieters, requests_between
from benchmarks.load_site import add_site_arguments, running_stack, say
from benchmarks.support import print_table


def _megabytes(process):
    """Proportional set size, which counts a shared page once. Where there is none, resident size."""
    with suppress(psutil.Error):
        memory = process.memory_full_info()
        return getattr(memory, "pss", memory.rss) / 1e6
    return 0


@contextmanager
def peak_memory(processes):
    peaks, done = Counter(), threading.Event()

    def sample():
        while not done.wait(2):
            now = {name: sum(map(_megabytes, process.family())) for name, process in processes.items()}
            for name, size in (now | {"all": sum(now.values())}).items():
                peaks[name] = max(peaks[name], size)

    threading.Thread(target=sample, daemon=True).start()
    try:
        yield peaks
    finally:
        done.set()


def row(phase, crowd, start, end):
    requests = requests_between(crowd, start, end)
    median, p95, longest = np.percentile([request.seconds * 1000 for request in requests], [50, 95, 100])
    figures = [len(requests), end - start, len(requests) / (end - start), median, p95, longest]
    return [
        phase,
        *(f"{figure:,.0f}" for figure in figures),
        str(sum(not 200 <= r.status < 300 for r in requests)),
    ]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_site_arguments(parser)
    parser.add_argument("--dieters", type=int)
    parser.add_argument("--seconds", type=float, default=15, help="of planning before the jobs start")
    arguments = parser.parse_args()
    count = arguments.dieters or {"embedded": 50, "production": 200}[arguments.mode]

    with running_stack(arguments) as stack:
        servers = (
            {"postgresql": stack.postgresql.process, "redis": stack.redis.process} if stack.redis else {}
        )
        with (
            peak_memory(stack.site.processes | servers) as peaks,
            dieters(stack.site, count, arguments.pause) as crowd,
        ):
            say(f"{count} dieters are planning")
            started = time.monotonic()
            time.sleep(arguments.seconds)
            say("Importing and retraining")
            jobs_started = time.monotonic()
            jobs = [stack.wait_for_job(job) for job in (stack.queue_import("Again"), stack.queue_retrain())]
            ended = time.monotonic()
        stack.wait_for_events()
        writes, locked = audit(stack.site, crowd), stack.logged("database is locked")

    print(f"{arguments.mode}: {count} simulated dieters, a request each {arguments.pause:g} s\n")
    phases = [
        row("Planning alone", crowd, started, jobs_started),
        row("With the jobs", crowd, jobs_started, ended),
    ]
    print_table(
        ["Phase", "Requests", "Seconds", "A second", "p50 ms", "p95 ms", "Longest ms", "Not 2xx"], phases
    )
    statuses = Counter(request.status for dieter in crowd for request in dieter.requests)
    print(f"\nStatuses: {dict(statuses)}. Logged “database is locked”: {locked}.")
    print("Jobs:", ", ".join(f"{job['kind']} {job['status']}" for job in jobs))
    print("Peak MB, with child processes:", ", ".join(f"{name} {size:,.0f}" for name, size in peaks.items()))
    print("Acknowledged, lost, doubled:", writes)
    sys.exit(
        any(not 200 <= status < 300 for status in statuses)
        or bool(locked)
        or any(job["status"] != "done" for job in jobs)
        or any(lost or doubled for _, lost, doubled in writes.values())
    )


if __name__ == "__main__":
    main()
