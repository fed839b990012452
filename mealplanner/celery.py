"""The Celery application.

An app declares its tasks in `tasks.py`, and its periodic ones there in a dictionary `BEAT_SCHEDULE`.
"""

import os
from contextlib import nullcontext
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from celery import Celery
from celery.contrib.django.task import DjangoTask
from celery.signals import import_modules
from django.db import InterfaceError, OperationalError

from mealplanner.restore_gate import using_data

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mealplanner.settings")

# Django's checks would import every view into each worker.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")


class Task(DjangoTask):  # type: ignore[type-arg]
    # Every task is idempotent, so one that meets a database outage tries again, for a quarter of an hour.
    autoretry_for: tuple[type[BaseException], ...] = (OperationalError, InterfaceError)
    default_retry_delay = 10
    max_retries = 90
    waits_for_restore = True

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        with using_data() if self.waits_for_restore else nullcontext():
            return super().__call__(*args, **kwargs)


app: "Celery[Any]" = Celery("mealplanner", task_cls=Task)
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
