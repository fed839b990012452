import os
import re
import socket
import sqlite3
from contextlib import closing

import pytest
from support.journeys import job_process, job_reaches, plan_a_day, queue_retrain, waiting_for_the_solver
from support.servers import Site, wait_for

from mealplanner.operations.server import THREADS

pytestmark = pytest.mark.processes


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        yield site.serve()


@pytest.fixture(scope="module")
def admin(site):
    return site.api(site.create_user("ada", "admin"))


def test_an_empty_folder_becomes_a_site_that_plans_a_day(site, admin):
    assert len(plan_a_day(admin)["entries"]) == 3
    assert f"running at {site.url}/" in site.processes["web"].output()
    assert "WARNING" not in site.processes["web"].output()


def test_the_secret_key_is_made_for_this_site_and_kept_private(site):
    key = site.folder / "data" / "secret_key"
    assert len(key.read_text()) >= 50
    assert key.stat().st_mode & 0o077 == 0


def test_a_job_whose_process_is_killed_runs_again(site, admin):
    job = queue_retrain(site)
    job_process(site.processes["web"], job).kill()
    job_reaches(admin, job, "done")


def test_a_cancelled_job_that_does_not_respond_is_killed(site, admin):
    job = queue_retrain(site)
    stuck = job_process(site.processes["web"], job)
    stuck.suspend()
    admin("POST", f"jobs/{job}/cancel/")
    wait_for(lambda: not stuck.is_running())
    assert admin("GET", f"jobs/{job}/")["status"] == "cancelled"


def test_a_job_outlasts_a_killed_server(site, admin):
    job = queue_retrain(site)
    job_process(site.processes["web"], job)
    site.processes["web"].kill()
    site.serve()
    job_reaches(site.api(admin.headers["Authorization"].split()[1]), job, "done")


def test_others_are_served_while_more_wait_for_the_solver_than_work_at_once(site):
    dieter = site.api(site.create_user("dora"))
    with waiting_for_the_solver(site, THREADS + 2):
        assert len(plan_a_day(dieter)["entries"]) == 3


def test_a_signal_stops_the_server_cleanly(site):
    assert site.processes["web"].stop() == 0
    site.serve()


def test_a_port_in_use_is_named(new_site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = new_site().run("serve", "--port", taken.getsockname()[1], check=False)
    assert refused.returncode == 1
    assert re.fullmatch(r"CommandError: Port \d+ is in use\..*\n", refused.stderr)


def test_a_site_with_a_public_address_prints_a_link_for_its_first_admin(new_site):
    site = new_site(MEALPLANNER_URL="https://meals.example.org").serve()
    path = re.search(r"https://meals.example.org(/account/\S+)", site.processes["web"].output())[1]
    proxied = {"Host": "meals.example.org", "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.7"}
    assert b"role: admin" in site.api().send("GET", path, headers=proxied)[1]
    assert b"the admin" not in site.api().send("GET", "/account/sign-up/", headers=proxied)[1]
    assert site.api().send("GET", path)[0] == 301
    assert site.api().send("GET", path, headers=proxied | {"Host": "other.example.org"})[0] == 400


def test_an_embedded_database_is_copied_before_it_is_migrated(new_site):
    site = new_site()
    site.run("migrate", "accounts", "0001")
    site.create_user("ada")
    (copy,) = (site.folder / "data" / "copies").iterdir()
    with closing(sqlite3.connect(copy)) as database:
        assert database.execute("SELECT name FROM django_migrations WHERE app = 'accounts'").fetchall() == [
            ("0001_initial",)
        ]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://localhost/meals"),
        ("MEALPLANNER_DATA_DIR", os.devnull),
        ("MEALPLANNER_LIMIT_REQUESTS", "lots"),
        ("MEALPLANNER_OPEN_FOOD_FACTS_CONTACT", "yes"),
        ("MEALPLANNER_SECRET_KEY", "short"),
        ("MEALPLANNER_SIGN_UP", "maybe"),
        ("MEALPLANNER_URL", "meals.example.org"),
    ],
)
def test_a_wrong_setting_is_named_without_a_traceback(new_site, name, value):
    refused = new_site(**{name: value}).run("serve", check=False)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert name in refused.stderr
