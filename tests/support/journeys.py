"""What people do on a running `Site`."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psutil

from mealplanner.weeks.processes.waiting_line import Line
from support.servers import wait_for

DAY = "days/2026-03-02"


def plan_a_day(api):
    """Plans the first suggestion for each meal, and gives the day."""
    for meal in ("breakfast", "lunch", "dinner"):
        first = api("GET", f"{DAY}/suggestions/?meal={meal}")["items"][0]
        api("POST", "events/", {"kind": "shown", "token": first["token"]})
        entry = {
            "meal": meal,
            "recipe": first["recipe"]["id"],
            "servings": first["servings"],
            "token": first["token"],
        }
        api("POST", f"{DAY}/entries/", entry)
    return api("GET", f"{DAY}/")


@contextmanager
def waiting_for_the_solver(site, people):
    """So many ask for a plan while every turn is taken. Afterwards each must get it."""
    tokens = site.python(f"""
users = [User.objects.create(username=f"waiting-{{n}}") for n in range({people})]
print(json.dumps([ApiToken.issue(user, "Test")[1] for user in users]))""")
    line = Line(site.folder / "data" / "run" / "solving", 2, 16, 1)
    request = ("POST", "weeks/2031-03-10/autoplan/", {"days": ["2031-03-10"], "meals": ["dinner"]})
    with ThreadPoolExecutor(people) as threads:
        with line.joined(10**9), line.joined(10**9 + 1):
            answers = [threads.submit(site.api(token), *request) for token in tokens]
            wait_for(lambda: len(line.places()) == people + 2)
            yield
            assert not any(answer.done() for answer in answers)
        assert all(answer.result()["added"] for answer in answers)


def queue_retrain(site):
    """From another process than the server's. Gives the job's id."""
    return site.python("from mealplanner.jobs.queue import enqueue; print(enqueue('retrain').pk)")


def job_process(worker, job_id):
    """Known by its command: until a new process has one, the worker waits for it and watches over nothing."""

    def found():
        for process in worker.family():
            with suppress(psutil.NoSuchProcess):
                if process.cmdline()[-3:-1] == ["mealplanner.jobs.child", str(job_id)]:
                    return process

    return wait_for(found, every=0.01)


def job_reaches(admin, job_id, status):
    wait_for(lambda: admin("GET", f"jobs/{job_id}/")["status"] == status, every=0.05)
