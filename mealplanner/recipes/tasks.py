from celery import shared_task

RETRAIN_EVERY_SECONDS = 15 * 60
_RETRAIN = "mealplanner.panel.tasks.retrain_if_stale"  # as in 0.1.0: a message may wait through an upgrade

BEAT_SCHEDULE = {
    "prune-photos": {"task": "mealplanner.recipes.tasks.prune_photos", "schedule": 6 * 3600},
    "retrain": {"task": _RETRAIN, "schedule": RETRAIN_EVERY_SECONDS},
}


@shared_task
def prune_photos() -> None:
    from mealplanner.recipes.own_photos import prune

    prune()


@shared_task(name=_RETRAIN, ignore_result=True)
def retrain_if_stale() -> None:
    from mealplanner.recipes.retraining import request_retrain
    from recommender.training import needs_retraining

    if needs_retraining():
        request_retrain(only_if_stale=True)
