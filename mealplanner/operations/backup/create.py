"""Making a backup, while the site goes on."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.apps import apps
from django.db import connections, transaction
from django.utils import timezone

from mealplanner import __version__
from mealplanner.operations.backup import archive, files, tables
from mealplanner.web.database import shipped_migrations

Progress = Callable[[int, int, str], None]


def own_migrations() -> list[list[str]]:
    return sorted([app, name] for app, name in shipped_migrations() if app not in tables.OTHERS_APPS)


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction that sees one moment of the database, and holds no writer up."""
    connection: Any = connections["default"]
    connection.ensure_connection()
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    usual_mode, connection.transaction_mode = connection.transaction_mode, "DEFERRED"
    try:
        with transaction.atomic():
            yield
    finally:
        connection.transaction_mode = usual_mode


def write(target: IO[bytes], progress: Progress, *, with_files: bool = True) -> archive.Manifest:
    manifest = archive.Manifest(__version__, timezone.now().isoformat(timespec="seconds"), own_migrations())
    kept = tables.kept_models(apps)
    with archive.creating(target, manifest) as created:
        with _snapshot():
            for done, model in enumerate(kept.values()):
                progress(done, len(kept), "Saving tables:")
                tables.dump(model, created)
        # After the rows, because a file is stored before the row that names it.
        if with_files:
            files.dump(created)
    return manifest


def back_up(path: Path, progress: Progress) -> archive.Manifest:
    """An earlier file at `path` is replaced only by a whole backup, which only its owner can read."""
    if path.exists() and not path.is_file():
        raise archive.BackupError(f"{path} is not a file. Give a file's name, such as meals.zip.")
    if not path.parent.is_dir():
        raise archive.BackupError(f"There is no folder {path.parent}.")
    descriptor, draft = tempfile.mkstemp(prefix=f".{path.name}-", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as target:
            manifest = write(target, progress)
            target.flush()
            os.fsync(descriptor)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
    return manifest
