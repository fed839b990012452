"""What each part does with the error of a full disk. `test_full_disk.py` fills real ones."""

import errno
import sqlite3
from contextlib import closing

import pytest
from django.db import OperationalError

from mealplanner.jobs import queue
from mealplanner.jobs.kinds import job_kind
from mealplanner.operations import background, vitals
from mealplanner.web import disk

NO_SPACE = OSError(errno.ENOSPC, "No space left on device")


def raising(error):
    def fail(*arguments, **options):
        raise error

    return fail


def sqlite_error(*statements):
    with closing(sqlite3.connect(":memory:")) as database, pytest.raises(sqlite3.Error) as caught:
        database.executescript(";".join(statements))
    wrapped = OperationalError()
    wrapped.__cause__ = caught.value
    return wrapped


def test_only_a_lack_of_space_counts_as_a_full_disk():
    assert disk.is_disk_full(sqlite_error("PRAGMA max_page_count=1", "CREATE TABLE t (c)"))
    assert disk.is_disk_full(OSError(errno.EDQUOT, "Disk quota exceeded"))
    assert not disk.is_disk_full(sqlite_error("SELECT * FROM absent"))
    assert not disk.is_disk_full(sqlite_error("ATTACH '/absent/file' AS other"))
    assert not disk.is_disk_full(PermissionError(errno.EACCES, "Permission denied"))


@pytest.mark.parametrize(("accept", "kind"), [("application/json", "text/plain"), ("text/html", "text/html")])
def test_a_page_and_its_scripts_get_the_cause(admin, client_for, monkeypatch, accept, kind):
    monkeypatch.setattr(vitals, "job_backlog", raising(NO_SPACE))
    client = client_for(admin)
    client.raise_request_exception = False
    response = client.get("/status/", headers={"Accept": accept})
    assert (response.status_code, response["Content-Type"].split(";")[0]) == (503, kind)
    assert disk.FULL in response.text


@pytest.mark.parametrize(("is_full", "said"), [(True, "disk is full"), (False, "not answering")])
def test_a_database_that_is_down_may_be_so_for_lack_of_space(
    admin, client_for, monkeypatch, settings, is_full, said
):
    settings.EMBEDDED_DATABASE = False
    for name in ("is_migrated", "job_backlog"):
        monkeypatch.setattr(vitals, name, raising(OperationalError("connection refused")))
    monkeypatch.setattr(vitals, "LOW_BYTES", 0)
    monkeypatch.setattr(disk, "is_full", lambda folder: is_full)
    client = client_for(admin)
    client.raise_request_exception = False
    assert said in client.get("/status/").text
    assert client.get("/readyz").json()["disk"] == ("full" if is_full else "unknown")


def test_a_job_names_the_disk_and_can_be_retried(db):
    job_kind("write a file")(raising(NO_SPACE))
    job = queue.enqueue("write a file")
    assert (job.status, "disk is full" in job.error) == ("failed", True)
    job_kind("write a file")(lambda job: {})
    queue.retry(job)
    assert job.status == "done"


def test_the_scheduler_starts_again_once_its_file_can_be_written(monkeypatch):
    ends = [NO_SPACE, NO_SPACE, KeyboardInterrupt()]
    monkeypatch.setattr(background, "SECONDS_BETWEEN_TRIES", 0)
    monkeypatch.setattr("celery.beat.Service.start", lambda service: raising(ends.pop(0))())
    with pytest.raises(KeyboardInterrupt):
        background.keep_beating()


@pytest.mark.parametrize(("free", "state"), [(vitals.LOW_BYTES, "ok"), (vitals.LOW_BYTES - 1, "low")])
def test_a_disk_that_is_nearly_full_is_a_warning(admin, client_for, monkeypatch, free, state):
    monkeypatch.setattr(vitals, "free_bytes", lambda: {"data": free, "files": free, "temporary": 1})
    client = client_for(admin)
    answer = client.get("/readyz")
    assert (answer.status_code, answer.json()["disk"]) == (200, state)
    assert ("nearly full" in client.get("/status/").text) == (state == "low")
