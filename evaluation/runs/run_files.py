"""What is too large for a run's report: its lists and its per-user results, as compressed CSV."""

import gzip
import tempfile
import uuid
from collections.abc import Iterator, Mapping

from django.core.files import File
from django.core.files.storage import default_storage

from evaluation.offline import Report

KINDS = ("lists", "per-user")
_CHUNK = 1 << 16


def save(report: Report) -> dict[str, str]:
    """The stored name of each kind."""
    stored = {}
    for kind, write in zip(KINDS, (report.write_lists, report.write_per_user), strict=True):
        with tempfile.TemporaryFile() as file:
            with gzip.open(file, "wt", compresslevel=3, encoding="utf-8", newline="") as text:
                write(text)
            stored[kind] = default_storage.save(f"offline/{uuid.uuid4().hex}-{kind}.csv.gz", File(file))
    return stored


def kept(files: Mapping[str, str]) -> list[str]:
    return [kind for kind in KINDS if kind in files and default_storage.exists(files[kind])]


def read(name: str) -> Iterator[bytes]:
    with default_storage.open(name) as file, gzip.open(file) as content:
        while chunk := content.read(_CHUNK):
            yield chunk


def remove(files: Mapping[str, str]) -> None:
    for name in files.values():
        default_storage.delete(name)
