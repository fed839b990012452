"""Runs each job in a child process and watches over it.

A child does not hold the web server's GIL, gives its memory back, and can be stopped at any point.
"""

import logging
import os
import subprocess
import sys
import threading
from contextlib import suppress
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import F, QuerySet
from django.utils import timezone

from mealplanner.jobs.models import Job

HEARTBEAT_SECONDS = 2
# A cancelled job gets this long to notice and tidy up.
GRACE_SECONDS = 5
PRESUMED_DEAD_AFTER = timedelta(seconds=30)
MOST_CRASHES = 3
_OWN_GROUP = 0 if os.name == "posix" else None  # Ctrl-C is for the parent, which hands the job back.

logger = logging.getLogger(__name__)
_children: dict[subprocess.Popen[bytes], Job] = {}
_stopping = threading.Event()


def supervise(job: Job) -> None:
    # -P keeps the working directory off the path.
    command = [sys.executable, "-P", "-m", "mealplanner.jobs.child", str(job.pk), str(job.attempt)]
    logger.info("Job %s (%s) started", job.pk, job.kind)
    with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=_OWN_GROUP) as child:
        _children[child] = job
        try:
            while not _ends_within(child, HEARTBEAT_SECONDS):
                if not _still_wanted(job) and not _ends_within(child, GRACE_SECONDS):
                    child.kill()
        finally:
            del _children[child]
    logger.info("Job %s (%s) ended with exit status %s", job.pk, job.kind, child.returncode)
    if not _stopping.is_set():
        recover(job.this_attempt())


def _ends_within(child: subprocess.Popen[bytes], seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        child.wait(seconds)
    return child.returncode is not None


def _still_wanted(job: Job) -> bool:
    try:
        return bool(job.this_attempt().update(heartbeat_at=timezone.now()))
    except DatabaseError:
        connection.close()
        return True


def recover(crashed: QuerySet[Job]) -> None:
    """Queues interrupted jobs again, but gives up on one that keeps bringing its process down."""
    if not crashed.exists():
        return
    crashed.filter(crashes__gte=MOST_CRASHES).update(
        status=Job.Status.FAILED,
        finished_at=timezone.now(),
        error=f"It was interrupted {MOST_CRASHES + 1} times. The machine may be short of memory or disk.",
    )
    crashed.update(crashes=F("crashes") + 1, **Job.waiting_again())


def recover_abandoned(silent_for: timedelta = PRESUMED_DEAD_AFTER) -> None:
    recover(Job.objects.filter(status=Job.Status.RUNNING, heartbeat_at__lte=timezone.now() - silent_for))


def is_stopping() -> bool:
    return _stopping.is_set()


def stop() -> None:
    """Ends this process's jobs and hands them back, for a worker that is shutting down."""
    _stopping.set()
    for child, job in list(_children.items()):
        child.kill()
        child.wait()
        with suppress(DatabaseError):
            job.this_attempt().update(**Job.waiting_again())
