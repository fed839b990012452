"""The Celery application.

An app declares its tasks in `tasks.py`, and its periodic ones there in a dictionary `BEAT_SCHEDULE`.
"""

import os
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from celery import Celery
from celery.signals import import_modules
from django.db import InterfaceError, OperationalError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mealplanner.settings")

# Django's checks would import every view into each worker.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = Celery("mealplanner")
# Every task is idempotent, so one that meets a database outage tries again, for a quarter of an hour.
app.Task.autoretry_for = (OperationalError, InterfaceError)  # type: ignore[attr-defined]
app.Task.default_retry_delay = 10
app.Task.max_retries = 90
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
app.autodiscover_tasks()


@import_modules.connect
def _set_schedule(**signal: Any) -> None:
    """Sent as a worker or beat starts, once Django is set up."""
    app.conf.beat_schedule = beat_schedule()


def beat_schedule() -> dict[str, dict[str, Any]]:
    from django.apps import apps

    schedule: dict[str, dict[str, Any]] = {}
    for config in apps.get_app_configs():
        if find_spec(f"{config.name}.tasks"):
            schedule |= getattr(import_module(f"{config.name}.tasks"), "BEAT_SCHEDULE", {})
    return schedule
