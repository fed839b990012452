"""Keeps a restore apart from all else that uses the data: requests, tasks, jobs and commands.

Work that read before a restore and wrote after it could give one person's data to another. These are locks on
files, which cost a request no query and end with their process. They reach all that share the data folder.
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.conf import settings

if sys.platform != "win32":
    import fcntl

# Work holds the first, shared. A restore takes the second before it, or newcomers could keep it out for ever.
_IN_USE, _ENTRANCE = "in-use.lock", "entrance.lock"
_MARK = "last-restore"
_PAUSE_SECONDS = 0.05

_inside: ContextVar[bool] = ContextVar("inside", default=False)


@contextmanager
def using_data(before_waiting: Callable[[], object] = lambda: None) -> Iterator[None]:
    """No restore runs during the block. It waits for one that has begun, unless `before_waiting` raises."""
    if _inside.get():
        yield
        return
    with _opened(_IN_USE) as in_use:
        with _opened(_ENTRANCE) as entrance:
            if not _lock(entrance, alone=False, wait=False):
                before_waiting()
                _lock(entrance, alone=False, wait=True)
            _lock(in_use, alone=False, wait=True)
        with _as_inside():
            yield


@contextmanager
def closed(hurry: Callable[[], None], seconds: float) -> Iterator[None]:
    """Lets no work begin, calls `hurry`, and waits for the work in hand. TimeoutError after `seconds`."""
    with _opened(_ENTRANCE) as entrance, _opened(_IN_USE) as in_use, _as_inside():
        _lock(entrance, alone=True, wait=True)
        hurry()
        deadline = time.monotonic() + seconds
        while not _lock(in_use, alone=True, wait=False):
            if time.monotonic() >= deadline:
                raise TimeoutError
            time.sleep(_PAUSE_SECONDS)
        (settings.DATA_DIR / _MARK).touch()
        yield


def last_closed() -> int:
    """A number that changes with each restore."""
    try:
        return os.stat(os.path.join(settings.DATA_DIR, _MARK)).st_mtime_ns
    except FileNotFoundError:
        return 0


@contextmanager
def _as_inside() -> Iterator[None]:
    token = _inside.set(True)
    try:
        yield
    finally:
        _inside.reset(token)


@contextmanager
def _opened(name: str) -> Iterator[int]:
    """Only for reading, so that it does not matter which user's command made the file."""
    descriptor = os.open(os.path.join(settings.DATA_DIR, name), os.O_RDONLY | os.O_CREAT, 0o644)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _lock(descriptor: int, *, alone: bool, wait: bool) -> bool:
    if sys.platform != "win32":  # which has no shared locks: there the site must be stopped for a restore
        try:
            fcntl.flock(
                descriptor, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | (0 if wait else fcntl.LOCK_NB)
            )
        except BlockingIOError:
            return False
    return True
