"""What other people feel while eight tight auto-plans run at once.

python -m benchmarks.solving embedded
python -m benchmarks.solving production

Exits with 1 unless all eight get their plan, and the others' median latency stays within three times its
quiet figure.
"""

import argparse
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date, timedelta
from itertools import count

import numpy as np

from benchmarks.load_dieters import Request, dieters, requests_between
from benchmarks.load_site import add_site_arguments, running_stack, say
from benchmarks.support import print_table

MOST_SLOWDOWN = 3
PATIENCE_SECONDS = 600  # as the page's: the last in line waits for all the others
FIRST_MONDAY = date(2031, 3, 10)
TIGHT_RULES = [
    {"measure": "energy_kcal", "per": "day", "min": 1750, "max": 1850},
    {"measure": "protein_g", "per": "day", "min": 95, "max": 115},
    {"measure": "fat_g", "per": "day", "min": 50, "max": 65},
    {"measure": "fibre_g", "per": "day", "min": 30},
    {"measure": "sugar_g", "per": "day", "max": 70},
    {"measure": "sodium_mg", "per": "day", "max": 2000},
]


class Probe(threading.Thread):
    """Asks for /healthz again and again."""

    def __init__(self, site, pause, done):
        super().__init__(daemon=True)
        self.api, self.pause, self.done, self.requests = site.api(), pause, done, []

    def run(self):
        while not self.done.wait(self.pause):
            started = time.monotonic()
            status, _ = self.api.send("GET", "/healthz")
            self.requests.append(Request(time.monotonic(), time.monotonic() - started, status))


@contextmanager
def probing(site, pause):
    probe = Probe(site, pause, threading.Event())
    probe.start()
    try:
        yield [probe]
    finally:
        probe.done.set()
        probe.join()


def planners(site, how_many):
    tokens = site.python(f"""
from mealplanner.diets.store import change_diet
users = [User.objects.create(username=f"planner:{{n}}", origin="simulated") for n in range({how_many})]
for user in users:
    change_diet(user, rules={TIGHT_RULES!r}, exclude=[])
print(json.dumps([ApiToken.issue(user, "Load")[1] for user in users]))""")
    apis = [site.api(token) for token in tokens]
    for api in apis:
        api.connection.timeout = PATIENCE_SECONDS
    return apis


def plan_a_week(api, monday):
    """The seconds that it took, and whether all seven days comply."""
    started = time.monotonic()
    status, answer = api.send("POST", f"weeks/{monday}/autoplan/", {})
    if status != 200:
        say(f"No plan: {status} {answer and answer['detail']}")
    return time.monotonic() - started, status == 200 and all(day["compliant"] for day in answer["days"])


def plan_in_rounds(apis, seconds):
    """All at once, and then again for another week, until there are enough of the others' requests."""
    results, deadline = [], time.monotonic() + seconds
    with ThreadPoolExecutor(len(apis)) as threads:
        for number in count():
            # Far apart, so that no week lives off the last one's freezer.
            monday = FIRST_MONDAY + timedelta(weeks=26 * number)
            results += threads.map(plan_a_week, apis, [monday] * len(apis))
            if time.monotonic() > deadline:
                return results


def milliseconds(requests):
    return np.percentile([request.seconds * 1000 for request in requests], [50, 95, 100])


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_site_arguments(parser)
    parser.set_defaults(pause=0.1)
    parser.add_argument("--plans", type=int, default=8, help="at once (default: %(default)s)")
    parser.add_argument(
        "--seconds", type=float, default=15, help="of quiet, and at least as long of planning"
    )
    arguments = parser.parse_args()

    with running_stack(arguments) as stack:
        apis = planners(stack.site, arguments.plans)
        with dieters(stack.site, 1, arguments.pause) as crowd, probing(stack.site, arguments.pause) as probes:
            time.sleep(3)  # The first requests open connections and fill caches.
            say("Measuring the quiet site")
            started = time.monotonic()
            time.sleep(arguments.seconds)
            say(f"{arguments.plans} people ask for a week at once")
            asked = time.monotonic()
            results = plan_in_rounds(apis, arguments.seconds)
            ended = time.monotonic()

    rows, slowdowns, failed = [], [], 0
    for name, clients in {"`/healthz`": probes, "A dieter": crowd}.items():
        quiet, busy = requests_between(clients, started, asked), requests_between(clients, asked, ended)
        before, meanwhile = milliseconds(quiet), milliseconds(busy)
        slowdowns.append(meanwhile[0] / before[0])
        failed += sum(not 200 <= request.status < 300 for request in quiet + busy)
        figures = [before[0], meanwhile[0], slowdowns[-1], before[1], *meanwhile[1:]]
        rows.append([name, str(len(busy)), *(f"{figure:,.1f}" for figure in figures)])
    print(f"{arguments.mode}: {arguments.plans} tight auto-plans at once, for {ended - asked:.0f} s\n")
    print_table(
        ["Who", "Requests", "Quiet p50 ms", "p50 ms", "Times", "Quiet p95 ms", "p95 ms", "Longest ms"], rows
    )
    waits, planned = zip(*results, strict=True)
    print(
        f"\n{sum(planned)} of {len(planned)} got a compliant week, after {min(waits):.1f} to "
        f"{max(waits):.1f} s. Others' requests that failed: {failed}."
    )
    sys.exit(int(not all(planned) or bool(failed) or max(slowdowns) > MOST_SLOWDOWN))


if __name__ == "__main__":
    main()
