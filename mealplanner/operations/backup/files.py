"""The stored files of a backup: photos, models and uploads."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage

from mealplanner.operations.backup.archive import Archive, chunks_of, sha256_of

SCRATCH_FOLDER = "tmp"


def stored_names(folder: str = "") -> Iterator[str]:
    try:
        folders, names = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in sorted(names))
    for inner in sorted(folders):
        if folder + inner != SCRATCH_FOLDER:
            yield from stored_names(f"{folder}{inner}/")


def dump(archive: Archive) -> None:
    for name in stored_names():
        # The site is running, and may have deleted the file since it was listed.
        with suppress(FileNotFoundError), default_storage.open(name) as file:
            archive.add(f"files/{name}", chunks_of(file))


def _put(name: str, content: IO[bytes]) -> None:
    default_storage.delete(name)
    content.seek(0)
    default_storage.save(name, File(content))


@contextmanager
def replacing(archive: Archive) -> Iterator[None]:
    """Stores the backup's files. If the block fails they are taken back; if not, all others are deleted."""
    before = set(stored_names())
    with ExitStack() as originals, ExitStack() as undo:
        for name in archive.manifest.files:
            if name in before:
                with default_storage.open(name) as file:
                    if sha256_of(file) == archive.manifest.sha256[f"files/{name}"]:
                        continue
                    original = originals.enter_context(tempfile.TemporaryFile())
                    original.writelines(file.chunks())
                undo.callback(_put, name, original)
            else:
                undo.callback(default_storage.delete, name)
            with archive.zipped.open(f"files/{name}") as content:
                _put(name, content)
        yield
        undo.pop_all()
    for name in before - set(archive.manifest.files):
        default_storage.delete(name)
