from celery import shared_task

BEAT_SCHEDULE = {
    "discard-abandoned-imports": {
        "task": "mealplanner.imports.tasks.discard_abandoned",
        "schedule": 6 * 3600,
    },
    # For a restore, a database that was migrated by hand, or a job that a worker of the old release refused.
    "reread-old-recipes": {
        "task": "mealplanner.imports.tasks.reread_if_needed",
        "schedule": 15,
        "options": {"expires": 60},
    },
}


@shared_task
def reread_if_needed() -> None:
    from mealplanner.imports import upgrading

    upgrading.start_if_needed(pause=upgrading.PAUSE_AFTER_A_STOP)


@shared_task
def discard_abandoned() -> None:
    from mealplanner.imports import runs  # the readers are too heavy to load in every process

    runs.discard_abandoned()
