"""Bursts of requests and pauses, while connections, memory and open files are watched.

    python -m benchmarks.soak production

The release and the present code run side by side, each with one web process, the starter recipes and the same
simulated dieters. A pause outlasts the 30 s after which granian ends an idle thread. It fails if a request
does, or if what the present code holds keeps growing.
"""

import argparse
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.released import RELEASE, released
from benchmarks.support import print_table
from tests.support.servers import PostgreSQL, Redis, Site

MOST_WEB_CONNECTIONS = 4  # as the manual says of a production web process
# From the middle of the run to its end. Caches fill in the first half.
MOST_MEMORY_GROWTH = 1.05
MOST_MORE_FILES = 4


class Held(NamedTuple):
    web_connections: int
    connections: int
    megabytes: int
    files: int
    threads: int


class Soaked:
    def __init__(self, site, postgresql, dieters):
        self.site, self.postgresql, self.statuses, self.held = site, postgresql, [], []
        site.start_production(web_processes=1) if postgresql else site.serve()
        self.tokens, self.session, self.collection = site.python(f"""
from django.test import Client
from django.utils import timezone
users = [User.objects.create(username=f"simulated:{{n}}", origin="simulated") for n in range({dieters})]
browser = Client()
browser.force_login(User.objects.create(username="admin", role="admin", onboarded_at=timezone.now()))
tokens = [ApiToken.issue(user, "Soak")[1] for user in users]
print(json.dumps([tokens, browser.cookies["sessionid"].value, Collection.objects.first().pk]))""")

    def burst(self, day):
        with ThreadPoolExecutor(len(self.tokens)) as crowd:
            planned = crowd.map(lambda token: self._plan(token, f"days/{day}"), self.tokens)
            self._export()
            list(planned)

    def _plan(self, token, day):
        api = self.site.api(token)

        def send(*request):
            status, answer = api.send(*request)
            self.statuses.append(status)
            return answer if status in range(200, 300) else None

        with closing(api.connection):
            for meal in ("lunch", "dinner"):
                if panel := send("GET", f"{day}/suggestions/?meal={meal}"):
                    item = panel["items"][0]
                    send("POST", "events/", {"kind": "shown", "token": item["token"]})
                    entry = {"meal": meal, "recipe": item["recipe"]["id"], "servings": item["servings"]}
                    send("POST", f"{day}/entries/", entry | {"token": item["token"]})
                send("GET", f"{day}/")

    def _export(self):
        """A streamed answer has a connection of its own. This one is given up after its first bytes."""
        with closing(self.site.api().connection) as connection:
            path = f"/imports/collections/{self.collection}/export/"
            connection.request("GET", path, headers={"Cookie": f"sessionid={self.session}"})
            with connection.getresponse() as response:
                self.statuses.append(response.status)
                response.read(100)

    def _connections(self, process):
        if self.postgresql:
            return sum(
                bool(c.raddr) and c.raddr.port == self.postgresql.port for c in process.net_connections()
            )
        return sum(file.path.endswith(".sqlite3-wal") for file in process.open_files())

    def look(self):
        rows = []
        for role, command in self.site.processes.items():
            for process in command.family():
                with suppress(psutil.NoSuchProcess):
                    if "mealplanner.jobs.child" in process.cmdline():  # It ends with its job.
                        continue
                    connections, memory = self._connections(process), process.memory_info().rss / 1e6
                    in_web = connections if role == "web" else 0
                    rows.append((in_web, connections, memory, process.num_fds(), process.num_threads()))
        self.held.append(Held(*(round(sum(column)) for column in zip(*rows, strict=True))))

    @property
    def failed(self):
        return sum(status not in range(200, 300) for status in self.statuses)

    def misses(self):
        middle, last = self.held[len(self.held) // 2], self.held[-1]
        most = max(held.web_connections for held in self.held)
        checks = {
            f"{self.failed} requests failed": self.failed,
            f"the web process held {most} connections": self.postgresql and most > MOST_WEB_CONNECTIONS,
            "open files keep growing": last.files > middle.files + MOST_MORE_FILES,
            "memory keeps growing": last.megabytes > middle.megabytes * MOST_MEMORY_GROWTH,
        }
        return [miss for miss, is_so in checks.items() if is_so]


def soak(arguments):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgresql = stack.enter_context(PostgreSQL()) if arguments.mode == "production" else None
        sites = {}
        for name, environment in {RELEASE: stack.enter_context(released()), "Now": {}}.items():
            if postgresql:
                redis = stack.enter_context(Redis())
                environment |= {"DATABASE_URL": postgresql.new_database(), "REDIS_URL": redis.url}
            site = stack.enter_context(Site(folder / name, **environment))
            sites[name] = Soaked(site, postgresql, arguments.dieters)
        for number in range(arguments.bursts):
            for soaked in sites.values():
                soaked.burst(date(2026, 3, 2) + timedelta(number))
            time.sleep(arguments.pause)
            for name, soaked in sites.items():
                soaked.look()
                print(f"After burst {number + 1}, {name}: {soaked.held[-1]}", file=sys.stderr, flush=True)
        return sites


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mode", choices=["embedded", "production"])
    parser.add_argument("--bursts", type=int, default=11, help="default: %(default)s")
    parser.add_argument("--pause", type=float, default=33, help="seconds (default: %(default)s)")
    parser.add_argument("--dieters", type=int, default=12, help="in each burst (default: %(default)s)")
    arguments = parser.parse_args()
    if arguments.bursts < 3:
        parser.error("growth shows only over 3 bursts or more")
    sites = soak(arguments)
    print("After the first pause / at most / after the last:")
    print_table(
        ["Code", "Web connections", "All connections", "Memory MB", "Open files", "Threads"],
        [
            [name, *(f"{run[0]} / {max(run)} / {run[-1]}" for run in zip(*soaked.held, strict=True))]
            for name, soaked in sites.items()
        ],
    )
    for name, soaked in sites.items():
        print(f"{name}: {len(soaked.statuses):,} requests; {', '.join(soaked.misses()) or 'all is steady'}.")
    sys.exit(bool(sites["Now"].misses()))


if __name__ == "__main__":
    main()
