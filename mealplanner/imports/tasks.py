from celery import shared_task

BEAT_SCHEDULE = {
    "discard-abandoned-imports": {
        "task": "mealplanner.imports.tasks.discard_abandoned",
        "schedule": 6 * 3600,
    },
}


@shared_task
def discard_abandoned() -> None:
    from mealplanner.imports import runs  # the readers are too heavy to load in every process

    runs.discard_abandoned()
