"""Opening a zip, whose whole list of files Python holds in memory."""

import zipfile
from typing import IO

from mealplanner.tabular.errors import TableError
from mealplanner.tabular.source import MB, Source, over_limit_text

MAX_LIST_BYTES = 16 * MB  # about 150,000 files with names of 60 characters


def open_zip(source: Source, stream: IO[bytes]) -> zipfile.ZipFile:
    """`stream` is the source's, and stays open for as long as the zip is used."""
    end = zipfile._EndRecData(stream)  # type: ignore[attr-defined]
    if end and (size := end[zipfile._ECD_SIZE]) > MAX_LIST_BYTES:  # type: ignore[attr-defined]
        reason = f"the zip's list of files is {over_limit_text(size, MAX_LIST_BYTES)}. Split it into several."
        raise TableError(source.name, reason)
    return zipfile.ZipFile(stream)
