"""Real sites on a small file system, which is filled and then freed."""

import io
import os
import subprocess
import sys
from contextlib import contextmanager
from pwd import getpwnam

import pytest
from PIL import Image
from support.servers import PostgreSQL, Site
from support.small_disk import SmallDisk

from benchmarks.support import ROOT

pytestmark = pytest.mark.processes
RATING = ("PUT", "recipes/1/rating/", {"value": 4})


def open_site(site):
    """One recipe, so that no time goes on the starter collection. Gives the admin's API and browser."""
    site.run("migrate")
    token, session = site.python(f"""
import sys; sys.path.append({str(ROOT / "tests")!r})
from django.test import Client
from support.kitchen import make_recipe
from support.people import make_user
make_recipe()
admin, browser = make_user("ada", role="admin", password=None), Client()
browser.force_login(admin)
print(json.dumps([ApiToken.issue(admin, "Test")[1], browser.cookies["sessionid"].value]))""")
    browser = site.api()
    browser.headers |= {"Cookie": f"sessionid={session}; csrftoken={'c' * 32}", "X-CSRFToken": "c" * 32}
    return site.api(token), browser


def site_on(disk, folder, **environment):
    (disk.from_outside / "tmp").mkdir()
    places = {"MEALPLANNER_DATA_DIR": str(disk.folder / "data"), "TMPDIR": str(disk.folder / "tmp")}
    return Site(folder, [*disk.enter, sys.executable, "-m", "mealplanner"], **places, **environment)


@contextmanager
def postgresql_on_a_small_disk():
    if not PostgreSQL.program:
        pytest.skip("PostgreSQL is not installed")
    server = PostgreSQL()
    with SmallDisk(server.folder / "disk", 80) as disk:
        subprocess.run([*disk.enter, "cp", "-a", server.folder / "data", disk.folder], check=True)
        process = server.process
        process.command[process.command.index("data")] = str(disk.folder / "data")
        if user := process.options.pop("user", None):
            process.command[:0] = [f"--setuid={getpwnam(user).pw_uid}"]
        process.command[:0] = disk.enter
        with server:
            yield server, disk


def says_full(status, answer):
    return status == 503 and "disk is full" in str(answer)


def send_photo(browser, side):
    """Noise, which does not compress."""
    photo = io.BytesIO()
    Image.frombytes("RGB", (side, side), os.urandom(3 * side**2)).save(photo, "PNG")
    start = b'--part\r\nContent-Disposition: form-data; name="photo"; filename="stew.png"\r\n\r\n'
    headers = browser.headers | {"Content-Type": "multipart/form-data; boundary=part", "HX-Request": "true"}
    body = start + photo.getvalue() + b"\r\n--part--\r\n"
    browser.connection.close()
    browser.connection.request("POST", "/recipes/1/photo/add/", body, headers)
    response = browser.connection.getresponse()
    return response.status, response.read().decode()


@pytest.fixture(scope="module")
def serving(tmp_path_factory):
    folder = tmp_path_factory.mktemp("embedded")
    with SmallDisk(folder / "disk", 32) as disk, site_on(disk, folder) as site:
        clients = open_site(site)
        yield disk, site.serve(), *clients


@pytest.fixture
def embedded(serving):
    yield serving
    serving[0].free()


def test_all_say_so_reading_goes_on_and_writing_resumes(embedded):
    disk, site, api, browser = embedded
    # An emptied log has no room left over from earlier writes.
    empty_the_log = "connection.cursor().execute('PRAGMA wal_checkpoint(TRUNCATE)')"
    site.python(f"from django.db import connection; {empty_the_log}")
    disk.fill()
    assert says_full(*api.send(*RATING))
    status, answer = api.send("GET", "/readyz")
    assert (status, answer["database"], answer["disk"]) == (503, "disk full", "full")
    assert b"mealplanner_disk_full 1.0" in api("GET", "/metrics")
    page = browser("GET", "/status/").decode()
    assert "Changes cannot be saved" in page
    assert "all answering" not in page
    assert [browser.send("GET", path)[0] for path in ("/recipes/1/", "/recipes/1/?token=old")] == [200, 200]
    assert api("GET", "days/2026-03-02/suggestions/?meal=dinner")["items"]
    disk.free()
    api(*RATING)
    assert api("GET", "/readyz")["disk"] == "low"


@pytest.mark.parametrize("side", [300, 1000], ids=["held in memory", "held in a temporary file"])
def test_a_photo_that_does_not_fit_is_refused_and_leaves_nothing(embedded, side):
    disk, _, _, browser = embedded
    photos = disk.from_outside / "data/files/photos"
    before = set(photos.glob("*"))
    disk.fill(but_for=16 * 1024)
    assert says_full(*send_photo(browser, side))
    assert set(photos.glob("*")) == before
    disk.free()
    assert send_photo(browser, side)[0] == 200


def test_a_backup_goes_to_another_disk_but_leaves_no_part_on_the_full_one(embedded):
    disk, site, _, _ = embedded
    disk.fill(but_for=4096)
    refused = site.run("backup", disk.folder / "meals.zip", check=False)
    assert "The disk is full" in refused.stderr
    assert not list(disk.from_outside.glob("*meals*"))
    site.run("backup", site.folder / "meals.zip")


def test_production_tells_the_data_folder_from_the_database_and_outlasts_both(redis, tmp_path):
    with (
        SmallDisk(tmp_path / "disk", 16) as disk,
        postgresql_on_a_small_disk() as (postgresql, database_disk),
        site_on(disk, tmp_path, DATABASE_URL=postgresql.url, REDIS_URL=redis.url) as site,
    ):
        api, browser = open_site(site)
        site.launch("web", "web", "--port", site.port, "--processes", 1)
        processes = site.wait_until_ready().processes["web"].family()

        disk.fill()
        # Each new route takes more room in the metrics' files.
        for path in ("account/", "recipes/", "recipes/1/", "days/2026-03-02/", "/healthz"):
            api("GET", path)
        assert says_full(*send_photo(browser, 1000))
        assert api("GET", "/readyz")["disk"] == "full"
        assert b"Planning goes on" in browser("GET", "/status/")
        disk.free()

        database_disk.fill()
        assert says_full(*api.send(*RATING))
        status, answer = api.send("GET", "/readyz")
        assert (status, answer["database"], answer["disk"]) == (503, "disk full", "full")
        assert b"full for <code>PostgreSQL</code>" in browser("GET", "/status/")
        database_disk.free()
        api(*RATING)
        assert api("GET", "/readyz")["database"] == "ok"
        assert site.processes["web"].family() == processes
