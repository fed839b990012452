"""The backup file: a zip of tables and stored files, and a manifest that vouches for each."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

FORMAT = 1
MANIFEST = "manifest.json"
LARGEST_MANIFEST = 256 * 1024**2
CHUNK = 1024**2


class BackupError(Exception):
    """A backup cannot be made or restored. The message says why."""


@dataclass
class Table:
    columns: list[str]
    rows: int
    # The highest id ever given out. Logs outlive the rows that they name, so no id may be given twice.
    last_id: int


@dataclass
class Manifest:
    release: str
    created_at: str
    migrations: list[list[str]]
    tables: dict[str, Table] = field(default_factory=dict)
    sha256: dict[str, str] = field(default_factory=dict)
    format: int = FORMAT

    def summary(self) -> dict[str, Any]:
        rows = sum(table.rows for table in self.tables.values())
        return {"format": self.format, "created_at": self.created_at, "rows": rows, "files": len(self.files)}

    @property
    def files(self) -> list[str]:
        return [member.removeprefix("files/") for member in self.sha256 if member.startswith("files/")]


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(CHUNK), b"")


def sha256_of(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    for chunk in chunks_of(file):
        digest.update(chunk)
    return digest.hexdigest()


class Archive:
    def __init__(self, zipped: ZipFile, manifest: Manifest) -> None:
        self.zipped = zipped
        self.manifest = manifest

    def add(self, member: str, chunks: Iterable[bytes]) -> None:
        digest = hashlib.sha256()
        with self.zipped.open(member, "w", force_zip64=True) as target:
            for chunk in chunks:
                digest.update(chunk)
                target.write(chunk)
        self.manifest.sha256[member] = digest.hexdigest()

    def rows(self, label: str) -> Iterator[list[Any]]:
        with self.zipped.open(f"tables/{label}.jsonl") as lines:
            yield from map(json.loads, lines)


@contextmanager
def creating(target: IO[bytes], manifest: Manifest) -> Iterator[Archive]:
    with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=3) as zipped:
        yield Archive(zipped, manifest)
        zipped.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))


@contextmanager
def verified(path: Path) -> Iterator[Archive]:
    """The archive, once every byte of it has been checked."""
    with path.open("rb") as file:
        try:
            zipped = ZipFile(file)
            archive = Archive(zipped, _read_manifest(zipped))
            _verify(archive)
        except (BadZipFile, EOFError, OSError, RuntimeError, zlib.error) as error:
            raise BackupError(f"{path} is damaged, or is not a Mealplanner backup ({error}).") from None
        except (AttributeError, KeyError, TypeError, ValueError):
            raise BackupError(f"{path} is not a Mealplanner backup: it has no valid {MANIFEST}.") from None
        yield archive


def _read_manifest(zipped: ZipFile) -> Manifest:
    with zipped.open(MANIFEST) as file:
        fields = json.loads(file.read(LARGEST_MANIFEST))
    if fields["format"] > FORMAT:
        raise BackupError(
            f"This backup has format {fields['format']}, which is newer than {FORMAT}. Upgrade Mealplanner."
        )
    tables = {label: Table(**table) for label, table in fields["tables"].items()}
    return Manifest(
        **fields | {"tables": tables, "migrations": [[app, name] for app, name in fields["migrations"]]}
    )


def _verify(archive: Archive) -> None:
    manifest, present = archive.manifest, set(archive.zipped.namelist())
    for member in {*manifest.sha256, *(f"tables/{label}.jsonl" for label in manifest.tables)}:
        if member not in present or member not in manifest.sha256:
            raise BackupError(f"The backup is incomplete: {member} is missing.")
        if "\\" in member or {"", ".", ".."} & set(member.split("/")):
            raise BackupError(f"The backup holds a file with an unsafe name: {member}")
        with archive.zipped.open(member) as file:
            if sha256_of(file) != manifest.sha256[member]:
                raise BackupError(f"The backup is damaged: {member} does not match its checksum.")
