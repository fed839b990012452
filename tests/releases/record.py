"""Records a release: what it stored and what it offered, which every later release must keep.

Run it once for each release, with the Python of a checkout of that release:

    path/to/release/.venv/bin/python tests/releases/record.py

It writes the folder tests/releases/VERSION/, and never replaces one.
"""

import hashlib
import json
import os
import sys
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import django
from django.core.management import call_command
from django.db import connection
from django.test import override_settings
from django.utils import timezone

import mealplanner

HERE = Path(__file__).resolve().parent
CHECKOUT = Path(mealplanner.__file__).resolve().parent.parent
SECRET_KEY = "this-key-is-only-for-tests-and-is-public-" + "0" * 24


def write_json(path, entries):
    """One entry a line."""
    lines = (f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in entries.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def record_interfaces(target):
    from releases import api_schema, interfaces, python_names

    write_json(target / "python.json", python_names.describe())
    write_json(target / "interfaces.json", interfaces.describe())
    write_json(target / "openapi.json", api_schema.describe())


def record_site(target, data):
    from releases import asking, used_site

    from mealplanner.accounts.models import User

    call_command("migrate", verbosity=0)
    with override_settings(JOBS_RUN_INLINE=True, SOLVES_RUN_INLINE=True):
        site = used_site.fill()
    requests = site.pop("requests")
    write_json(target / "site.json", {"time": timezone.now().isoformat()} | site)
    call_command("backup", target / "backup.zip")
    (target / "backup.zip").chmod(0o644)
    connection.close()
    with ZipFile(target / "data-folder.zip", "w", ZIP_DEFLATED, compresslevel=9) as folder:
        for path in sorted(filter(Path.is_file, data.rglob("*"))):
            folder.write(path, path.relative_to(data))
    people = User.objects.in_bulk(field_name="username")
    answers = {
        f"{name} {method} {path} {body}": asking.ask(people[name], method, path, body)
        for name, method, path, body in requests
    }
    write_json(target / "answers.json", answers)


def record_checksums(target):
    files = {f"tests/releases/{mealplanner.__version__}/{path.name}": path for path in target.iterdir()}
    for package in ("mealplanner", "recommender", "evaluation"):
        for path in CHECKOUT.glob(f"{package}/**/migrations/0*.py"):
            files[path.relative_to(CHECKOUT).as_posix()] = path
    for path in CHECKOUT.glob("tests/operations/backups/*.zip"):
        files[path.relative_to(CHECKOUT).as_posix()] = path
    lines = (f"{hashlib.sha256(files[name].read_bytes()).hexdigest()}  {name}\n" for name in sorted(files))
    (target / "SHA256SUMS").write_text("".join(lines))


def main():
    final = HERE / mealplanner.__version__
    if final.exists():
        sys.exit(f"{final} is there already. What a release recorded is never changed.")
    with tempfile.TemporaryDirectory() as data, tempfile.TemporaryDirectory(dir=HERE) as draft:
        for name in [name for name in os.environ if name.startswith(("MEALPLANNER_", "DATABASE_", "REDIS_"))]:
            del os.environ[name]
        os.environ |= {"MEALPLANNER_DATA_DIR": data, "DJANGO_SETTINGS_MODULE": "mealplanner.settings"}
        Path(data, "secret_key").write_text(SECRET_KEY)
        # `support` is the release's own, and `releases` is this folder.
        sys.path[:1] = [str(CHECKOUT / "tests"), str(HERE.parent), str(CHECKOUT)]
        django.setup()
        (target := Path(draft, final.name)).mkdir()
        with override_settings(ALLOWED_HOSTS=["testserver"], CELERY_TASK_ALWAYS_EAGER=True):
            record_site(target, Path(data))
            record_interfaces(target)
        record_checksums(target)
        target.rename(final)


if __name__ == "__main__":
    main()
