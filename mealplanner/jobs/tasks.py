import logging
import threading
from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.db.models import Q
from django.utils import timezone
from kombu.exceptions import KombuError

from mealplanner.jobs import runner, supervisor
from mealplanner.jobs.models import Job

KEPT_FOR = timedelta(days=30)
# The in-memory broker reaches only its own process, so a server looks often for jobs that commands queued.
SWEEP_SECONDS = 2 if settings.EMBEDDED_WORKER else 10
RESEND_AFTER = timedelta(seconds=30)

BEAT_SCHEDULE = {
    "sweep jobs": {
        "task": "mealplanner.jobs.tasks.sweep",
        "schedule": SWEEP_SECONDS,
        "options": {"expires": 60},
    },
    "forget old jobs": {"task": "mealplanner.jobs.tasks.forget_old", "schedule": 6 * 3600},
}

logger = logging.getLogger(__name__)
_slots = threading.BoundedSemaphore(settings.JOBS_AT_ONCE)


@shared_task(acks_late=False, autoretry_for=())
def run(job_id: int) -> None:
    """With every slot taken the message is dropped, and a later sweep sends it again."""
    if supervisor.is_stopping() or not _slots.acquire(blocking=False):
        return
    try:
        if job := runner.claim(job_id):
            supervisor.supervise(job)
    finally:
        _slots.release()


def send(job_id: int) -> None:
    try:
        run.delay(job_id)
    except KombuError as error:
        logger.warning("Job %s waits for the broker: %s", job_id, error)
        return
    if not settings.EMBEDDED_WORKER:
        Job.objects.filter(pk=job_id).update(sent_at=timezone.now())


@shared_task(autoretry_for=())
def sweep() -> None:
    """Makes up for lost messages and dead workers."""
    supervisor.recover_abandoned()
    unheard_of = Q(sent_at=None) | Q(sent_at__lt=timezone.now() - RESEND_AFTER)
    waiting = Job.objects.filter(unheard_of, status=Job.Status.QUEUED).order_by("queued_at")
    for job_id in waiting.values_list("pk", flat=True)[:20]:
        send(job_id)


@shared_task
def forget_old() -> None:
    Job.objects.filter(finished_at__lt=timezone.now() - KEPT_FOR).delete()
