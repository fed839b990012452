"""The Celery application.

An app declares its tasks in `tasks.py`, and its periodic ones there in a dictionary `BEAT_SCHEDULE`.
"""

import os
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mealplanner.settings")

app = Celery("mealplanner")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
app.autodiscover_tasks()


def beat_schedule() -> dict[str, dict[str, Any]]:
    from django.apps import apps

    schedule: dict[str, dict[str, Any]] = {}
    for config in apps.get_app_configs():
        if find_spec(f"{config.name}.tasks"):
            schedule |= getattr(import_module(f"{config.name}.tasks"), "BEAT_SCHEDULE", {})
    return schedule
