from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from mealplanner.accounts.models import Invitation, Submission
from mealplanner.accounts.once import REMEMBERED_FOR

BEAT_SCHEDULE = {
    "forget expired sign-ins": {"task": "mealplanner.accounts.tasks.forget_expired", "schedule": 6 * 3600}
}


@shared_task
def forget_expired() -> None:
    SessionStore.clear_expired()
    Invitation.objects.filter(expires_at__lt=timezone.now()).delete()
    Submission.objects.filter(sent_at__lt=timezone.now() - REMEMBERED_FOR).delete()
