"""`kill -9` of a command's first process alone, as the kernel does when it runs out of memory."""

from contextlib import contextmanager, suppress

import psutil
import pytest
from support.journeys import queue_retrain
from support.servers import Site, wait_for

pytestmark = pytest.mark.processes


@pytest.fixture(scope="module")
def site(redis, prepared, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), REDIS_URL=redis.url) as site:
        yield prepared(site)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def children_of(process, count):
    """Those that a failed test leaves are ended."""
    children = process.wait_until(lambda: len(family := process.family()) > count and family[1:])
    try:
        yield children
    finally:
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()


def kill_alone(process):
    process.popen.kill()
    process.popen.wait()


def test_web_workers_end_with_their_master_and_a_restart_gets_the_port(site):
    web = site.launch("web", "web", "--port", site.port, "--processes", 2)
    site.wait_until_ready()
    with children_of(web, 2) as workers:
        kill_alone(web)
        wait_for(lambda: all(map(has_ended, workers)))
    web.start()
    site.wait_until_ready()


def test_the_events_pool_ends_with_its_worker(site, tmp_path):
    alive = tmp_path / "alive"
    worker = site.launch("events", "worker", "events", MEALPLANNER_ALIVE_FILE=str(alive))
    worker.wait_until(alive.exists)
    with children_of(worker, 2) as pool:
        kill_alone(worker)
        wait_for(lambda: all(map(has_ended, pool)))


def test_a_job_does_not_go_on_without_its_worker(site):
    worker = site.launch("jobs", "worker", "jobs")
    job = queue_retrain(site)
    with children_of(worker, 1) as (child,):
        kill_alone(worker)
        wait_for(lambda: has_ended(child))
    assert site.python(f"print(json.dumps(Job.objects.get(pk={job}).status))") == "running"
