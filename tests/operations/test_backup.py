import hashlib
import json
import threading
from datetime import date
from itertools import compress
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.contrib.auth.hashers import verify_password
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from PIL import Image
from support.kitchen import energy, make_recipe, set_diet
from support.lived_in import fill_every_table
from support.people import PASSWORD, make_user
from support.servers import HANG_GUARD

from mealplanner.accounts.models import Invitation, User
from mealplanner.operations.backup import create, files, tables
from mealplanner.plans import entries
from mealplanner.plans.models import Entry
from mealplanner.recipes.models import Recipe
from recommender import feedback

pytestmark = pytest.mark.django_db(transaction=True)
EARLIER_RELEASES = sorted((Path(__file__).parent / "backups").glob("*.zip"))


def everything():
    kept = tables.kept_models(apps)
    del kept["recipes.cataloguestate"]  # A restore changes it, to make every process reload.
    rows = {label: list(model._base_manager.order_by("pk").values()) for label, model in kept.items()}
    return rows, {name: Path(default_storage.path(name)).read_bytes() for name in files.stored_names()}


@pytest.fixture
def backup(owner, tmp_path):
    recipe = make_recipe('Crème “brûlée” 🍮 \\N\t"', owner=owner)
    recipe.photo.save("crème.jpg", ContentFile(b"\x00the photo"))
    set_diet(owner, energy(1400, 1600), exclude=["peanut"])
    entries.add_recipe(owner, date(2026, 3, 2), "dinner", recipe, 1.5)
    feedback.rate(owner.pk, recipe.pk, 4)
    call_command("backup", tmp_path / "meals.zip")
    return tmp_path / "meals.zip"


def go_on_living():
    make_user("newcomer")
    Entry.objects.all().delete()
    default_storage.delete("photos/crème.jpg")
    default_storage.save("photos/crème.jpg", ContentFile(b"another photo"))
    default_storage.save("photos/later.jpg", ContentFile(b"a later photo"))


def edit(path, change, vouch=True):
    """Rewrites a backup, by default with checksums that match."""
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop("manifest.json"))
    change(manifest, members)
    if vouch:
        manifest["sha256"] = {name: hashlib.sha256(content).hexdigest() for name, content in members.items()}
    with ZipFile(path, "w") as archive:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)


def without_users(manifest, members):
    members["tables/accounts.user.jsonl"] = b""
    manifest["tables"]["accounts.user"]["rows"] = 0


def test_a_restore_brings_back_every_row_and_file_and_nothing_else(backup):
    before = everything()
    go_on_living()
    call_command("restore", backup)
    assert everything() == before


def test_every_table_survives_a_backup(tmp_path):
    fill_every_table()
    before = everything()
    assert [label for label, rows in before[0].items() if not rows] == []
    call_command("backup", tmp_path / "meals.zip")
    call_command("flush", interactive=False)
    call_command("restore", tmp_path / "meals.zip")
    assert everything() == before


def test_a_restore_can_be_undone(backup, capsys):
    go_on_living()
    before = everything()
    call_command("restore", backup, "--json")
    call_command("restore", json.loads(capsys.readouterr().out.splitlines()[-1])["replaced"])
    assert everything() == before


