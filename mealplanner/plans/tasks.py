from celery import shared_task

BEAT_SCHEDULE = {"prune-changes": {"task": "mealplanner.plans.tasks.prune_changes", "schedule": 6 * 3600}}


@shared_task
def prune_changes() -> None:
    from mealplanner.plans.undoing import prune

    prune()
