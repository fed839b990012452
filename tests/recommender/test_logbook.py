import pytest
from django.db import OperationalError, transaction
from django.utils import timezone
from support.races import overlap

from recommender import feedback, logbook, tasks
from recommender.models import Event, WaitingLog
from recommender.tasks import store_event, store_waiting


@pytest.fixture
def with_redis(settings):
    settings.REDIS_URL = "redis://127.0.0.1:1"  # a request never calls it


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


def test_a_log_waits_for_a_worker_and_keeps_its_time(owner, with_redis, time_machine):
    time_machine.move_to("2026-03-02T12:00Z", tick=False)
    feedback.rate(owner.pk, 7, 4)
    assert not Event.objects.exists()
    time_machine.move_to("2026-03-05T09:00Z")
    store_waiting()
    event = Event.objects.get()
    assert (event.kind, event.item_id, event.value, event.time.day) == ("rate", 7, 4, 2)
    assert not WaitingLog.objects.exists()


def test_logs_that_wait_together_still_count_a_double_click_once(owner, with_redis, time_machine):
    time_machine.move_to("2026-03-02T12:00Z", tick=False)
    for kind in ("view", "add", "view", "remove", "add"):
        logbook.log_event(owner.pk, 7, kind)
    store_waiting()
    assert sorted(Event.objects.values_list("kind", flat=True)) == ["add", "add", "remove", "view"]


def test_a_log_commits_with_its_change_or_not_at_all(owner, with_redis):
    with transaction.atomic():
        feedback.rate(owner.pk, 7, 4)
        assert WaitingLog.objects.count() == 1
        transaction.set_rollback(True)
    assert not WaitingLog.objects.exists()


def test_a_log_outlasts_any_number_of_database_faults(owner, with_redis, monkeypatch):
    def restart(*arguments, **options):
        raise OperationalError("the database system is shutting down")

    feedback.rate(owner.pk, 7, 4)
    with monkeypatch.context() as patch:
        patch.setattr(Event.objects, "bulk_create", restart)
        for _ in range(20):
            with pytest.raises(OperationalError):
                store_waiting()
    store_waiting()
    assert Event.objects.count() == 1


def test_a_log_that_cannot_be_stored_is_reported_and_holds_up_no_other(owner, with_redis, caplog):
    logbook.log_event(owner.pk, 6, "add")
    logbook.log_event(owner.pk, 7, "add")
    WaitingLog.objects.filter(pk=WaitingLog.objects.earliest("pk").pk).update(fields={"colour": "red"})
    store_waiting()
    assert (Event.objects.get().item_id, WaitingLog.objects.count()) == (7, 0)
    assert "cannot be stored" in caplog.text


@pytest.mark.django_db(transaction=True)
def test_two_workers_store_a_log_once(owner, with_redis, monkeypatch):
    stored = []
    monkeypatch.setattr(tasks, "_store_events", stored.extend)
    feedback.rate(owner.pk, 7, 4)
    overlap(store_waiting, store_waiting)
    assert len(stored) == 1
