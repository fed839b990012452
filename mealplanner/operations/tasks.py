from celery import shared_task

from mealplanner.operations import vitals

BEAT_SCHEDULE = {
    "pulse": {"task": "mealplanner.operations.tasks.pulse", "schedule": 5, "options": {"expires": 30}},
}


@shared_task
def pulse() -> None:
    """Shows that beat, the broker and a worker are all alive."""
    vitals.record_pulse()
