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

COPIES_KEPT = 2  # besides the new one


def _applied_migrations() -> set[tuple[str, str]]:
    if "django_migrations" not in connection.introspection.table_names():
        return set()
    with connection.cursor() as cursor:
        cursor.execute("SELECT app, name FROM django_migrations")
        return set(cursor.fetchall())


def shipped_migrations() -> set[tuple[str, str]]:
    """Read from the file names: importing every migration would slow each command down."""
    return {
        (config.label, module.name)
        for config in apps.get_app_configs()
        if (spec := find_spec(f"{config.name}.migrations"))
        for module in pkgutil.iter_modules(spec.submodule_search_locations or [])
    }


def is_migrated() -> bool:
    return shipped_migrations() <= _applied_migrations()


def new_copy_path(reason: str, suffix: str) -> Path:
    """A name in the data folder's `copies/`, where the last few for each reason are kept."""
    folder: Path = settings.DATA_DIR / "copies"
    folder.mkdir(exist_ok=True)
    for old in sorted(folder.glob(f"before-{reason}-*{suffix}"))[:-COPIES_KEPT]:
        old.unlink()
    return folder / f"before-{reason}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}{suffix}"


def copy_before_migrating() -> Path | None:
    if not settings.EMBEDDED_DATABASE or not _applied_migrations() or is_migrated():
        return None
    path = new_copy_path("migration", ".sqlite3")
    try:
        with connection.wrap_database_errors, closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
    except BaseException:
        path.unlink(missing_ok=True)  # Part of a copy must not pass for a way back.
        raise
    return path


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
