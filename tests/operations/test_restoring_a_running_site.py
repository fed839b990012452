"""A restore, and all that may be using the data at that moment."""

import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from support.interleaving import interrupt, on_own_connection
from support.kitchen import make_recipe
from support.servers import wait_for

from mealplanner import restore_gate
from mealplanner.accounts.models import User
from mealplanner.foods.current import current_table
from mealplanner.foods.models import TableRevision
from mealplanner.jobs import child, supervisor
from mealplanner.jobs.models import Job
from mealplanner.operations.backup import restore as restoring
from mealplanner.operations.backup.middleware import RESTORING
from mealplanner.plans.models import Entry
from mealplanner.recipes.catalogue import current_catalogue
from recommender import feedback
from recommender.loaded import model_for
from recommender.tasks import store_waiting

pytestmark = pytest.mark.django_db(transaction=True)
ENTRIES = "/api/v1/days/2026-03-02/entries/"


@pytest.fixture
def stew(owner):
    return make_recipe("Stew")


@pytest.fixture
def restore(stew, tmp_path):
    """Restores the site as it is now. `meanwhile` is called once the tables have been emptied."""
    call_command("backup", tmp_path / "meals.zip")

    def run(meanwhile=lambda: None, **options):
        def progress(done, total, message):
            if (done, message) == (0, "Restoring tables:"):
                meanwhile()

        return restoring.restore(tmp_path / "meals.zip", progress, **options)[1]

    return run


@pytest.fixture
def elsewhere():
    with ThreadPoolExecutor(2) as threads:
        yield lambda work: threads.submit(on_own_connection, work)


@pytest.fixture
def held_up(monkeypatch):
    """Set once anything has had to wait at the gate, from either side."""
    event, lock = Event(), restore_gate._lock

    def noting(descriptor, **how):
        return lock(descriptor, **how) or event.set()

    monkeypatch.setattr(restore_gate, "_lock", noting)
    return event


def test_requests_are_told_why_and_probes_still_pass(restore, owner, api_for, elsewhere):
    api, answers = api_for(owner), []

    def visit():
        answers.extend(api.get(path) for path in ("/api/v1/account/", "/recipes/", "/healthz"))

    restore(lambda: elsewhere(visit).result())
    assert [answer.status_code for answer in answers] == [503, 503, 200]
    assert (answers[0].json(), answers[0]["Retry-After"]) == ({"detail": RESTORING}, "5")
    assert RESTORING in answers[1].text
    assert api.get("/api/v1/account/").status_code == 401  # The token was made after the backup.


def test_a_request_in_hand_ends_first_and_is_in_the_undo(restore, owner, stew, api_for, elsewhere, held_up):
    api, started = api_for(owner), []

    def begin_restoring():
        started.append(elsewhere(restore))
        wait_for(lambda: held_up.is_set() or started[0].done(), every=0.005)

    body = {"meal": "dinner", "recipe": stew.pk, "servings": 1}
    answer, _ = interrupt(lambda: api.post(ENTRIES, body), begin_restoring, 0)
    with ZipFile(started[0].result()) as undo:
        assert json.loads(undo.read("tables/plans.entry.jsonl"))[0] == answer.json()["id"]
    assert not Entry.objects.exists()


@pytest.mark.parametrize("work", ["task", "command", "job"])
def test_other_work_waits_until_the_restore_has_ended(
    restore, elsewhere, held_up, tmp_path, monkeypatch, work
):
    monkeypatch.setattr(child, "_exit_with_parent", lambda: None)
    monkeypatch.setattr(child.django, "setup", lambda: None)
    works = {
        "task": store_waiting.delay,
        "command": lambda: call_command("backup", tmp_path / "later.zip"),
        "job": lambda: child.main(1, 1),
    }
    started = []

    def start():
        started.append(elsewhere(works[work]))
        wait_for(lambda: held_up.is_set() or started[0].done(), every=0.005)
        assert not started[0].done()

    restore(start)
    started[0].result()


def test_a_running_job_is_cancelled_by_name(restore, owner, monkeypatch):
    monkeypatch.setattr(restoring.time, "sleep", lambda seconds: None)
    job, notes = Job.objects.create(kind="retrain"), []
    Job.objects.update(
        status="running", heartbeat_at=owner.date_joined + supervisor.PRESUMED_DEAD_AFTER * 100
    )
    with ZipFile(restore(note=notes.append)) as undo:
        assert b'"cancelled"' in undo.read("tables/jobs.job.jsonl")
    assert f"Cancelled job {job.pk} (retrain), which was running." in notes


def test_a_second_restore_is_refused(restore, elsewhere, tmp_path):
    def second():
        with pytest.raises(CommandError, match="Another restore is running"):
            elsewhere(lambda: call_command("restore", tmp_path / "meals.zip")).result()

    assert restore(second)


def test_work_that_does_not_end_leaves_the_site_as_it_was(restore, stranger, api_for, elsewhere, monkeypatch):
    monkeypatch.setattr(restoring, "LONGEST_WAIT_SECONDS", 0)
    with restore_gate.using_data(), pytest.raises(restoring.BackupError, match="still in use"):
        elsewhere(restore).result()
    assert api_for(stranger).get("/api/v1/account/").status_code == 200


@pytest.mark.parametrize("models", [(Entry, User), (User, Entry)], ids=["down", "up"])
def test_a_process_with_another_data_folder_does_not_deadlock_with_it(restore, models):
    @transaction.atomic
    def write_both():
        for model in models:
            with connection.cursor() as cursor:
                cursor.execute(f"UPDATE {model._meta.db_table} SET id = id")
        return "written"

    written, undo = interrupt(write_both, restore, 1)
    assert (written, undo.exists()) == ("written", True)


def test_a_web_process_forgets_what_it_held(owner, stew, restore, client):
    def held():
        client.get("/account/sign-in/")
        with model_for("popular", current_catalogue().items) as loaded:
            return len(current_catalogue()), current_table(), loaded.user_row(owner.pk)

    before = held()
    feedback.rate(owner.pk, make_recipe("Later").pk, 5)
    TableRevision.objects.create(pk=1)
    after = held()
    assert all(old != new for old, new in zip(before, after, strict=True))
    restore()
    assert held() == before
