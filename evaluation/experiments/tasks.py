from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from mealplanner.jobs.models import Job
from mealplanner.jobs.queue import enqueue

TIDY_JOB_KIND = "tidy_research_logs"
# Hourly, so that a server which is seldom up for a whole day still tidies daily.
BEAT_SCHEDULE = {"tidy-research-logs": {"task": "evaluation.experiments.tasks.tidy_if_due", "schedule": 3600}}


@shared_task(ignore_result=True)
def tidy_if_due() -> None:
    if not Job.objects.filter(kind=TIDY_JOB_KIND, created_at__gt=timezone.now() - timedelta(days=1)).exists():
        enqueue(TIDY_JOB_KIND, unique=True)
