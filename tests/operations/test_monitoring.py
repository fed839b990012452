from datetime import timedelta

import pytest
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families
from support.kitchen import make_recipe

from mealplanner.celery import app, beat_schedule
from mealplanner.jobs.models import Job
from mealplanner.operations import tasks
from mealplanner.weeks.processes import solving
from recommender.models import ModelVersion
from recommender.training import retrain


@pytest.fixture
def metrics(admin, api_for):
    def scrape():
        text = api_for(admin).get("/metrics", headers={"Accept": "text/plain;version=0.0.4"}).text
        samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
        return {
            (sample.name.removeprefix("mealplanner_"), *sample.labels.values()): sample.value
            for sample in samples
        }

    return scrape


def test_health_needs_neither_a_sign_in_nor_the_database(client):
    assert client.get("/healthz").json() == {"status": "ok"}


def test_a_site_is_not_ready_until_it_is_migrated(client, db):
    assert client.get("/readyz").status_code == 200
    MigrationRecorder.Migration.objects.filter(app="jobs").delete()
    response = client.get("/readyz")
    assert (response.status_code, response.json()["database"]) == (503, "not migrated")


def test_metrics_give_the_wait_of_the_oldest_job(metrics):
    Job.objects.create(kind="retrain", queued_at=timezone.now() - timedelta(hours=1))
    assert metrics()["queue_lag_seconds", "jobs"] == pytest.approx(3600, abs=60)


def test_metrics_give_a_models_age_only_once_there_is_one(metrics):
    assert not any(name == "model_age_seconds" for name, *_ in metrics())
    make_recipe()
    (version,) = retrain()
    ModelVersion.objects.update(finished_at=timezone.now() - timedelta(hours=2))
    assert metrics()["model_age_seconds", version.spec] == pytest.approx(7200, abs=60)


def test_metrics_count_the_auto_plans_in_line(metrics):
    line = solving.line()
    with line.joined(1), line.joined(1), line.joined(2):
        assert [metrics()["solves", state] for state in ("running", "waiting")] == [2, 1]


def test_metrics_count_requests_by_route(metrics, client):
    key = ("requests_total", "GET", "/healthz", "200")
    before = metrics().get(key, 0)
    client.get("/healthz")
    assert metrics()[key] == before + 1


def test_the_status_page_warns_until_the_scheduler_is_heard(admin, client_for):
    assert "No scheduled task" in client_for(admin).get("/status/").text
    tasks.pulse()
    assert "all answering" in client_for(admin).get("/status/").text


def test_every_scheduled_task_exists():
    scheduled = {entry["task"] for entry in beat_schedule().values()}
    assert "mealplanner.jobs.tasks.sweep" in scheduled
    assert scheduled <= set(app.tasks)
