"""A running site that holds the Food.com recipes and ratings, for the load and fault benchmarks."""

import csv
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import psutil

from benchmarks.support import data_path
from tests.support.servers import PostgreSQL, Redis, Site, wait_for


def say(message):
    print(message, file=sys.stderr, flush=True)


def add_site_arguments(parser):
    parser.add_argument("mode", choices=["embedded", "production"])
    parser.add_argument("--recipes", type=int, help="use only the first so many (default: all 15,952)")
    parser.add_argument("--pause", type=float, default=1, help="a dieter's mean seconds between requests")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the data and the logs in")


@dataclass
class Stack:
    site: Site
    postgresql: PostgreSQL | None
    redis: Redis | None
    admin_token: str
    recipe_count: int

    def queue_import(self, collection):
        """The recipes once more, as a new collection, like an upload that an admin has confirmed."""
        return self.site.python(f"""
from django.core.files import File
from django.core.files.storage import default_storage as storage
from mealplanner.jobs.queue import enqueue
key = storage.save("tmp/imports/recipes", File(open("recipes.csv", "rb")))
uploads = [dict(name="recipes.csv", key=key, size=storage.size(key))]
run = ImportRun.objects.create(collection_name={collection!r}, stage="importing", uploads=uploads)
print(enqueue("import", dict(run=run.pk)).pk)""")

    def queue_retrain(self):
        return self.site.python("from mealplanner.jobs.queue import enqueue; print(enqueue('retrain').pk)")

    def wait_for_job(self, job_id, condition=lambda job: job["finished_at"], every=0.5):
        api = self.site.api(self.admin_token)

        def reached():
            status, job = api.send("GET", f"jobs/{job_id}/")
            return job if status == 200 and (condition(job) or job["finished_at"]) else None

        return wait_for(reached, 1200, every)

    def wait_for_events(self):
        api = self.site.api(self.admin_token)
        wait_for(lambda: b'queue_length{queue="events"} 0.0' in api("GET", "/metrics"), 300, 0.5)

    @property
    def processes(self):
        """By name: the site's own, and any database and broker."""
        servers = {"postgresql": self.postgresql, "redis": self.redis}
        return self.site.processes | {name: server.process for name, server in servers.items() if server}

    def cpu_seconds(self):
        """By name, with child processes, ended ones too."""
        spent = Counter()
        for name, process in self.processes.items():
            for member in process.family():
                with suppress(psutil.NoSuchProcess):
                    times = member.cpu_times()
                    spent[name] += times.user + times.system + times.children_user + times.children_system
        return spent

    def logged(self, text):
        return sum(process.output().count(text) for process in self.site.processes.values())


def _copy_rows(name, folder, keep):
    with (
        data_path(f"foodcom/{name}").open(newline="") as source,
        (folder / name).open("w", newline="") as target,
    ):
        reader = csv.DictReader(source)
        rows = list(keep(reader))
        writer = csv.DictWriter(target, reader.fieldnames)
        writer.writeheader()
        writer.writerows(rows)
    return rows


@contextmanager
def running_stack(arguments, **environment):
    """Keyword arguments are further environment variables of the site."""
    data_path("foodcom")
    with ExitStack() as stack:
        folder = arguments.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgresql = redis = None
        # With no pause a simulated dieter could pass the limit that is meant for people.
        environment |= {"MEALPLANNER_LIMIT_REQUESTS": "100000/minute"}
        if arguments.mode == "production":
            postgresql, redis = stack.enter_context(PostgreSQL(durable=True)), stack.enter_context(Redis())
            environment |= {"DATABASE_URL": postgresql.url, "REDIS_URL": redis.url}
        site = stack.enter_context(Site(folder.resolve(), **environment))
        recipes = _copy_rows("recipes.csv", folder, lambda rows: islice(rows, arguments.recipes))
        ids = {row["recipe_id"] for row in recipes}
        ratings = _copy_rows(
            "ratings.csv", folder, lambda rows: (row for row in rows if row["recipe_id"] in ids)
        )
        say(f"Importing {len(recipes):,} recipes and {len(ratings):,} ratings")
        site.run("prepare")
        site.run("import_recipes", "recipes.csv", "--collection", "Food.com")
        site.run("import_ratings", "ratings.csv", "--collection", "Food.com")
        site.run("retrain")
        site.python("Job.objects.all().delete()")  # The retraining that the imports asked for is done.
        token = site.create_user("admin", "admin")
        site.start_production() if redis else site.serve()
        yield Stack(site, postgresql, redis, token, len(recipes))
