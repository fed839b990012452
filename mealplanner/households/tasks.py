from celery import shared_task

from mealplanner.households import eaters

BEAT_SCHEDULE = {
    "forget removed eaters": {"task": "mealplanner.households.tasks.forget_removed", "schedule": 6 * 3600}
}


@shared_task
def forget_removed() -> None:
    eaters.forget_removed()
