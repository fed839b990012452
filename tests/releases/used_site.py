"""The made-up site of which a release's data folder and backup are kept.

The release's own `support.lived_in` fills it. It is then used through names that later releases keep.
"""

import datetime as dt
from unittest.mock import patch

from axes.models import AccessAttempt, AccessAttemptExpiration, AccessFailureLog, AccessLog
from django.contrib.auth.models import Group, Permission
from django.test import Client, override_settings
from rest_framework.test import APIClient
from support import access, lived_in
from support.people import PASSWORD, make_user

from mealplanner.accounts.models import ApiToken, User
from mealplanner.recipes.starter import load_starter
from mealplanner.weeks import changes
from recommender import feedback, tasks, training
from recommender.algorithms import registry

ASKS = {"researcher": "researcher", "admin": "admin", "admins-object": "admin"}  # for the rest, Ada does


def fill():
    """Gives what a test needs to use the site again: its secrets, and requests that name its rows."""
    names = {}

    def make_objects(people):
        names.update(access.make_objects(people))
        return names

    with patch.object(lived_in, "make_objects", make_objects):
        ada = lived_in.fill_every_table()
    load_starter()
    token = ApiToken.issue(ada, "A test's")[1]
    _a_week_in_a_household(ada, _caller(token), names)
    suggestion, messages = _a_list_whose_log_is_still_queued(ada, _caller(token))
    _the_libraries_tables()
    with patch.object(training, "specs_in_use", lambda: list(registry.available())):
        assert {version.status for version in training.retrain()} == {"ready"}
    with override_settings(JOBS_RUN_INLINE=False), patch("mealplanner.jobs.tasks.send"):
        researcher = _caller(ApiToken.issue(User.objects.get(username="researcher"), "A test's")[1])
        waiting = researcher("post", f"offline/runs/{names['run']}/repeat/")
    browser = Client()
    assert browser.post("/account/sign-in/", {"username": "ada", "password": PASSWORD}).status_code == 302
    return {
        "password": PASSWORD,
        "token": token,
        "session": browser.cookies["sessionid"].value,
        "suggestion": suggestion,
        "waiting_run": waiting["id"],
        "messages": messages,
        "names": {name: str(value) for name, value in names.items()},
        "requests": [
            [ASKS.get(audience, "ada"), *request]
            for table in access.TABLES.values()
            for audience, *request in access.rows(table, names)
        ],
    }


def _caller(token):
    client = APIClient(headers={"Authorization": f"Token {token}"})

    def call(method, path, **body):
        response = getattr(client, method)(f"/api/v1/{path}", body or None)
        assert response.status_code < 300, response.content
        return response.json() if response.content else None

    return call


def _a_week_in_a_household(ada, call, names):
    """What upgrades have had to convert: shared pots, leftovers, ticks, an auto-plan and a dislike."""
    today = ada.today()
    tomorrow, later = (today + dt.timedelta(days=days) for days in (1, 2))
    invitation = call("post", "household/invitations/")
    bo = _caller(ApiToken.issue(make_user("bo"), "A test's")[1])
    bo("post", "household/join/", secret=invitation["secret"])
    lines = ["300 g carrots", "1 vegetable stock cube", "2 tbsp olive oil"]
    soup = call("post", "recipes/", title="Crème de carottes 🥕", servings=4, ingredients=lines)
    pot = call("post", f"days/{tomorrow}/entries/", meal="dinner", recipe=soup["id"], cooked_servings=4)
    assert call("post", f"entries/{pot['id']}/share/")["shared_with"]
    call("post", f"entries/{pot['id']}/leftovers/", date=str(later), meal="lunch")
    for item in call("get", "shopping-list/")["items"]:
        if "carrot" in item["key"] or "stock" in item["key"]:
            call("patch", f"shopping-list/items/{item['key']}/", checked=True)
    eaten = call(
        "post", f"days/{today - dt.timedelta(days=1)}/entries/", meal="snack", food="apple", grams=150
    )
    call("patch", f"entries/{eaten['id']}/", status="eaten")
    gone = call("post", "recipes/", title="Burnt toast", servings=1, ingredients=["1 slice bread"])
    call("delete", f"recipes/{gone['id']}/")
    monday = names["monday"] + dt.timedelta(days=14)
    assert bo("post", f"weeks/{monday}/autoplan/", days=[str(monday)])["added"]
    changes.apply(User.objects.get(username="stranger"), changes.Edits())
    feedback.correct_taste(ada.pk, "celery", -1)


def _a_list_whose_log_is_still_queued(ada, call):
    first, second, *_ = call("get", f"days/{ada.today() + dt.timedelta(days=3)}/suggestions/")["items"]
    messages = {}
    for kind, task in {"shown": tasks.store_impression, "view": tasks.store_event}.items():
        with patch.object(task, "run") as undelivered:
            call("post", "events/", kind=kind, token=first["token"])
        messages[task.name] = undelivered.call_args.args
    return {"token": second["token"], "recipe": second["recipe"]["id"]}, messages


def _the_libraries_tables():
    """Only a failed sign-in is the product's doing. An admin's shell could have written the others."""
    Client().post("/account/sign-in/", {"username": "nobody", "password": "a guess"})
    attempt = AccessAttempt.objects.get()
    AccessAttemptExpiration.objects.create(access_attempt=attempt, expires_at=attempt.attempt_time)
    for model in (AccessLog, AccessFailureLog):
        model.objects.create(username="nobody")
    group, permission, bo = (
        Group.objects.create(name="Cooks"),
        Permission.objects.first(),
        User.objects.last(),
    )
    group.permissions.add(permission)
    bo.groups.add(group)
    bo.user_permissions.add(permission)
