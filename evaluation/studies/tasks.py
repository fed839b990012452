from celery import shared_task
from django.db.models import F, Q
from django.utils import timezone

from evaluation.experiments.models import UNDO_PERIOD
from evaluation.studies.models import LastShown, Questionnaire, Reply

BEAT_SCHEDULE = {"erase-withdrawn-answers": {"task": "evaluation.studies.tasks.erase", "schedule": 3600}}


@shared_task(ignore_result=True)
def erase() -> None:
    """Withdrawals and deletions that can no longer be undone."""
    before = timezone.now() - UNDO_PERIOD
    left = Q(participant__withdrawn_at__lt=before)
    # Someone may have joined afresh, after their week, before this ran.
    Reply.objects.filter(left | Q(time__lt=F("participant__enrolled_at"))).delete()
    LastShown.objects.filter(left).delete()
    Questionnaire.objects.filter(deleted_at__lt=before).delete()
