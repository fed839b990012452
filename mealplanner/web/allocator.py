"""Keeps a threaded process from holding on to memory that it has freed."""

import ctypes
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # glibc's names for `mallopt`
_MEGABYTE = 2**20


def share_one_heap() -> None:
    """Call before any thread starts. By default glibc gives each thread a heap of its own, and each keeps
    whatever its largest request once needed: hundreds of megabytes with a large catalogue."""
    if platform.libc_ver()[0] != "glibc":
        return
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(_ARENA_MAX, 1)
    # A model's large arrays go back to the system when freed; a request's arrays of scores are reused.
    mallopt(_MMAP_THRESHOLD, 4 * _MEGABYTE)
    mallopt(_TRIM_THRESHOLD, 32 * _MEGABYTE)
