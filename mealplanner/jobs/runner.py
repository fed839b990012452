"""Runs one job in this process."""

import logging
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.db.models import F
from django.utils import timezone

from mealplanner.jobs.kinds import JobCancelled, JobContext, JobFailed, handler_for
from mealplanner.jobs.models import Job
from mealplanner.web.disk import is_disk_full

logger = logging.getLogger(__name__)


def claim(job_id: int) -> Job | None:
    """Marks a waiting job as running. Of several workers told of one job, only one gets it."""
    job = Job.objects.filter(pk=job_id, status=Job.Status.QUEUED).first()
    now = timezone.now()
    if job is None or not Job.objects.filter(pk=job_id, status=job.status, attempt=job.attempt).update(
        status=Job.Status.RUNNING, attempt=F("attempt") + 1, started_at=now, heartbeat_at=now
    ):
        return None
    job.attempt += 1
    return job


def execute(job: Job) -> None:
    """Runs a claimed job to its end, and records how it ended."""

    def finish(status: str, **outcome: Any) -> None:
        job.this_attempt().update(status=status, finished_at=timezone.now(), **outcome)

    try:
        result = handler_for(job.kind)(JobContext(job))
        finish(Job.Status.DONE, result=result or {})
    except JobCancelled:
        pass
    except JobFailed as error:
        finish(Job.Status.FAILED, error=str(error).replace("\0", ""))
    except Exception as error:
        if is_disk_full(error):
            # If not even this can be written, the job is queued again once there is room.
            finish(Job.Status.FAILED, error="The server’s disk is full. Free some space, then retry.")
            return
        if isinstance(error, OperationalError | InterfaceError) and not settings.JOBS_RUN_INLINE:
            raise  # The database went away. As after any crash, the job is queued again.
        logger.exception("Job %s (%s) failed", job.pk, job.kind)
        finish(
            Job.Status.FAILED, error=f"An unexpected fault ({type(error).__name__}). The log has the details."
        )
