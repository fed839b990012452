"""What people do on a running `Site`."""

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


def queue_retrain(site):
    """From another process than the server's. Gives the job's id."""
    return site.python("from mealplanner.jobs.queue import enqueue; print(enqueue('retrain').pk)")


def job_reaches(admin, job_id, status):
    wait_for(lambda: admin("GET", f"jobs/{job_id}/")["status"] == status, every=0.05)
