from django.utils import timezone
from kombu.exceptions import OperationalError

from recommender import logbook
from recommender.models import Event
from recommender.tasks import store_event


def test_a_task_delivered_twice_logs_once(owner):
    fields = {
        "key": "a",
        "user_id": owner.pk,
        "item_id": 1,
        "kind": "view",
        "time": timezone.now().isoformat(),
    }
    store_event(fields)
    store_event(fields)
    assert Event.objects.count() == 1


def test_events_are_logged_inline_while_the_broker_is_down(
    owner, settings, monkeypatch, django_capture_on_commit_callbacks
):
    attempts = []

    def refuse(*args, **options):
        attempts.append(args)
        raise OperationalError("Connection refused")

    settings.REDIS_URL = "redis://broker.invalid"
    monkeypatch.setattr(store_event, "apply_async", refuse)
    monkeypatch.setattr(logbook, "_broker_failed_at", -float("inf"))
    with django_capture_on_commit_callbacks(execute=True):
        logbook.log_event(owner.pk, 1, "view")
        logbook.log_event(owner.pk, 2, "view")
    assert (Event.objects.count(), len(attempts)) == (2, 1)
