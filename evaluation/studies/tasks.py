from celery import shared_task
from django.utils import timezone

from evaluation.experiments.models import UNDO_PERIOD
from evaluation.studies.models import Questionnaire, Reply

BEAT_SCHEDULE = {"erase-withdrawn-answers": {"task": "evaluation.studies.tasks.erase", "schedule": 3600}}


@shared_task(ignore_result=True)
def erase() -> None:
    """Withdrawals and deletions that can no longer be undone."""
    before = timezone.now() - UNDO_PERIOD
    Reply.objects.filter(participant__withdrawn_at__lt=before).delete()
    Questionnaire.objects.filter(deleted_at__lt=before).delete()
