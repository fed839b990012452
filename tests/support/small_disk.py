"""A file system of a few megabytes, in memory, that a test can fill. It needs no root.

It is mounted in a namespace of its own, so only commands that start with `enter` see it.
"""

import errno
import os
import subprocess
from pathlib import Path

import pytest


class SmallDisk:
    def __init__(self, folder, megabytes):
        self.folder, self._bytes = Path(folder), megabytes * 1024**2

    def __enter__(self):
        self.folder.mkdir(exist_ok=True)
        is_root = os.geteuid() == 0
        mount = f'mount -t tmpfs -o size={self._bytes} small "$0" && echo mounted && exec cat'
        self._holder = subprocess.Popen(
            ["unshare", "--mount", *([] if is_root else ["--map-root-user"]), "sh", "-c", mount, self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if (said := self._holder.stdout.readline()) != "mounted\n":
            self.__exit__()
            pytest.skip(f"this system lets no test mount a file system of its own: {said}")
        self.enter = ["nsenter", f"--target={self._holder.pid}", "--mount"]
        if not is_root:  # Inside, the user is themselves again.
            self.enter += ["--user", "--preserve-credentials", "unshare"]
            self.enter += [f"--map-user={os.geteuid()}", f"--map-group={os.getegid()}"]
        self.from_outside = Path(f"/proc/{self._holder.pid}/root{self.folder}")
        return self

    def __exit__(self, *error):
        self._holder.communicate()

    def fill(self, but_for=0):
        """Leaves so many bytes free."""
        with (self.from_outside / "filler").open("ab", buffering=0) as filler:
            with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
                filler.writelines(bytes(1024**2) for _ in range(self._bytes // 1024**2 + 1))
            filler.truncate(filler.tell() - but_for)

    def free(self):
        (self.from_outside / "filler").unlink(missing_ok=True)
