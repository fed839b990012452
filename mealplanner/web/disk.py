"""Whether a disk is full: told from an error, or by writing to it."""

import errno
import logging
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection, transaction

FULL = "The server’s disk is full. Try again once its admin has freed some space."
# More than a change to a plan needs, so that a disk which refuses one is never called fine.
PROBE_BYTES = 256 * 1024
_POSTGRESQL_DISK_FULL = "53100"
_SQLITE_FILE_FAULTS = (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)

logger = logging.getLogger(__name__)


def is_disk_full(error: BaseException | None) -> bool:
    """Whether a lack of space is behind the error, however it was wrapped."""
    seen = set()
    while error is not None and id(error) not in seen:
        if _means_no_space(error):
            return True
        seen.add(id(error))
        error = error.__cause__ or error.__context__
    return False


def _means_no_space(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    if isinstance(error, sqlite3.Error):
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        # Past a quota, or with no room for its index, SQLite names no cause.
        return code == sqlite3.SQLITE_FULL or (code in _SQLITE_FILE_FAULTS and is_full(settings.DATA_DIR))
    return getattr(error, "sqlstate", None) == _POSTGRESQL_DISK_FULL


def is_full(folder: Path) -> bool:
    """By writing, since the figure for free space knows nothing of quotas or inodes."""
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(bytes(PROBE_BYTES))
    except OSError as error:
        return _means_no_space(error)
    return False


def database_is_full() -> bool:
    if connection.vendor == "sqlite":
        return is_full(settings.DATA_DIR)
    # PostgreSQL tells nobody its free space. These rows spill into a temporary file, and change nothing.
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL work_mem = '64kB'")
            cursor.execute("SELECT count(*) FROM generate_series(1, %s)", [PROBE_BYTES // 14])
    except DatabaseError as error:
        return is_disk_full(error)
    return False


@contextmanager
def unless_full(note: str) -> Iterator[None]:
    """For a note that a read makes in passing, so that reading goes on while the disk is full."""
    try:
        yield
    except DatabaseError as error:
        if not is_disk_full(error):
            raise
        logger.warning("The disk is full, so %s was not recorded.", note)
