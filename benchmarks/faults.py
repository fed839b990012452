"""Kills the site's own processes while dieters plan, then compares what is stored with what was acknowledged.

python -m benchmarks.faults embedded
python -m benchmarks.faults production

Exits with 1 if an entry, a rating or a logged event was lost or doubled, a job did not finish, or a request
got a 500.
"""

import argparse
import json
import signal
import sys
import threading
import time
from zipfile import ZipFile

import psutil
from redis import Redis

from benchmarks.load_dieters import NO_ANSWER, Dieter, audit, dieters, requests_between
from benchmarks.load_site import add_site_arguments, running_stack, say
from benchmarks.support import print_table
from tests.support.servers import wait_for

RESTORES = "Three restores at up to 40 requests a second, one in mid-import"


class Faults:
    """Each fault returns once the site has recovered, with what became of its job."""

    def __init__(self, stack, outage):
        self.stack, self.site, self.outage = stack, stack.site, outage
        self.problems = []

    def kill_and_restart(self, name):
        self.site.processes[name].kill()
        time.sleep(2)
        self.site.processes[name].start()
        self.site.wait_until_ready()
        return ""

    def during_import(self, collection, fault):
        job = self.stack.queue_import(collection)
        self.stack.wait_for_job(job, lambda job: job["done"] > self.stack.recipe_count / 4, every=0.1)
        fault()
        outcome = self._outcome(job, interrupted=True)
        count = self.site.python(f"print(Recipe.objects.filter(collection__name={collection!r}).count())")
        if count != self.stack.recipe_count:
            self.problems.append(f"{collection} holds {count} recipes, not {self.stack.recipe_count}")
        return f"{outcome}, {count:,} recipes"

    def worker_in_retrain(self):
        job = self.stack.queue_retrain()
        self.stack.wait_for_job(job, lambda job: job["message"].startswith("Training"), every=0.02)
        self.kill_and_restart("jobs")
        return self._outcome(job, interrupted=True)

    def redis_down(self):
        self.stack.redis.process.kill()
        back_at = time.monotonic() + self.outage
        job = self.stack.queue_retrain()
        time.sleep(max(0, back_at - time.monotonic()))
        self.stack.redis.start()
        return self._outcome(job, interrupted=False)

    def redis_disk_full(self):
        """A limit on the size of its files stands in for the disk. It comes and goes, as space does."""
        redis = self.stack.redis.process
        redis.stop()
        redis.options["restore_signals"] = False  # so that a write past the limit fails, and does not kill it
        self.stack.redis.start()
        process = psutil.Process(redis.popen.pid)
        usual = process.rlimit(psutil.RLIMIT_FSIZE)
        for _ in range(3):
            time.sleep(12)
            process.rlimit(psutil.RLIMIT_FSIZE, (1, usual[1]))
            with Redis.from_url(self.stack.redis.url) as client:
                wait_for(lambda: client.info("persistence")["aof_last_write_status"] == "err", 30)
            time.sleep(3)
            process.rlimit(psutil.RLIMIT_FSIZE, usual)
        return ""

    def postgresql_restart_with_redis_frozen(self):
        redis = self.stack.redis.process.popen
        redis.send_signal(signal.SIGSTOP)
        time.sleep(3)
        self.restart_postgresql()
        redis.send_signal(signal.SIGCONT)
        return ""

    def restart_postgresql(self):
        self.stack.postgresql.stop()
        time.sleep(5)
        self.stack.postgresql.start()

    def _outcome(self, job_id, interrupted):
        job = self.stack.wait_for_job(job_id)
        attempt = self.site.python(f"print(Job.objects.get(pk={job_id}).attempt)")
        if job["status"] != "done":
            self.problems.append(f"{job['kind']} {job['status']}: {job['error']}")
        if interrupted and attempt == 1:
            self.problems.append(f"{job['kind']} ended before the fault struck, so it shows nothing")
        return f"{job['kind']} {job['status']} at attempt {attempt}"

    def plan(self):
        def killing(name):
            return lambda: self.kill_and_restart(name)

        if not self.stack.redis:
            return {
                "`kill -9` of the server": killing("web"),
                "`kill -9` of the server in mid-import": lambda: self.during_import("First", killing("web")),
            }
        return {
            "`kill -9` of the web processes": killing("web"),
            "`kill -9` of the events worker": killing("events"),
            "`kill -9` of the jobs worker in mid-retrain": self.worker_in_retrain,
            "`kill -9` of the jobs worker in mid-import": lambda: self.during_import(
                "First", killing("jobs")
            ),
            f"`kill -9` of Redis, down for {self.outage:g} s": self.redis_down,
            "Redis's disk full, three times": self.redis_disk_full,
            "Redis frozen, then PostgreSQL restarted": self.postgresql_restart_with_redis_frozen,
            "PostgreSQL restarted in mid-import": lambda: self.during_import(
                "Second", self.restart_postgresql
            ),
        }


