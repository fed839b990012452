from celery import shared_task

RETRAIN_EVERY_SECONDS = 15 * 60

BEAT_SCHEDULE = {
    "retrain": {"task": "mealplanner.panel.tasks.retrain_if_stale", "schedule": RETRAIN_EVERY_SECONDS}
}


@shared_task(ignore_result=True)
def retrain_if_stale() -> None:
    from mealplanner.recipes.retraining import request_retrain
    from recommender.training import needs_retraining

    if needs_retraining():
        request_retrain(only_if_stale=True)
