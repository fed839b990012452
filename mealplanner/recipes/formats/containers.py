"""Folders, zips and gzips. Nothing is unpacked under its own name, so no path in an archive can escape."""

import os
import posixpath
import re
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import IO

from mealplanner.recipes.formats.limits import ImportLimits
from mealplanner.recipes.formats.results import ANYWHERE, Failure, Unread
from mealplanner.tabular import Source
from mealplanner.tabular.header import header_key
from mealplanner.tabular.source import MB, size_text
from mealplanner.tabular.text import detect_encoding

Member = tuple[Source, Callable[[str], Source | None]]

PHOTO = re.compile(r"(?i).*\.(?:jpe?g|png|webp|gif|avif|heic)")

_THUMBNAIL = re.compile(r"(?:min|tiny)-original\.\w+|thumb(?:16)?\.jpg")  # Mealie's and Nextcloud's copies
_OTHERS_NAMED = 10
_IN_MEMORY_BYTES = 16 * MB


class OverLimitError(ValueError):
    """Ends the reading of the whole outermost file."""


@dataclass
class UnpackBudget:
    """What all the archives in one file may unpack to."""

    limits: ImportLimits
    packed_bytes: int
    used_bytes: int = 0
    members: int = 0

    def spend(self, size: int, members: int = 0) -> None:
        self.used_bytes += size
        self.members += members
        limits = self.limits
        if self.used_bytes > limits.unpacked_bytes:
            raise OverLimitError(f"it unpacks to more than the limit of {size_text(limits.unpacked_bytes)}.")
        if self.used_bytes > max(limits.document_bytes, self.packed_bytes * limits.unpack_ratio):
            raise OverLimitError(f"it unpacks to more than {limits.unpack_ratio} times its size.")
        if self.members > limits.archive_members:
            raise OverLimitError(f"it holds more than {limits.archive_members:,} files.")


@dataclass
class LooseFiles:
    """The files of a folder or zip that are no recipes, and which of them a recipe has used."""

    names: list[str] = field(default_factory=list)
    used: set[str] = field(default_factory=set)

    def add(self, source: Source) -> None:
        self.names.append(source.name)

    def use(self, beside: Callable[[str], Source | None], path: str) -> Source | None:
        if source := beside(path):
            self.used.add(source.name)
        return source

    def unused(self, container: str) -> Iterator[Unread]:
        others = []
        for name in (name for name in self.names if name not in self.used):
            if not PHOTO.fullmatch(name):
                others.append(os.path.basename(name))
            elif not _THUMBNAIL.fullmatch(os.path.basename(name)):
                yield Unread(name, "", "no recipe uses this photo.")
        if others:
            more = f" and {len(others) - _OTHERS_NAMED:,} more" if len(others) > _OTHERS_NAMED else ""
            yield Unread(
                container, "", f"files that are no recipes: {', '.join(others[:_OTHERS_NAMED])}{more}."
            )


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def _searching(
    find: Callable[[str], Source | None], paths: Callable[[], Iterable[str]]
) -> Callable[[str, str], Source | None]:
    """Finds a file from a folder and a path, which may start with `ANYWHERE`. All paths are from the top."""

    @cache
    def photos() -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in filter(PHOTO.fullmatch, paths()):
            if not any(map(_is_clutter, path.split("/"))):
                by_name.setdefault(header_key(Path(path).stem), []).append(path)
        return by_name

    def search(parent: str, wanted: str) -> Source | None:
        if not wanted.startswith(ANYWHERE):
            return find(posixpath.normpath(posixpath.join(parent, wanted)))
        key = header_key(wanted)
        namesakes = photos().get(key, []) if key else []
        found = [path for path in namesakes if path.startswith(parent + "/")] or namesakes
        return find(found[0]) if len(found) == 1 else None

    return search


def folder_members(folder: Path) -> Iterator[Member | Failure]:
    root = folder.resolve()
    search = _searching(
        partial(_inside, root, folder),
        lambda: (path.relative_to(folder).as_posix() for path in folder.rglob("*")),
    )
    unreadable: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        for name in sorted(name for name in names if not _is_clutter(name)):
            if source := _inside(root, Path(parent), name):
                yield source, partial(search, Path(parent).relative_to(folder).as_posix())
            else:
                yield Failure(
                    str(Path(parent, name)), "", "it cannot be read, or links to outside the folder."
                )
    yield from (Failure(str(error.filename), "", "the folder cannot be read.") for error in unreadable)


def file_member(path: Path) -> Member:
    """A single file, which may use the photos in and under its own folder. Those are not searched."""
    search = _searching(partial(_inside, path.parent.resolve(), path.parent), list)
    return Source.of_path(path), partial(search, "")


def _inside(root: Path, parent: Path, relative_path: str) -> Source | None:
    try:
        path = parent / relative_path
        return Source.of_path(path) if path.is_file() and path.resolve().is_relative_to(root) else None
    except (OSError, ValueError):
        return None


def zip_members(archive: zipfile.ZipFile, name: str, budget: UnpackBudget) -> Iterator[Member | Failure]:
    sizes = [info.file_size for info in archive.infolist() if not info.is_dir()]
    budget.spend(sum(sizes), len(sizes))
    files = _files_by_path(archive)

    def member(path: str) -> Source | None:
        info = files.get(path)
        if info is None or info.flag_bits & 1 or info.compress_type not in _BOUNDED_METHODS:
            return None
        return Source(f"{name}/{path}", partial(archive.open, info), info.file_size)

    search = _searching(member, files.keys)
    if repeats := len(sizes) - len(files):
        yield Failure(name, "", f"of files with the same path, only the last is read; {repeats:,} were not.")
    for path in sorted(files):
        if path.startswith(("/", "../")):
            yield Failure(f"{name}/{path}", "", "its path leads outside the archive.")
        elif not any(map(_is_clutter, path.split("/"))):
            if source := member(path):
                yield source, partial(search, posixpath.dirname(path))
            else:
                yield Failure(
                    f"{name}/{path}", "", "it is encrypted or packed in an unusual way; zip it again."
                )


# Python unpacks bzip2 and LZMA members without a bound on memory.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def _files_by_path(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """A name that is not marked as UTF-8 is in DOS's code page, or from macOS, which does not mark it."""
    files = [info for info in archive.infolist() if not info.is_dir()]
    unmarked = {info: info.orig_filename.encode("cp437") for info in files if not info.flag_bits & 0x800}
    accented = b"\n".join(name for name in unmarked.values() if not name.isascii())
    encoding = detect_encoding(accented, among=("utf-8", "cp437"))
    names = (
        unmarked[info].decode(encoding, "replace") if info in unmarked else info.filename for info in files
    )
    return {
        posixpath.normpath(name.replace("\\", "/")): info for name, info in zip(names, files, strict=True)
    }


@contextmanager
def unpacked(name: str, stream: IO[bytes], spend: Callable[[int], None]) -> Iterator[Source]:
    """The stream's content as a source that is quick to seek in and to read again."""
    content = stream.read(_IN_MEMORY_BYTES)
    spend(len(content))
    if len(content) < _IN_MEMORY_BYTES:
        yield Source.of_bytes(name, content)
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "unpacked")
        with path.open("wb") as copy:
            while content:
                copy.write(content)
                content = stream.read(_IN_MEMORY_BYTES)
                spend(len(content))
        yield Source.of_path(path, name)
