from celery import shared_task

from mealplanner.jobs.queue import enqueue

# Hourly, so that a server which is seldom up for a whole day still tracks daily.
BEAT_SCHEDULE = {"track-live-models": {"task": "evaluation.runs.tasks.track_and_purge", "schedule": 3600}}


@shared_task(ignore_result=True)
def track_and_purge() -> None:
    from evaluation.runs import runner, tracking  # they import numpy, which no other command should wait for

    runner.purge()
    if tracking.is_due():
        enqueue(tracking.JOB_KIND, unique=True)
