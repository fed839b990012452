from datetime import timedelta

import pytest
from django.utils import timezone
from kombu.exceptions import OperationalError

from mealplanner.jobs import queue, runner, supervisor, tasks
from mealplanner.jobs.kinds import JobFailed, job_kind
from mealplanner.jobs.models import Job

pytestmark = pytest.mark.django_db


@job_kind("add_up")
def add_up(job):
    job.progress(1, 1, "Adding")
    if not job.parameters["numbers"]:
        raise JobFailed("Give some numbers.")
    return {"sum": sum(job.parameters["numbers"])}


@job_kind("cancel_itself")
def cancel_itself(job):
    queue.cancel(Job.objects.get(pk=job.id))
    job.progress(1, 2)
    raise AssertionError("progress did not stop the job")


@pytest.fixture
def sent(settings, monkeypatch):
    """Jobs wait for a worker, and this lists the messages to it."""
    settings.JOBS_RUN_INLINE = settings.EMBEDDED_WORKER = False
    messages = []
    monkeypatch.setattr(tasks.run, "delay", messages.append)
    return messages


def abandoned(**fields):
    long_ago = timezone.now() - timedelta(minutes=1)
    return Job.objects.create(kind="add_up", status="running", attempt=1, heartbeat_at=long_ago, **fields)


def test_a_job_keeps_its_result_and_progress():
    job = queue.enqueue("add_up", {"numbers": [1, 2]})
    assert (job.status, job.result, job.percent) == ("done", {"sum": 3}, 100)


def test_a_refusal_reaches_the_owner_in_its_own_words():
    assert queue.enqueue("add_up", {"numbers": []}).error == "Give some numbers."


def test_a_bug_fails_the_job_without_showing_its_details():
    job = queue.enqueue("add_up", {"numbers": ["a secret"]})
    assert job.status == "failed"
    assert job.error == "An unexpected fault (TypeError). The log has the details."


def test_progress_stops_a_cancelled_job(caplog):
    assert queue.enqueue("cancel_itself").status == "cancelled"
    assert not caplog.records


def test_unique_joins_a_waiting_job_but_not_one_that_has_started(sent):
    first = queue.enqueue("add_up", unique=True)
    assert queue.enqueue("add_up", unique=True) == first
    runner.claim(first.pk)
    assert queue.enqueue("add_up", unique=True) != first


def test_a_job_that_is_announced_twice_is_claimed_once(sent):
    job = queue.enqueue("add_up")
    assert [bool(runner.claim(job.pk)) for _ in range(2)] == [True, False]


def test_a_job_queued_while_the_broker_is_down_is_sent_later(
    sent, monkeypatch, django_capture_on_commit_callbacks
):
    def refuse(job_id):
        raise OperationalError("Connection refused")

    with monkeypatch.context() as outage, django_capture_on_commit_callbacks(execute=True):
        outage.setattr(tasks.run, "delay", refuse)
        job = queue.enqueue("add_up")
    tasks.sweep()
    tasks.sweep()
    assert sent == [job.pk]


def test_only_a_job_whose_worker_fell_silent_is_sent_again(sent):
    silent = abandoned()
    runner.claim(queue.enqueue("add_up").pk)
    tasks.sweep()
    assert sent == [silent.pk]


def test_a_worker_taken_for_dead_cannot_finish_its_successors_job(sent):
    old = abandoned(parameters={"numbers": [1]})
    tasks.sweep()
    runner.claim(old.pk)
    runner.execute(old)
    assert Job.objects.get().status == "running"


def test_one_kind_of_job_leaves_a_slot_for_the_others(sent, monkeypatch):
    first, second, other = (queue.enqueue(kind) for kind in ("evaluate", "evaluate", "add_up"))

    def supervise(job):
        if job == first:
            tasks.run(second.pk)
            tasks.run(other.pk)

    monkeypatch.setattr(supervisor, "supervise", supervise)
    tasks.run(first.pk)
    assert list(Job.objects.order_by("pk").values_list("status", flat=True)) == [
        "running",
        "queued",
        "running",
    ]
    assert sent[-1] == second.pk


def test_jobs_of_a_kind_start_in_order_whichever_message_comes_first(sent, monkeypatch):
    jobs, started = [queue.enqueue("evaluate") for _ in range(3)], []
    monkeypatch.setattr(supervisor, "supervise", started.append)
    for job in [*reversed(jobs), jobs[0]]:
        tasks.run(job.pk)
    assert started == jobs


def test_a_job_that_keeps_crashing_fails(sent):
    abandoned(crashes=supervisor.MOST_CRASHES)
    tasks.sweep()
    assert (Job.objects.get().status, sent) == ("failed", [])


def test_an_admin_retries_a_failed_job_from_the_status_page(admin, client_for):
    job = Job.objects.create(kind="add_up", parameters={"numbers": [4]}, status="failed", error="Disk full")
    assert f"/jobs/{job.pk}/retry/" in client_for(admin).get("/status/").text
    client_for(admin).post(f"/jobs/{job.pk}/retry/")
    job.refresh_from_db()
    assert (job.status, job.error) == ("done", "")


def test_the_progress_bar_polls_until_the_job_ends(owner, client_for, sent):
    job = queue.enqueue("add_up", owner=owner)

    def poll():
        return client_for(owner).get(job.get_absolute_url(), headers={"HX-Request": "true"})

    assert "<progress" in poll().text
    queue.cancel(job)
    assert poll()["HX-Refresh"] == "true"


def test_only_old_finished_jobs_are_forgotten():
    Job.objects.create(kind="old", status="done", finished_at=timezone.now() - timedelta(days=31))
    Job.objects.create(kind="recent", status="done", finished_at=timezone.now())
    tasks.forget_old()
    assert Job.objects.get().kind == "recent"
