"""HiGHS 1.12 prints a debugging line with C's `printf` now and then, whatever its options say."""

import ctypes
import os
import platform
from functools import cache


@cache
def silence_c_stdout() -> None:
    """Points C's own standard output stream at nothing, for good.

    Python does not use that stream, so `print`, logs and other threads are untouched, which they would not
    be if the file descriptor were swapped. Only glibc documents that the stream may be assigned.
    """
    if platform.libc_ver()[0] != "glibc":
        return
    libc = ctypes.CDLL(None)
    libc.fopen.restype = ctypes.c_void_p
    if nowhere := libc.fopen(os.devnull.encode(), b"w"):
        ctypes.c_void_p.in_dll(libc, "stdout").value = nowhere
