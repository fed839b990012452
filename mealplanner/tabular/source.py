"""A named file that can be read more than once, and the limits on what is read."""

import io
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from mealplanner.tabular.errors import TableError
from mealplanner.tabular.text import encoding_of

MB = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 4096 * MB
    unpacked_bytes: int = 4096 * MB
    line_chars: int = 1 * MB
    columns: int = 1000


def size_text(size: int) -> str:
    for unit, name in ((1024 * MB, "GB"), (MB, "MB"), (1024, "kB")):
        if size >= unit:
            return f"{round(size / unit, 1):,g} {name}"
    return "1 byte" if size == 1 else f"{size:,} bytes"


def over_limit_text(size: int, limit: int) -> str:
    """What follows "the file is". It never gives one figure for both."""
    if size_text(size) == size_text(limit):
        return f"{size_text(size - limit)} too large; the limit is {size_text(limit)}"
    return f"{size_text(size)}; the limit is {size_text(limit)}"


@dataclass(frozen=True)
class Source:
    name: str
    open: Callable[[], IO[bytes]]  # a new stream from the start, each time
    size: int

    @classmethod
    def of_bytes(cls, name: str, content: bytes) -> "Source":
        return cls(name, lambda: io.BytesIO(content), len(content))

    @classmethod
    def of_path(cls, path: str | os.PathLike[str], name: str = "") -> "Source":
        file = Path(path)
        name = name or str(path)
        try:
            with file.open("rb") as stream:
                if file.is_file():
                    return cls(name, lambda: file.open("rb"), file.stat().st_size)
                content = stream.read(_PIPE_BYTES + 1)  # a pipe can be read only once
        except FileNotFoundError:
            raise TableError(name, "there is no such file.") from None
        except IsADirectoryError:
            raise TableError(name, "this is a folder, not a file.") from None
        except (OSError, ValueError) as error:
            raise TableError(name, f"the file cannot be read ({error}).") from None
        if len(content) > _PIPE_BYTES:
            raise TableError(name, f"piped input is limited to {size_text(_PIPE_BYTES)}; save it as a file.")
        return cls.of_bytes(name, content)

    @cached_property
    def encoding(self) -> str:
        with self.open() as stream:
            return encoding_of(stream)

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def refuse_over(self, limit: int) -> None:
        if self.size > limit:
            raise TableError(self.name, f"the file is {over_limit_text(self.size, limit)}.")


_PIPE_BYTES = 256 * MB
