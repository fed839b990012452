"""Starting, cancelling and retrying jobs."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.jobs import runner, tasks
from mealplanner.jobs.models import Job


def enqueue(
    kind: str, parameters: dict[str, Any] | None = None, owner: User | None = None, unique: bool = False
) -> Job:
    """Queues a job. With `unique`, an equal job that has not started yet is returned instead."""
    parameters = parameters or {}
    if unique:
        for waiting in Job.objects.filter(kind=kind, owner=owner, status=Job.Status.QUEUED):
            if waiting.parameters == parameters:
                return waiting
    job = Job.objects.create(kind=kind, parameters=parameters, owner=owner)
    _start(job)
    return job


def cancel(job: Job) -> None:
    Job.objects.filter(pk=job.pk, status__in=[Job.Status.QUEUED, Job.Status.RUNNING]).update(
        status=Job.Status.CANCELLED, finished_at=timezone.now()
    )
    job.refresh_from_db()


def retry(job: Job) -> None:
    if Job.objects.filter(pk=job.pk, status__in=[Job.Status.FAILED, Job.Status.CANCELLED]).update(
        crashes=0, **Job.waiting_again()
    ):
        _start(job)
    job.refresh_from_db()


def _start(job: Job) -> None:
    if not settings.JOBS_RUN_INLINE:
        transaction.on_commit(lambda: tasks.send(job.pk), robust=True)
    elif claimed := runner.claim(job.pk):
        runner.execute(claimed)
        job.refresh_from_db()
