from celery import shared_task

BEAT_SCHEDULE = {"prune-photos": {"task": "mealplanner.recipes.tasks.prune_photos", "schedule": 6 * 3600}}


@shared_task
def prune_photos() -> None:
    from mealplanner.recipes.own_photos import prune

    prune()