class Listener:
    """A dieter's connection, which notes every refusal that does not name a restore as its reason."""

    def __init__(self, api, unexplained):
        self.api, self.unexplained = api, unexplained

    def send(self, method, *request):
        status, answer = self.api.send(method, *request)
        # The entry that a dieter removes may have gone with the restore.
        if not (
            200 <= status < 300 or (method, status) == ("DELETE", 404) or "being restored" in str(answer)
        ):
            self.unexplained.append(status)
        return status, answer


def restores(faults, earlier_crowd, rate):
    """Three restores of one backup. Every entry must be in the site, or in an undo."""
    site, done, unexplained, kept = faults.site, threading.Event(), [], set()
    site.run("backup", "meals.zip")
    pause = len(earlier_crowd) / rate
    crowd = [Dieter(each.user_id, Listener(each.api, unexplained), pause, done) for each in earlier_crowd]

    def note_entries(backup):
        with ZipFile(site.folder / backup) as archive:
            kept.update(json.loads(row)[0] for row in archive.open("tables/plans.entry.jsonl"))

    for dieter in crowd:
        dieter.start()
    try:
        for number in range(3):
            time.sleep(5)
            if number == 1:
                job = faults.stack.queue_import("Third")
                faults.stack.wait_for_job(job, lambda job: job["done"], every=0.1)
            note_entries(json.loads(site.run("restore", "meals.zip", "--json").stdout)["replaced"])
        time.sleep(5)
    finally:
        done.set()
        for dieter in crowd:
            dieter.join()
    site.run("backup", "last.zip")
    note_entries("last.zip")
    entries = {pk for dieter in crowd for pk in dieter.entries}
    if unexplained or entries - kept:
        faults.problems.append(f"{RESTORES}: statuses {set(unexplained)}, {len(entries - kept)} entries lost")
    if site.python("print(Recipe.objects.filter(collection__name='Third').count())"):
        faults.problems.append("The import wrote into the restored data")
    statuses = [request.status for dieter in crowd for request in dieter.requests]
    counts = sum(200 <= status < 300 for status in statuses), statuses.count(503), len(unexplained)
    outcome = f"{len(entries & kept):,} of {len(entries):,} entries are in the site or an undo"
    return [RESTORES, *(f"{count:,}" for count in counts), outcome]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_site_arguments(parser)
    parser.add_argument("--dieters", type=int, default=20)
    parser.add_argument("--outage", type=float, default=60, help="seconds for which Redis is down")
    parser.add_argument("--only", default="", help="run only the faults whose names hold this text")
    arguments = parser.parse_args()

    with running_stack(arguments) as stack:
        faults, rows = Faults(stack, arguments.outage), []
        with dieters(stack.site, arguments.dieters, arguments.pause) as crowd:
            time.sleep(5)
            for name, fault in faults.plan().items():
                if arguments.only not in name:
                    continue
                say(name)
                started = time.monotonic()
                outcome = fault()
                time.sleep(3)
                statuses = [request.status for request in requests_between(crowd, started, time.monotonic())]
                served, retried = (
                    sum(200 <= s < 300 for s in statuses),
                    sum(s in (NO_ANSWER, 503) for s in statuses),
                )
                rows.append(
                    [name, f"{served:,}", f"{retried:,}", str(len(statuses) - served - retried), outcome]
                )
                if len(statuses) > served + retried or (
                    retried and "Redis" in name and "PostgreSQL" not in name
                ):
                    faults.problems.append(f"{name}: statuses {sorted(set(statuses))}")
        stack.wait_for_events()
        writes = audit(stack.site, crowd)
        if arguments.only in RESTORES:
            say(RESTORES)
            rows.append(restores(faults, crowd, rate=40))

    print(f"{arguments.mode}: {arguments.dieters} simulated dieters\n")
    print_table(["Fault", "Served", "No answer or 503", "Other errors", "Outcome"], rows)
    print()
    print_table(
        ["", "Acknowledged", "Lost", "Doubled"], [[k, *(f"{n:,}" for n in v)] for k, v in writes.items()]
    )
    faults.problems += [k for k, (_, lost, doubled) in writes.items() if lost or doubled]
    sys.exit("Failed: " + "; ".join(faults.problems) if faults.problems else 0)


if __name__ == "__main__":
    main()
