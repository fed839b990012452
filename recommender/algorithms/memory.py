"""Handing freed memory back to the system."""

import ctypes
import sys


def release_freed_memory() -> None:
    """Call before building something large.

    glibc keeps what a replaced model held, and yet takes new pages for each array over 32 MB.
    """
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
