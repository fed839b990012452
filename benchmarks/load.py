"""Many dieters at once, on the last release and on this code in turn.

python -m benchmarks.load embedded      50 dieters on SQLite
python -m benchmarks.load production    200 dieters on PostgreSQL, Redis and separate workers

Both sites are up throughout, with the same data and dieters. The dieters first pause as people do. Then they
do not pause at all, which shows how much a site can answer. Last, this code imports and retrains under load.
Exits with 1 if a request to this code failed or a write was lost.
"""

import argparse
import sys
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field

import numpy as np
import psutil

from benchmarks.load_dieters import REQUESTS_A_MEAL, audit, dieters, hold_back, requests_between, set_going
from benchmarks.load_site import add_site_arguments, running_stack, say
from benchmarks.released import RELEASE, released
from benchmarks.support import print_table

TODAY = "this code"
PAUSING, FLAT_OUT, WITH_JOBS = "With pauses", "With no pauses", "With pauses and jobs"
GENERATOR = "the dieters themselves"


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


@dataclass
class Tally:
    """Of one site in one phase, over all of its turns."""

    requests: list = field(default_factory=list)
    seconds: float = 0
    cpu_seconds: Counter = field(default_factory=Counter)
    rates: list = field(default_factory=list)

    @property
    def rate(self):
        return len(self.requests) / self.seconds

    def cpu_milliseconds(self):
        return {name: 1000 * spent / len(self.requests) for name, spent in self.cpu_seconds.items()}

    @property
    def server_milliseconds(self):
        return sum(spent for name, spent in self.cpu_milliseconds().items() if name != GENERATOR)

    def cells(self):
        times = np.percentile([request.seconds * 1000 for request in self.requests], [50, 95, 100])
        failed = sum(not 200 <= request.status < 300 for request in self.requests)
        return [f"{figure:,.0f}" for figure in (len(self.requests), self.seconds, self.rate, *times, failed)]


@contextmanager
def turn(stack, crowd, pause, tally):
    """The clock runs until all that was sent is answered, and the CPU time until all of it is logged."""

    def cpu_seconds():
        return stack.cpu_seconds() + Counter({GENERATOR: time.process_time()})

    before, started = cpu_seconds(), time.monotonic()
    set_going(crowd, pause)
    yield
    hold_back(crowd)
    seconds = time.monotonic() - started
    stack.wait_for_events()
    tally.cpu_seconds += cpu_seconds() - before
    requests = requests_between(crowd, started, time.monotonic())
    tally.requests += requests
    tally.seconds += seconds
    tally.rates.append(len(requests) / seconds)


def start_sites(arguments, cleanup):
    def start(name, environment):
        own = vars(arguments) | {"keep": arguments.keep and arguments.keep / name.replace(" ", "-")}
        return cleanup.enter_context(running_stack(argparse.Namespace(**own), **environment))

    environments = {RELEASE: cleanup.enter_context(released()), TODAY: {}}
    with ThreadPoolExecutor() as pool:
        return dict(zip(environments, pool.map(start, environments, environments.values()), strict=True))


def compare(stacks, crowds, arguments, tallies):
    """The order is reversed each round, so that a drift in the machine's speed favours neither."""
    names = list(stacks)
    for phase, pause in [(PAUSING, arguments.pause), *[(FLAT_OUT, 0)] * arguments.rounds]:
        for name in names:
            say(f"{phase}: {name}")
            with turn(stacks[name], crowds[name], pause, tallies[phase, name]):
                time.sleep(arguments.seconds)
        names.reverse()


def report(tallies):
    header = ["Requests", "Seconds", "A second", "p50 ms", "p95 ms", "Longest ms", "Not 2xx"]
    rows = [[*key, *tally.cells(), f"{tally.server_milliseconds:.1f}"] for key, tally in tallies.items()]
    print_table(["Phase", "Code", *header, "Servers' CPU ms a request"], rows)
    old, new = tallies[FLAT_OUT, RELEASE], tallies[FLAT_OUT, TODAY]
    by_round = ", ".join(f"{ours / theirs:.2f}" for ours, theirs in zip(new.rates, old.rates, strict=True))
    print(
        f"\n{FLAT_OUT}, {TODAY} answers {new.rate / old.rate:.2f} times the requests a second of {RELEASE}"
        f" (by round: {by_round}), with {new.server_milliseconds / old.server_milliseconds:.2f} times"
        " the servers' CPU time for each."
    )
    for name, tally in {RELEASE: old, TODAY: new}.items():
        parts = ", ".join(f"{part} {spent:.2f}" for part, spent in tally.cpu_milliseconds().items())
        print(
            f"CPU ms a request, {name}: {parts}. Cores used: {tally.cpu_seconds.total() / tally.seconds:.1f}."
        )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_site_arguments(parser)
    parser.add_argument("--dieters", type=int)
    parser.add_argument("--seconds", type=float, default=15, help="of each turn")
    parser.add_argument("--rounds", type=int, default=4, help="turns of each site with no pauses")
    parser.add_argument("--no-jobs", action="store_true", help="leave out the import and the retraining")
    arguments = parser.parse_args()
    if arguments.rounds < 1 or arguments.seconds <= 0:
        parser.error("--rounds and --seconds must be more than 0")
    count = arguments.dieters or {"embedded": 50, "production": 200}[arguments.mode]
    tallies, crowds, jobs = defaultdict(Tally), {}, []

    with ExitStack() as sites:
        stacks = start_sites(arguments, sites)
        stack = stacks[TODAY]
        with ExitStack() as planning:
            for name, each in stacks.items():
                crowds[name] = planning.enter_context(dieters(each.site, count, arguments.pause))
                with turn(each, crowds[name], arguments.pause, Tally()):  # until all have begun
                    time.sleep(REQUESTS_A_MEAL * arguments.pause)
            compare(stacks, crowds, arguments, tallies)
            if not arguments.no_jobs:
                say("Importing and retraining")
                with (
                    peak_memory(stack.processes) as peaks,
                    turn(stack, crowds[TODAY], arguments.pause, tallies[WITH_JOBS, TODAY]),
                ):
                    queued = stack.queue_import("Again"), stack.queue_retrain()
                    jobs = [stack.wait_for_job(job) for job in queued]
        stack.wait_for_events()
        writes, locked = audit(stack.site, crowds[TODAY]), stack.logged("database is locked")

    print(f"{arguments.mode}: {count} simulated dieters, whose pauses average {arguments.pause:g} s\n")
    report(tallies)
    statuses = Counter(request.status for dieter in crowds[TODAY] for request in dieter.requests)
    print(f"\nOf {TODAY}. Statuses: {dict(statuses)}. Logged “database is locked”: {locked}.")
    if jobs:
        print("Jobs:", ", ".join(f"{job['kind']} {job['status']}" for job in jobs))
        print(
            "Peak MB, with child processes:", ", ".join(f"{name} {size:,.0f}" for name, size in peaks.items())
        )
    print("Acknowledged, lost, doubled:", writes)
    sys.exit(
        any(not 200 <= status < 300 for status in statuses)
        or bool(locked)
        or any(job["status"] != "done" for job in jobs)
        or any(lost or doubled for _, lost, doubled in writes.values())
    )


if __name__ == "__main__":
    main()