DAMAGE = {
    "damaged, or is not": lambda path: path.write_bytes(path.read_bytes()[:-40]),
    "no valid manifest": lambda path: ZipFile(path, "w").close(),
    "checksum": lambda path: edit(
        path, lambda _, members: members.update({"files/photos/crème.jpg": b"?"}), False
    ),
    "incomplete": lambda path: edit(path, lambda _, members: members.pop("tables/plans.entry.jsonl")),
    "unsafe name": lambda path: edit(path, lambda _, members: members.update({"files/../outside": b"?"})),
    "format 2": lambda path: edit(path, lambda manifest, _: manifest.update(format=2)),
    "newer release": lambda path: edit(
        path, lambda manifest, _: manifest["migrations"].append(["plans", "9999_x"])
    ),
    "do not match": lambda path: edit(path, lambda manifest, _: manifest["tables"].pop("plans.entry")),
    "at plans.entry": lambda path: edit(
        path, lambda _, members: members.update({"tables/plans.entry.jsonl": b"[1]"})
    ),
    "its references": lambda path: edit(path, without_users),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_bad_backup_changes_nothing(backup, cause):
    go_on_living()
    before = everything()
    DAMAGE[cause](backup)
    with pytest.raises(CommandError, match=cause):
        call_command("restore", backup)
    assert everything() == before


def test_a_restore_signs_everyone_out(backup, owner, client_for):
    browser = client_for(owner)
    call_command("restore", backup)
    assert browser.get("/account/").status_code == 302


def test_no_id_is_given_twice_after_a_restore(backup):
    edit(backup, lambda manifest, _: manifest["tables"]["accounts.user"].update(last_id=900_000))
    call_command("restore", backup)
    assert make_user("newcomer").pk > 900_000


def test_a_backup_is_of_one_moment_and_holds_no_writer_up(owner, tmp_path):
    def sign_up():
        Invitation.objects.create(digest="late", expires_at=owner.date_joined)
        connection.close()

    def after_the_first_table(done, total, message):
        if done == 1:
            writer = threading.Thread(target=sign_up)
            writer.start()
            writer.join(HANG_GUARD)
            assert not writer.is_alive()

    assert (
        create.back_up(tmp_path / "meals.zip", after_the_first_table).tables["accounts.invitation"].rows == 0
    )
    assert Invitation.objects.exists()


def test_a_failed_backup_leaves_the_earlier_one(backup):
    def run_out_of_disk(*progress):
        raise OSError("No space left on device")

    before = backup.read_bytes()
    with pytest.raises(OSError, match="No space"):
        create.back_up(backup, run_out_of_disk)
    assert (list(backup.parent.iterdir()), backup.read_bytes()) == ([backup], before)


def as_before(migration, manifest, members):
    """Takes out the migration, those that follow from it, and the tables and columns that they add."""
    loader = MigrationLoader(connection)
    later = set(loader.graph.backwards_plan(migration))
    manifest["migrations"] = [name for name in manifest["migrations"] if tuple(name) not in later]
    models = tables.kept_models(loader.project_state(sorted(loader.graph.nodes.keys() - later)).apps)
    for label, table in list(manifest["tables"].items()):
        member = f"tables/{label}.jsonl"
        if label not in models:
            del manifest["tables"][label], members[member]
            continue
        held = {field.attname for field in models[label]._meta.local_concrete_fields}
        kept = [column in held for column in table["columns"]]
        table["columns"] = list(compress(table["columns"], kept))
        rows = (list(compress(json.loads(line), kept)) for line in members[member].splitlines())
        members[member] = "".join(f"{json.dumps(row)}\n" for row in rows).encode()


def test_an_older_backup_is_migrated_as_it_is_restored(backup):
    def before_invitations_could_be_withdrawn(manifest, members):
        as_before(("accounts", "0002_withdrawn_invitations"), manifest, members)
        columns = ["id", "digest", "note", "role", "created_at", "expires_at", "closed_at"]
        manifest["tables"]["accounts.invitation"] = {"columns": columns, "rows": 1, "last_id": 1}
        row = [1, "abc", "", "dieter", *["2026-03-02T10:00:00+00:00"] * 3]
        members["tables/accounts.invitation.jsonl"] = json.dumps(row).encode()

    edit(backup, before_invitations_could_be_withdrawn)
    call_command("restore", backup)
    assert Invitation.objects.get().used_at.date() == date(2026, 3, 2)
    assert Recipe.objects.get().photo.read() == b"\x00the photo"


@pytest.mark.parametrize("path", EARLIER_RELEASES, ids=lambda path: path.stem)
def test_the_backup_of_each_release_still_restores(path, client):
    call_command("restore", path)
    with ZipFile(path) as archive:
        saved = json.loads(archive.read("manifest.json"))["tables"]
    for label, rows in everything()[0].items():
        assert label not in saved or len(rows) == saved[label]["rows"], label
    ada = User.objects.get(username="ada")
    assert verify_password(PASSWORD, ada.password)[0]
    client.force_login(ada)
    day = client.get("/api/v1/days/2026-03-02/").json()
    assert (day["entries"][0]["recipe"]["title"], day["totals"]["energy_kcal"]) == ("Ada’s lentil stew", 600)
    assert client.get("/api/v1/diet/").json()["exclude"] == ["peanut"]
    assert Image.open(ada.recipes.get(title__startswith="Ada").photo).size == (8, 8)
    assert client.get("/api/v1/days/2026-03-03/suggestions/").json()["items"]
    client.force_login(User.objects.get(username="researcher"))
    assert client.get("/api/v1/online/experiments/2/report/").json()["arms"]
    assert "Mean absolute error" in client.get("/research/offline/runs/1/").text
