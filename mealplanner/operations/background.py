"""Celery's worker and beat, as processes of their own or as threads of the embedded server."""

import logging
import signal
import socket
import threading
import time
from typing import Any

from celery.beat import Service
from celery.signals import after_task_publish, setup_logging, worker_ready, worker_shutting_down
from django.conf import settings
from django.core.management import CommandError

from mealplanner.celery import app
from mealplanner.jobs import supervisor
from mealplanner.operations import alive
from mealplanner.web import disk

QUEUES = tuple(settings.CELERY_TASK_QUEUES)
# Workers never talk to each other.
ALONE = {"without_gossip": True, "without_heartbeat": True, "without_mingle": True}
SECONDS_BETWEEN_TRIES = 10

logger = logging.getLogger(__name__)


def beat() -> Service:
    """Its file remembers the last runs, so that a daily task still runs on a machine that is off at night."""
    app.loader.import_default_modules()
    return Service(app, max_interval=5, schedule_filename=str(settings.DATA_DIR / "schedule"))


def keep_beating() -> None:
    """Celery's beat ends when it cannot write its file."""
    while True:
        try:
            beat().start()
            return
        except OSError as error:
            if not (disk.is_disk_full(error) or disk.is_full(settings.DATA_DIR)):
                raise
            logger.warning("Scheduled tasks wait for space in %s: %s", settings.DATA_DIR, error)
        time.sleep(SECONDS_BETWEEN_TRIES)


def start_threads() -> None:
    app.loader.import_default_modules()
    controller: Any = app.WorkController
    worker = controller(
        pool_cls="threads",
        # Jobs only wait for their child processes. The two spare threads keep short tasks moving.
        concurrency=settings.JOBS_AT_ONCE + 2,
        prefetch_multiplier=0,
        queues=QUEUES,
        use_eventloop=False,
        **ALONE,
    )
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    threading.Thread(target=keep_beating, name="beat", daemon=True).start()


def run_worker(queue: str) -> int:
    if queue == "jobs":
        worker_shutting_down.connect(lambda **_: supervisor.stop(), weak=False)
        options = {"pool_cls": "threads", "concurrency": settings.JOBS_AT_ONCE, "prefetch_multiplier": 1}
    else:
        options = {"pool_cls": "prefork", "concurrency": 2, "prefetch_multiplier": 16}
    # With a receiver here, Celery leaves logging as Django has set it up.
    setup_logging.connect(lambda **_: None, weak=False)
    logging.captureWarnings(True)
    # The consumer's timer runs only while its loop turns, which it does not without the broker.
    worker_ready.connect(lambda sender, **_: sender.timer.call_repeatedly(5, alive.touch), weak=False)
    worker_class: Any = app.Worker
    worker = worker_class(
        queues=[queue], hostname=f"{queue}@{socket.gethostname()}", quiet=True, **options, **ALONE
    )
    worker.start()
    return int(worker.exitcode or 0)


def run_beat() -> None:
    after_task_publish.connect(alive.touch)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    keep_beating()


def require_redis() -> None:
    if settings.EMBEDDED_WORKER:
        raise CommandError("This needs REDIS_URL. Without Redis, `mealplanner serve` runs everything.")
