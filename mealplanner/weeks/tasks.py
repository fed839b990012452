import datetime as dt

from celery import shared_task
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.weeks.models import Menu, Offer, Repeat

BEAT_SCHEDULE = {"tend-weeks": {"task": "mealplanner.weeks.tasks.tend_weeks", "schedule": 6 * 3600}}

_UNDO_KEPT = dt.timedelta(days=30)


@shared_task
def tend_weeks() -> None:
    """Keep recurring meals planned ahead, and forget what is too old to undo."""
    running = Repeat.objects.filter(stopped_at=None, user__is_active=True)
    for user_id in running.values_list("user_id", flat=True).distinct():
        plan_ahead.delay(user_id)
    old = timezone.now() - _UNDO_KEPT
    Offer.objects.filter(created_at__lt=old).delete()
    Menu.objects.filter(deleted_at__lt=old).delete()
    Repeat.objects.filter(stopped_at__lt=old).delete()


@shared_task
def plan_ahead(user_id: int) -> None:
    from mealplanner.weeks.repeats import coming_days, plan_repeats

    if user := User.objects.filter(pk=user_id).first():
        plan_repeats(user, coming_days(user))
