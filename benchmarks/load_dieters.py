"""Simulated dieters who use the API at the same time, and remember what it acknowledged."""

import random
import threading
import time
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, timedelta

MEALS = ("breakfast", "lunch", "dinner")
MOST_MEALS = 5000
MOST_TRIES = 240
REQUESTS_A_MEAL = 6
NO_ANSWER = 0


@dataclass(frozen=True)
class Request:
    ended: float
    seconds: float
    status: int


class Dieter(threading.Thread):
    """Plans meal after meal. A request that gets no answer or a 503 is sent again, as a client should."""

    def __init__(self, user_id, api, pause, done):
        super().__init__(daemon=True)
        self.user_id, self.api, self.pause, self.done = user_id, api, pause, done
        self.random = random.Random(user_id)
        self.may_send, self.sending = threading.Event(), threading.Lock()
        self.may_send.set()
        self.requests, self.entries, self.removed, self.ratings, self.lists_shown = [], {}, set(), {}, 0

    def run(self):
        # Out of step with the others, so that any stretch of time holds every kind of request.
        self.done.wait(self.random.uniform(0, REQUESTS_A_MEAL * self.pause))
        for number in range(MOST_MEALS):
            if self.done.is_set():
                return
            self._plan(f"days/{date(2026, 3, 2) + timedelta(number // 3)}", MEALS[number % 3])

    def _plan(self, day, meal):
        panel = self._send("GET", f"{day}/suggestions/?meal={meal}")
        if not panel or not panel["items"]:
            return
        item = self.random.choice(panel["items"])
        recipe, token, key = item["recipe"]["id"], item["token"], uuid.uuid4().hex
        self.lists_shown += self._send("POST", "events/", {"kind": "shown", "token": token}) is not None
        self._send("GET", f"recipes/{recipe}/")
        body = {"meal": meal, "recipe": recipe, "servings": item["servings"], "token": token}
        if entry := self._send("POST", f"{day}/entries/", body, {"Idempotency-Key": key}):
            self.entries[entry["id"]] = recipe
            # A 404 answers a repeat whose first try got through.
            if (
                self.random.random() < 0.2
                and self._send("DELETE", f"entries/{entry['id']}/", also=404) is not None
            ):
                self.removed.add(entry["id"])
        stars = self.random.randint(1, 5)
        if self._send("PUT", f"recipes/{recipe}/rating/", {"value": stars}) is not None:
            self.ratings[recipe] = stars
        self._send("GET", f"{day}/")

    def _send(self, method, path, body=None, headers=None, also=None):
        self.done.wait(self.random.uniform(0, 2 * self.pause))
        self.may_send.wait()
        for earlier_tries in range(MOST_TRIES):
            started = time.monotonic()
            with self.sending:
                status, answer = self.api.send(method, path, body, headers)
            status = 200 if earlier_tries and status == also else status
            self.requests.append(Request(time.monotonic(), time.monotonic() - started, status))
            if status not in (NO_ANSWER, 503):
                return answer if status < 300 else None
            time.sleep(0.5)
        return None


@contextmanager
def dieters(site, count, pause):
    accounts = site.python(f"""
from mealplanner.diets.store import change_diet
rules = [dict(measure="energy_kcal", per="day", min=1600, max=2200)]
users = [User.objects.create(username=f"simulated:{{n}}", origin="simulated") for n in range({count})]
for user in users:
    change_diet(user, rules=rules, exclude=[])
print(json.dumps([[user.pk, ApiToken.issue(user, "Load")[1]] for user in users]))""")
    done = threading.Event()
    crowd = [Dieter(user_id, site.api(token), pause, done) for user_id, token in accounts]
    for dieter in crowd:
        dieter.start()
    try:
        yield crowd
    finally:
        done.set()
        set_going(crowd, pause)
        deadline = time.monotonic() + 120
        for dieter in crowd:
            dieter.join(max(0, deadline - time.monotonic()))


def set_going(crowd, pause):
    for dieter in crowd:
        dieter.pause = pause
        dieter.may_send.set()


def hold_back(crowd):
    """Returns once the requests that are under way have been answered."""
    for dieter in crowd:
        dieter.may_send.clear()
    for dieter in crowd:
        with dieter.sending:
            pass


def requests_between(crowd, start, end):
    return [request for dieter in crowd for request in list(dieter.requests) if start <= request.ended <= end]


def audit(site, crowd):
    """For each kind of write: how many were acknowledged, lost, and stored though they should not be."""
    stored = site.python("""
theirs = dict(user__origin="simulated")
print(json.dumps(dict(
    entries=list(Entry.objects.filter(removed_at=None, **theirs).values_list("user", "pk", "recipe")),
    ratings=list(Feedback.objects.filter(**theirs).exclude(stars=None).values_list(
        "user", "item_id", "stars"
    )),
    planned=sum(Feedback.objects.filter(**theirs).values_list("planned", flat=True)),
    impressions=Impression.objects.filter(**theirs).count(),
    adds=Event.objects.filter(kind="add", **theirs).count(),
)))""")

    def compare(acknowledged, found):
        found = set(map(tuple, found))
        return len(acknowledged), len(acknowledged - found), len(found - acknowledged)

    def count(acknowledged, found):
        return acknowledged, max(0, acknowledged - found), max(0, found - acknowledged)

    entries = {
        (d.user_id, pk, recipe) for d in crowd for pk, recipe in d.entries.items() if pk not in d.removed
    }
    ratings = {(d.user_id, recipe, stars) for d in crowd for recipe, stars in d.ratings.items()}
    return {
        "Entries": compare(entries, stored["entries"]),
        "Entries counted by the recommender": count(len(entries), stored["planned"]),
        "Ratings": compare(ratings, stored["ratings"]),
        "Logged impressions": count(sum(d.lists_shown for d in crowd), stored["impressions"]),
        "Logged add events": count(sum(len(d.entries) for d in crowd), stored["adds"]),
    }
