"""Brings the embedded database up to date before a command uses it."""

import pkgutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from filelock import FileLock

COPIES_KEPT = 3


def _applied_migrations() -> set[tuple[str, str]]:
    if "django_migrations" not in connection.introspection.table_names():
        return set()
    with connection.cursor() as cursor:
        cursor.execute("SELECT app, name FROM django_migrations")
        return set(cursor.fetchall())


def _shipped_migrations() -> set[tuple[str, str]]:
    """Read from the file names: importing every migration would slow each command down."""
    return {
        (config.label, module.name)
        for config in apps.get_app_configs()
        if (spec := find_spec(f"{config.name}.migrations"))
        for module in pkgutil.iter_modules(spec.submodule_search_locations or [])
    }


def is_migrated() -> bool:
    return _shipped_migrations() <= _applied_migrations()


def copy_embedded_database(reason: str) -> Path:
    """A consistent copy in the data folder's `copies/`, where the last few for each reason are kept."""
    folder: Path = settings.DATA_DIR / "copies"
    folder.mkdir(exist_ok=True)
    path = folder / f"before-{reason}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.sqlite3"
    with (
        closing(sqlite3.connect(connection.settings_dict["NAME"])) as source,
        closing(sqlite3.connect(path)) as copy,
    ):
        source.backup(copy)
    for old in sorted(folder.glob(f"before-{reason}-*.sqlite3"))[:-COPIES_KEPT]:
        old.unlink()
    return path


def copy_before_migrating() -> Path | None:
    if settings.EMBEDDED_DATABASE and _applied_migrations() and not is_migrated():
        return copy_embedded_database("migration")
    return None


def prepare_database(*, migrate_postgresql: bool = False) -> None:
    """Migrates SQLite when needed. PostgreSQL, which other machines may share, only on request."""
    if not settings.EMBEDDED_DATABASE and not migrate_postgresql:
        if not is_migrated():
            raise CommandError("The database is not up to date. Run `mealplanner migrate` first.")
        return
    # Also covers the first connection: SQLite does not wait for another process that is switching to WAL.
    with FileLock(settings.DATA_DIR / "migration.lock"):
        if not is_migrated():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
