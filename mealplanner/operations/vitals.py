"""The facts behind the status page, the metrics and the readiness check."""

import shutil
import tempfile
import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.core.cache import cache
from django.db import Error as DatabaseError
from django.db.models import Count, Min
from django.utils import timezone

from mealplanner.jobs.models import Job
from mealplanner.web import disk
from mealplanner.web.broker import ask_redis
from mealplanner.web.database import is_migrated
from recommender.models import ModelVersion, WaitingLog

PULSE_KEY = "mealplanner:pulse"
LONGEST_SILENCE = 60
DISK_FULL = "disk full"
LOW_BYTES = 500 * 1024**2


@dataclass(frozen=True)
class Backlog:
    waiting: int
    lag_seconds: float


@dataclass(frozen=True)
class Disks:
    """The places that cannot be written to, and those that soon may not be."""

    full: list[str]
    low: list[str]
    are_all_known: bool

    @property
    def state(self) -> str:
        return "full" if self.full else "low" if self.low else "ok" if self.are_all_known else "unknown"


def _seconds_since(moment: datetime) -> float:
    return max(0.0, (timezone.now() - moment).total_seconds())


def database_state() -> str:
    try:
        if not is_migrated():
            return "not migrated"
    except DatabaseError as error:
        return DISK_FULL if disk.is_disk_full(error) else "down"
    return DISK_FULL if disk.database_is_full() else "ok"


def _folders() -> dict[str, Path]:
    """Each may be a disk of its own. Uploads and models pass through the temporary one."""
    folders = {
        "data": settings.DATA_DIR,
        "files": Path(settings.MEDIA_ROOT),
        "temporary": Path(tempfile.gettempdir()),
    }
    return {name: folder for name, folder in folders.items() if folder.is_dir()}


def free_bytes() -> dict[str, int]:
    return {name: shutil.disk_usage(folder).free for name, folder in _folders().items()}


def disks(database: str) -> Disks:
    """`database` is its state."""
    folders, free = _folders(), free_bytes()
    full = [str(folder) for folder in folders.values() if disk.is_full(folder)]
    if database == DISK_FULL and not settings.EMBEDDED_DATABASE:
        full.append("PostgreSQL")
    # A temporary folder is often small by design.
    low = [str(folders[name]) for name in folders if name != "temporary" and free[name] < LOW_BYTES]
    return Disks(full, low, are_all_known=settings.EMBEDDED_DATABASE or database in ("ok", DISK_FULL))


def broker_state() -> str:
    return "ok" if settings.EMBEDDED_WORKER or ask_redis(lambda redis: redis.ping()) else "down"


def record_pulse() -> None:
    cache.set(PULSE_KEY, time.time(), None)
    ask_redis(lambda redis: redis.set(PULSE_KEY, time.time()))


def seconds_since_pulse() -> float | None:
    last = cache.get(PULSE_KEY) if settings.EMBEDDED_WORKER else ask_redis(lambda redis: redis.get(PULSE_KEY))
    return None if last is None else max(0.0, time.time() - float(last))


def job_backlog() -> Backlog:
    queued = Job.objects.filter(status=Job.Status.QUEUED).aggregate(
        count=Count("pk"), oldest=Min("queued_at")
    )
    return Backlog(queued["count"], _seconds_since(queued["oldest"]) if queued["oldest"] else 0.0)


def event_backlog() -> Backlog:
    waiting = WaitingLog.objects.aggregate(count=Count("pk"), oldest=Min("time"))
    return Backlog(waiting["count"], _seconds_since(waiting["oldest"]) if waiting["oldest"] else 0.0)


def job_counts() -> dict[str, int]:
    counted = Job.objects.values_list("status").annotate(Count("pk"))
    return dict.fromkeys(Job.Status.values, 0) | dict(counted)


def serving_models() -> list[tuple[str, ModelVersion | None, float | None]]:
    """Each algorithm in use, with the version that serves it and that version's age in seconds."""
    from recommender.live_algorithm import specs_in_use
    from recommender.training import ready_version

    versions = {spec: ready_version(spec) for spec in specs_in_use()}
    return [
        (spec, version, _seconds_since(version.finished_at) if version and version.finished_at else None)
        for spec, version in versions.items()
    ]
