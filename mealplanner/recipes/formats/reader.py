"""Telling a file's format from its content, and reading it."""

import gzip
import logging
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from mealplanner.recipes.formats import containers, nextcloud
from mealplanner.recipes.formats.containers import LooseFiles, Member, OverLimitError, UnpackBudget
from mealplanner.recipes.formats.detection import Reader, reader_for
from mealplanner.recipes.formats.limits import ImportLimits
from mealplanner.recipes.formats.results import Failure, Found, OnUnread, RecipeFile, Result, Unread
from mealplanner.recipes.formats.spreadsheet import read_spreadsheet
from mealplanner.tabular import Source, TableError
from mealplanner.tabular.source import MB
from mealplanner.tabular.zips import open_zip

logger = logging.getLogger(__name__)

_ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, gzip.BadGzipFile, NotImplementedError)
_TABLE_LOOKED_AT_BYTES = 32 * MB
_NO_RECIPE = re.compile(
    r"(?i)(?:readme|licen[cs]e|copying|changelog|_index)(?:\.\w+)?|.*\.(?:jpe?g|png|webp|gif|svg|ico|avif|heic|css|js|woff2?|conf|dtd)"
)


def read_path(
    path: str | os.PathLike[str],
    mapping: Mapping[str, str] | None = None,
    limits: ImportLimits | None = None,
    on_unread: OnUnread | None = None,
) -> Iterator[Result]:
    """Every recipe in a file or folder, or why it cannot be read. Bad input never raises.

    `on_unread` is told of all else in it, such as a sheet of notes or a photo of no recipe.
    """
    read = partial(_read_path, path, mapping or {}, limits or ImportLimits())
    yield from _bundle(str(path), read, on_unread)


def read_source(
    source: Source,
    mapping: Mapping[str, str] | None = None,
    limits: ImportLimits | None = None,
    on_unread: OnUnread | None = None,
) -> Iterator[Result]:
    """The same for an upload, a fetched page or pasted text."""
    file = RecipeFile(source, limits or ImportLimits(), mapping or {})
    return _bundle(source.name, partial(_read_outermost, file), on_unread)


def tables_in(source: Source) -> Iterator[Source]:
    """The file if it is a table; if it is a zip, those in it, each cut to as much as a look at it needs."""
    if is_table(source):
        yield source
        return
    with (
        suppress(*_DAMAGED, ValueError, OSError),
        source.open() as stream,
        open_zip(source, stream) as archive,
    ):
        for member in containers.zip_members(archive, source.name, UnpackBudget(ImportLimits(), source.size)):
            if not isinstance(member, Failure) and member[0].name.lower().endswith((".csv", ".tsv", ".xlsx")):
                yield Source.of_bytes(member[0].name, member[0].head(_TABLE_LOOKED_AT_BYTES))


def is_table(source: Source) -> bool:
    """Whether a column mapping applies to this file."""
    try:
        if source.head(4) == _ZIP:
            with source.open() as stream, open_zip(source, stream) as archive:
                return _is_workbook(archive)
        return reader_for(RecipeFile(source, ImportLimits(), {})) is read_spreadsheet
    except (ValueError, OSError, NotImplementedError, zipfile.BadZipFile):
        return False


def _read_path(
    path: str | os.PathLike[str], mapping: Mapping[str, str], limits: ImportLimits
) -> Iterator[Result]:
    if os.path.isdir(path):
        members = containers.folder_members(Path(path))
        yield from _read_members(str(path), members, mapping, limits, _read_outermost)
        return
    try:
        source, beside = containers.file_member(Path(path))
    except TableError as error:
        yield Failure(error.file, "", error.reason)
    else:
        yield from _read_outermost(RecipeFile(source, limits, mapping, beside))


