import logging
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone
from kombu.exceptions import KombuError

from mealplanner.celery import Task
from mealplanner.jobs import runner, supervisor
from mealplanner.jobs.models import Job

KEPT_FOR = timedelta(days=30)
# The in-memory broker reaches only its own process, so a server looks often for jobs that commands queued.
SWEEP_SECONDS = 2 if settings.EMBEDDED_WORKER else 10
RESEND_AFTER = timedelta(seconds=30)
SENT_OF_EACH_KIND = 8

BEAT_SCHEDULE = {
    "sweep jobs": {
        "task": "mealplanner.jobs.tasks.sweep",
        "schedule": SWEEP_SECONDS,
        "options": {"expires": 60},
    },
    "forget old jobs": {"task": "mealplanner.jobs.tasks.forget_old", "schedule": 6 * 3600},
}

logger = logging.getLogger(__name__)
_running: Counter[str] = Counter()
_counting = threading.Lock()


@contextmanager
def _slot(kind: str) -> Iterator[bool]:
    """One kind never takes every slot, so that hours of evaluation hold up no import or retraining."""
    with _counting:
        granted = _running.total() < settings.JOBS_AT_ONCE and _running[kind] < max(
            1, settings.JOBS_AT_ONCE - 1
        )
        _running[kind] += granted
    try:
        yield granted
    finally:
        with _counting:
            _running[kind] -= granted


# It only watches over the child, which waits for a restore, and which a restore cancels.
@shared_task(base=Task, acks_late=False, autoretry_for=(), waits_for_restore=False)
def run(job_id: int) -> None:
    """Without a free slot the message is dropped. The job is sent again when a slot frees, or by a sweep."""
    kind = Job.objects.filter(pk=job_id).values_list("kind", flat=True).first()
    if kind is None or supervisor.is_stopping():
        return
    with _slot(kind) as granted:
        if not granted or not (job := _claim_oldest(kind)):
            return
        supervisor.supervise(job)
    if not supervisor.is_stopping():  # This worker could take the message itself, and drop it.
        _send_next(Job.objects.all())


def _claim_oldest(kind: str) -> Job | None:
    """Messages race for a slot, so the one that wins need not be the one that has waited longest."""
    waiting = Job.objects.filter(kind=kind, status=Job.Status.QUEUED).order_by("queued_at", "pk")
    return next(filter(None, map(runner.claim, list(waiting.values_list("pk", flat=True)))), None)


def _send_next(jobs: QuerySet[Job]) -> None:
    seen: Counter[str] = Counter()
    for job_id, kind in jobs.filter(status=Job.Status.QUEUED).order_by("queued_at").values_list("pk", "kind"):
        seen[kind] += 1
        if seen[kind] <= SENT_OF_EACH_KIND:
            send(job_id)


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
    _send_next(Job.objects.filter(unheard_of))


@shared_task
def forget_old() -> None:
    Job.objects.filter(finished_at__lt=timezone.now() - KEPT_FOR).delete()
