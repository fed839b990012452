"""Restoring a backup: all of it, or none."""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import Error as DatabaseError
from django.db import OperationalError, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.utils import ConnectionHandler
from django.utils import timezone
from filelock import FileLock, Timeout

from mealplanner import restore_gate
from mealplanner.accounts.models import User
from mealplanner.jobs import queue, supervisor
from mealplanner.jobs.models import Job
from mealplanner.operations.backup import create, files, tables
from mealplanner.operations.backup.archive import Archive, BackupError, Manifest, verified
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import reload_catalogue_everywhere
from mealplanner.web.collisions import gave_up_waiting
from mealplanner.web.database import new_copy_path

LONGEST_WAIT_SECONDS = 60


def restore(
    path: Path, progress: create.Progress, note: Callable[[str], None] = lambda message: None
) -> tuple[Manifest, Path | None]:
    """Gives the backup's manifest, and the path of a backup of what it replaced, if anything."""
    with _only_restore(), verified(path) as backup, _at_this_release(backup, progress) as current:
        tables.check_layout(tables.kept_models(apps), current)
        with _site_paused(note):
            replaced = None
            if User.objects.exists() or Recipe.objects.exists():
                replaced = new_copy_path("restore", ".zip")
                create.back_up(replaced, progress)
            with files.replacing(backup), transaction.atomic():
                _lock_tables()
                Session.objects.all().delete()  # An id may now be someone else's.
                _replace_rows(apps, current, progress)
                reload_catalogue_everywhere()
    return backup.manifest, replaced


@contextmanager
def _only_restore() -> Iterator[None]:
    try:
        held = FileLock(settings.DATA_DIR / "restore.lock").acquire(blocking=False)
    except Timeout:
        raise BackupError("Another restore is running.") from None
    with held:
        yield


@contextmanager
def _site_paused(note: Callable[[str], None]) -> Iterator[None]:
    """From before the copy is made, so that the undo holds every change that was acknowledged."""
    note("Pausing the site, once the work in hand has ended…")
    with ExitStack() as paused:
        try:
            paused.enter_context(restore_gate.closed(lambda: _stop_jobs(note), LONGEST_WAIT_SECONDS))
        except TimeoutError:
            raise BackupError(
                f"The site's data was still in use after {LONGEST_WAIT_SECONDS} seconds, by a long request "
                "or by a command such as a backup or an import. Try again when it has ended."
            ) from None
        yield


def _stop_jobs(note: Callable[[str], None]) -> None:
    alive_since = timezone.now() - supervisor.PRESUMED_DEAD_AFTER
    running = list(Job.objects.filter(status=Job.Status.RUNNING, heartbeat_at__gt=alive_since))
    for job in running:
        queue.cancel(job)
        note(f"Cancelled job {job.pk} ({job.kind}), which was running.")
    if running and not settings.EMBEDDED_DATABASE:  # Its worker may have another data folder.
        time.sleep(supervisor.HEARTBEAT_SECONDS + supervisor.GRACE_SECONDS + 1)


def _lock_tables() -> None:
    """All or none, against those whom the pause does not reach, such as a process on another machine.

    It lets go well within the second after which PostgreSQL would call a deadlock, and end either side.
    """
    connection = connections["default"]
    if connection.vendor != "postgresql":
        return
    names = sorted(connection.introspection.django_table_names(only_existing=True))
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    while True:
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute("SET LOCAL statement_timeout = '300ms'")
                cursor.execute(f"LOCK TABLE {', '.join(map(connection.ops.quote_name, names))}")
                cursor.execute("SET LOCAL statement_timeout TO DEFAULT")
            return
        except OperationalError as error:
            if not gave_up_waiting(error):
                raise
        if time.monotonic() >= deadline:
            raise BackupError(
                "Another program, such as pg_dump, was still using the database after "
                f"{LONGEST_WAIT_SECONDS} seconds. Try again when it has ended."
            )


def _replace_rows(registry: Apps, backup: Archive, progress: create.Progress) -> None:
    connection, kept = connections["default"], tables.kept_models(registry)
    names = [model._meta.db_table for model in kept.values()]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), names, allow_cascade=True))
    where = "its references"
    try:
        for done, (where, model) in enumerate(kept.items()):  # noqa: B007 - names the table that fails
            progress(done, len(kept), "Restoring tables:")
            tables.load(model, backup)
        where = "its references"
        connection.check_constraints()
    except (DatabaseError, ValidationError, ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise BackupError(f"The backup cannot be loaded, at {where}: {error}") from error


@contextmanager
def _at_this_release(backup: Archive, progress: create.Progress) -> Iterator[Archive]:
    """The backup's tables as this release has them. An older one is migrated in a scratch database."""
    theirs = {(app, name) for app, name in backup.manifest.migrations}
    ours = {(app, name) for app, name in create.own_migrations()}
    if unknown := sorted(theirs - ours):
        raise BackupError(
            f"The backup is from a newer release ({backup.manifest.release}, with the migration "
            f"{'.'.join(unknown[0])}). Upgrade Mealplanner."
        )
    if theirs == ours:
        yield backup
        return
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder:
        upgraded = Path(folder, "upgraded.zip")
        with _scratch_database(Path(folder, "scratch.sqlite3")), upgraded.open("wb") as target:
            old_models = _migrate_up_to(theirs)
            tables.check_layout(tables.kept_models(old_models), backup)
            with transaction.atomic():
                _replace_rows(old_models, backup, progress)
            _migrate_up_to(ours)
            create.write(target, progress, with_files=False)
        with verified(upgraded) as current:
            yield current


def _migrate_up_to(migrations: set[tuple[str, str]]) -> Apps:
    executor = MigrationExecutor(connections["default"])
    graph = executor.loader.graph
    last = [
        key
        for key in sorted(migrations)
        if not any(c.key in migrations for c in graph.node_map[key].children)
    ]
    return executor.migrate(last).apps


@contextmanager
def _scratch_database(path: Path) -> Iterator[None]:
    """Stands in for the real one under its own name, so that no migration can reach the real one."""
    real = connections["default"]
    scratch = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"},
    }
    connections["default"] = ConnectionHandler({"default": scratch})["default"]
    try:
        yield
    finally:
        connections["default"].close()
        connections["default"] = real