def _bundle(name: str, read: Callable[[], Iterator[Result]], on_unread: OnUnread | None) -> Iterator[Result]:
    """All that one folder or file holds. It is read a second time only if a link has a number for a title."""

    @cache
    def titles() -> dict[str, str]:
        recipes = (found for found in read() if isinstance(found, Found))
        return {found.draft.external_id or found.names.local_id: found.draft.title for found in recipes}

    is_empty = True
    for result in read():
        if isinstance(result, Unread):
            if on_unread:
                on_unread(result)
            continue
        is_empty = False
        if isinstance(result, Found):
            result = nextcloud.with_titles(replace(result, bundle=name), lambda key: titles().get(key, ""))
        yield result
    if is_empty:
        yield Failure(name, "", "it holds no recipes.")


def _read_members(
    name: str,
    members: Iterable[Member | Failure],
    mapping: Mapping[str, str],
    limits: ImportLimits,
    read: Reader,
) -> Iterator[Result]:
    loose = LooseFiles()
    for member in members:
        if isinstance(member, Failure):
            yield member
        elif _NO_RECIPE.fullmatch(PurePosixPath(member[0].name).name):
            loose.add(member[0])
        else:
            yield from read(RecipeFile(member[0], limits, mapping, partial(loose.use, member[1])))
    yield from loose.unused(name)


def _read_outermost(file: RecipeFile) -> Iterator[Result]:
    if containers.PHOTO.fullmatch(file.name):
        yield Failure(
            file.name, "", "this is a photo. To give it to a recipe, zip it with the recipe's file."
        )
        return
    try:
        yield from _read(file, UnpackBudget(file.limits, file.source.size), depth=0)
    except OverLimitError as error:
        yield Failure(file.name, "", str(error))


def _read(file: RecipeFile, budget: UnpackBudget, depth: int) -> Iterator[Result]:
    try:
        file.source.refuse_over(file.limits.file_bytes)
        magic = file.source.head(4)
        if not magic.startswith((_ZIP, _GZIP)):
            yield from reader_for(file)(file)
        elif depth >= file.limits.archive_depth:
            raise OverLimitError(f"archives are nested more than {file.limits.archive_depth} deep.")
        else:
            yield from (_read_zip if magic == _ZIP else _read_gzip)(file, budget, depth)
    except OverLimitError:
        raise
    except TableError as error:
        yield Failure(file.name, f"row {error.line}" if error.line else "", error.reason)
    except _DAMAGED as error:
        yield Failure(file.name, "", f"the archive is damaged or cut short ({error}).")
    except (ValueError, OSError) as error:
        yield Failure(file.name, "", str(error))
    except Exception as error:  # a fault in one reader must not cost the other files of a long import
        logger.exception("Reading %s failed", file.name)
        yield Failure(
            file.name, "", f"it could not be read ({type(error).__name__}); the log has the details."
        )


def _read_gzip(file: RecipeFile, budget: UnpackBudget, depth: int) -> Iterator[Result]:
    with (
        file.source.open() as stream,
        gzip.open(stream) as content,
        containers.unpacked(file.name.removesuffix(".gz"), cast(IO[bytes], content), budget.spend) as source,
    ):
        yield from _read(replace(file, source=source), budget, depth + 1)


def _read_zip(file: RecipeFile, budget: UnpackBudget, depth: int, seekable: bool = False) -> Iterator[Result]:
    with file.source.open() as stream:
        if depth and not seekable:  # going back in a zip's member means unpacking it again
            with containers.unpacked(file.name, stream, lambda size: None) as source:
                yield from _read_zip(replace(file, source=source), budget, depth, seekable=True)
            return
        with open_zip(file.source, stream) as archive:
            if _is_workbook(archive):
                budget.spend(sum(info.file_size for info in archive.infolist()))
                yield from read_spreadsheet(file)
            elif {"mimetype", "[Content_Types].xml"} & set(archive.namelist()):
                raise ValueError("this is an office document; save it as .xlsx, CSV or text.")
            else:
                members = containers.zip_members(archive, file.name, budget)
                yield from _read_members(
                    file.name,
                    members,
                    file.mapping,
                    file.limits,
                    lambda member: _read(member, budget, depth + 1),
                )


def _is_workbook(archive: zipfile.ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()
