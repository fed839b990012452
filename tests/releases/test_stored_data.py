"""What people stored with a release opens whole: by the commands that an admin runs, on both databases."""

import hashlib
import time

import pytest
import requests
from releases import conversions
from releases.recorded import RELEASES, ROOT, in_backup, in_folder, losses
from support.clock import real_time

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=str)


def on_the_day_of(release):
    """Sets a site's clock back, so that no session, link or invitation has expired since."""
    with real_time():
        return {"TESTS_CLOCK_SHIFT": str(release.time.timestamp() - time.time())}


def test_released_migrations_and_records_are_as_they_were(release):
    assert sum("/migrations/" in name for name in release.checksums) > 20
    for name, digest in release.checksums.items():
        assert hashlib.sha256((ROOT / name).read_bytes()).hexdigest() == digest, name


def test_the_records_have_a_row_in_every_table(release, tmp_path):
    folder, backup = in_folder(release.unpack(tmp_path)), in_backup(release.backup)
    assert [table for table, rows in folder.tables.items() if not rows] == []
    assert len(backup.tables) >= 50
    assert all(rows.keys() == folder.tables[table].keys() for table, rows in backup.tables.items())
    assert backup.files == folder.files


def test_each_kind_of_loss_is_noticed(release):
    before, after = in_backup(release.backup), in_backup(release.backup)
    del after.tables["diary_weight"][1], after.tables["weeks_feed"][1]["secret"]
    after.tables["accounts_user"][1]["time_zone"] = "UTC"
    after.last_ids["weeks_menu"] = 0
    after.files["files/photos/stew.jpg"] += b"?"
    assert sorted(losses(before, after)) == [
        "accounts_user.time_zone 1 is 'UTC', not 'Europe/Dublin'",
        "diary_weight 1 is gone",
        "files/photos/stew.jpg is gone or changed",
        "weeks_feed.secret 1 is gone",
        "weeks_menu would give the id 1 again",
    ]


@pytest.mark.processes
def test_the_data_folder_opens_whole(release, new_site, tmp_path):
    site = new_site(**on_the_day_of(release))
    original, data = release.unpack(tmp_path / "original"), release.unpack(site.folder / "data")

    site.run("prepare")
    assert conversions.unexplained(release, in_folder(original), in_folder(data)) == []
    [copy] = data.glob("copies/before-migration-*.sqlite3")
    way_back = release.unpack(tmp_path / "way-back")
    copy.replace(way_back / "mealplanner.sqlite3")
    assert in_folder(way_back) == in_folder(original)

    site.run("reread_recipes")
    assert conversions.unexplained(release, in_folder(original), in_folder(data), conversions.READINGS) == []

    site.serve()
    signed_in = requests.get(f"{site.url}/account/", cookies={"sessionid": release.site["session"]})
    assert (signed_in.status_code, signed_in.history) == (200, [])
    assert 'name="new_password1"' in requests.get(site.url + release.site["names"]["set_password"]).text
    ada_carries_on(release, site)
    event = {"kind": "view", "token": release.site["suggestion"]["token"]}
    assert site.api(release.site["token"]).send("POST", "events/", event)[0] == 204
    site.processes["web"].stop()


@pytest.mark.processes
def test_the_backup_restores_whole_on_postgresql(release, new_site, postgresql):
    site = new_site(DATABASE_URL=postgresql.new_database(), **on_the_day_of(release))
    site.run("restore", release.backup)
    assert missing_from(site, release) == []
    ada_carries_on(release, site.serve())
    site.processes["web"].stop()


AS_RELEASED = """
from pathlib import Path
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from mealplanner.operations.backup import archive, tables

with archive.verified(Path({backup!r})) as backup:
    last_of_each_app = list(dict(sorted(backup.manifest.migrations)).items())
    released = MigrationExecutor(connection).migrate(last_of_each_app).apps
    with transaction.atomic():
        for model in tables.kept_models(released).values():
            tables.load(model, backup)
"""


@pytest.mark.processes
def test_a_postgresql_database_is_upgraded_in_place(release, new_site, postgresql):
    """A restore migrates in SQLite, so only here do the migrations meet the release's rows on PostgreSQL."""
    site = new_site(DATABASE_URL=postgresql.new_database(), **on_the_day_of(release))
    (release.unpack(site.folder / "data") / "mealplanner.sqlite3").unlink()
    site.python(AS_RELEASED.format(backup=str(release.backup)))
    site.run("prepare")
    assert missing_from(site, release) == []


def missing_from(site, release):
    site.run("backup", "again.zip")
    return conversions.unexplained(release, in_backup(release.backup), in_backup(site.folder / "again.zip"))


def ada_carries_on(release, site):
    names, api = release.site["names"], site.api(release.site["token"])
    day = api("GET", "days/2026-03-02/")
    stew = day["entries"][0]["recipe"]
    assert (stew["title"], day["totals"]["energy_kcal"]) == ("Ada’s lentil stew", 600)
    assert api("GET", "diet/")["exclude"] == ["peanut"]
    ticked = {item["key"] for item in api("GET", "shopping-list/")["items"] if item["checked"]}
    assert ticked == {"carrot", "vegetable-stock-cube"}
    assert api("GET", "days/2026-03-03/suggestions/")["items"]
    assert api("POST", "days/2026-03-03/entries/", {"meal": "lunch", "recipe": stew["id"]})["id"]
    assert "Crème de carottes 🥕" in requests.get(f"{site.url}/week/calendar/{names['week_feed']}.ics").text
    assert 'name="password' in requests.get(site.url + names["invited"]).text

    with requests.Session() as browser:
        browser.get(sign_in := f"{site.url}/account/sign-in/")
        form = {"username": "ada", "password": release.site["password"]}
        browser.post(sign_in, form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        for path in (
            "/days/2026-03-02/",
            "/week/2026-03-02/",
            "/diary/2026-03-02/",
            "/recipes/?q=lentil+stew",
        ):
            assert stew["title"] in browser.get(site.url + path).text, path
        photo = browser.get(f"{site.url}/recipes/{stew['id']}/photo/").content
    assert photo == in_backup(release.backup).files["files/photos/stew.jpg"]
