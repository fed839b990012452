"""The commands of docker-compose.yml as local processes, on a real PostgreSQL and Redis."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from prometheus_client.parser import text_string_to_metric_families
from redis import Redis
from support.clock import real_time
from support.journeys import job_process, job_reaches, plan_a_day, queue_retrain, waiting_for_the_solver
from support.servers import Site, wait_for

from mealplanner.operations import alive
from mealplanner.operations.production import THREADS

pytestmark = pytest.mark.processes


@pytest.fixture(scope="module")
def site(postgresql, redis, prepared, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), DATABASE_URL=postgresql.url, REDIS_URL=redis.url) as site:
        yield prepared(site).start_production()


@pytest.fixture(scope="module")
def admin(site):
    return site.api(site.create_user("root", "admin"))


@pytest.fixture
def dieter(site, request):
    return site.api(site.create_user(request.node.name[:100]))


def metric(admin, name, **labels):
    families = text_string_to_metric_families(admin("GET", "/metrics").decode())
    return sum(
        sample.value
        for family in families
        for sample in family.samples
        if sample.name == f"mealplanner_{name}" and labels.items() <= sample.labels.items()
    )


def test_events_wait_for_a_worker_and_are_logged_once(site, admin, dieter, postgresql):
    site.processes["events"].stop()
    before = postgresql.count("recommender_impression")
    plan_a_day(dieter)
    assert postgresql.count("recommender_impression") == before
    assert metric(admin, "queue_lag_seconds", queue="events") > 0
    site.processes["events"].start()
    wait_for(lambda: postgresql.count("recommender_impression") == before + 3)


def test_a_stopped_worker_hands_its_job_back(site, admin):
    job = queue_retrain(site)
    job_process(site.processes["jobs"], job)
    assert site.processes["jobs"].stop() == 0
    assert admin("GET", f"jobs/{job}/")["status"] == "queued"
    site.processes["jobs"].start()
    job_reaches(admin, job, "done")


def test_planning_goes_on_without_redis_and_jobs_follow(site, admin, dieter, redis, postgresql):
    wait_for(lambda: not postgresql.count("recommender_waitinglog"))
    before = postgresql.count("recommender_impression")
    redis.process.kill()
    assert len(plan_a_day(dieter)["entries"]) == 3
    assert admin("GET", "/readyz")["broker"] == "down"
    job = queue_retrain(site)
    redis.start()
    job_reaches(admin, job, "done")
    wait_for(lambda: postgresql.count("recommender_impression") == before + 3)


def test_workers_outlast_a_redis_that_refuses_writes(site, dieter, redis, postgresql):
    """As it does when its disk is full."""
    worker = site.processes["events"]
    wait_for(lambda: not postgresql.count("recommender_waitinglog"))
    before, said = postgresql.count("recommender_impression"), worker.output()
    with Redis.from_url(redis.url) as client:
        client.config_set("min-replicas-to-write", 1)
        try:
            plan_a_day(dieter)
            wait_for(lambda: "ResponseError" in worker.output().removeprefix(said))
        finally:
            client.config_set("min-replicas-to-write", 0)
    worker.wait_until(lambda: postgresql.count("recommender_impression") == before + 3)


def test_the_site_recovers_from_a_restart_of_postgresql(site, admin, dieter, postgresql):
    postgresql.stop()
    assert [admin.send("GET", path)[0] for path in ("/healthz", "/readyz", "recipes/")] == [200, 503, 503]
    postgresql.start()
    assert len(plan_a_day(dieter)["entries"]) == 3
    job_reaches(admin, queue_retrain(site), "done")


def test_those_who_wait_for_the_solver_hold_no_thread_or_connection_that_others_need(
    site, dieter, postgresql
):
    with waiting_for_the_solver(site, 2 * THREADS + 2):
        assert len(plan_a_day(dieter)["entries"]) == 3
        for process in site.processes["web"].family():
            ports = [each.raddr.port for each in process.net_connections() if each.raddr]
            assert ports.count(postgresql.port) <= THREADS


def test_metrics_add_up_all_web_processes(site, admin):
    before = metric(admin, "requests_total", route="/healthz")
    for _ in range(20):
        site.api()("GET", "/healthz")
    assert metric(admin, "requests_total", route="/healthz") == before + 20


def test_workers_and_beat_pass_their_health_checks(site):
    with real_time():
        wait_for(
            lambda: all(alive.is_fresh(site.folder / f"{name}.alive") for name in ("events", "jobs", "beat"))
        )


@pytest.mark.parametrize("name", ["web", "events", "jobs", "beat"])
def test_logs_are_json(site, admin, name):
    admin("GET", "account/")
    # Celery's signal handler cannot use logging, so it prints its one line.
    for line in set(site.processes[name].output().splitlines()) - {"", "worker: Warm shutdown (MainProcess)"}:
        assert {"time", "level", "message"} <= set(json.loads(line))


def contents(backup):
    with ZipFile(backup) as archive:
        tables = [
            name for name in archive.namelist() if name.startswith("tables/") and "cataloguestate" not in name
        ]
        rows = {name: [json.loads(line) for line in archive.open(name)] for name in tables}
        return rows | {name: archive.read(name) for name in archive.namelist() if name.startswith("files/")}


def test_a_backup_goes_from_postgresql_to_sqlite_and_back(site, dieter, postgresql, new_site, tmp_path):
    plan_a_day(dieter)
    wait_for(lambda: not postgresql.count("recommender_waitinglog"))
    (site.folder / "data/files/photos").mkdir()
    (site.folder / "data/files/photos/stew.jpg").write_bytes(b"a photo")
    site.run("backup", tmp_path / "0.zip")
    original = contents(tmp_path / "0.zip")
    for step, target in enumerate([new_site(), new_site(DATABASE_URL=postgresql.new_database())]):
        target.run("restore", tmp_path / f"{step}.zip")
        target.run("backup", tmp_path / f"{step + 1}.zip")
        assert contents(tmp_path / f"{step + 1}.zip") == original
        target.create_user("newcomer")
    assert original["files/photos/stew.jpg"] == b"a photo"
    assert original["tables/plans.entry.jsonl"]


def test_serve_alone_runs_a_site_on_postgresql_and_redis(postgresql, redis, new_site):
    site = new_site(
        DATABASE_URL=postgresql.new_database(), REDIS_URL=redis.url.removesuffix("0") + "1"
    ).serve()
    admin = site.api(site.create_user("ada", "admin"))
    plan_a_day(admin)
    job_reaches(admin, queue_retrain(site), "done")
    wait_for(lambda: site.python("print(Impression.objects.count())") == 3)


def test_commands_leave_migrating_postgresql_to_the_operator(postgresql, new_site):
    refused = new_site(DATABASE_URL=postgresql.new_database()).run("create_user", "ada", check=False)
    assert "mealplanner migrate" in refused.stderr


def test_an_older_backup_is_read_again_by_the_running_site(postgresql, redis, new_site, prepared):
    site = new_site(DATABASE_URL=postgresql.new_database(), REDIS_URL=redis.url.removesuffix("0") + "2")
    prepared(site).serve()
    restored = site.run("restore", Path(__file__).parent / "backups/0.1.0.zip")
    assert "earlier release" in restored.stderr
    wait_for(lambda: site.python("print(Recipe.objects.filter(reader_version=0).count())") == 0, every=3)
