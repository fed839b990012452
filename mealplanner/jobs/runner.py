"""Runs one job in this process."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError, connection
from django.db.models import F
from django.utils import timezone

from mealplanner.jobs.kinds import JobCancelled, JobContext, JobFailed, handler_for
from mealplanner.jobs.models import Job

HEARTBEAT_SECONDS = 5
logger = logging.getLogger(__name__)


def claim(job_id: int) -> Job | None:
    """Marks a waiting job as running. Of several workers told of one job, only one gets it."""
    now = timezone.now()
    claimed = Job.objects.filter(pk=job_id, status=Job.Status.QUEUED).update(
        status=Job.Status.RUNNING, attempt=F("attempt") + 1, started_at=now, heartbeat_at=now
    )
    return Job.objects.filter(pk=job_id).first() if claimed else None


def execute(job: Job) -> None:
    """Runs a claimed job to its end, and records how it ended."""
    context = JobContext(job)

    def finish(status: str, **outcome: Any) -> None:
        context.row().update(status=status, finished_at=timezone.now(), **outcome)

    try:
        with nullcontext() if settings.JOBS_RUN_INLINE else _heartbeat(context):
            result = handler_for(job.kind)(context)
        finish(Job.Status.DONE, result=result or {})
    except JobCancelled:
        pass
    except JobFailed as error:
        finish(Job.Status.FAILED, error=str(error))
    except (OperationalError, InterfaceError):
        # The database went away. The heartbeat has stopped, so the job will be queued again.
        logger.exception("Job %s (%s) lost the database", job.pk, job.kind)
    except Exception as error:
        logger.exception("Job %s (%s) failed", job.pk, job.kind)
        finish(
            Job.Status.FAILED, error=f"An unexpected fault ({type(error).__name__}). The log has the details."
        )


@contextmanager
def _heartbeat(context: JobContext) -> Iterator[None]:
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            try:
                context.row().update(heartbeat_at=timezone.now())
            except DatabaseError:
                logger.warning("Job %s could not record its heartbeat", context.id)
            finally:
                connection.close()

    threading.Thread(target=beat, name="job-heartbeat", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
