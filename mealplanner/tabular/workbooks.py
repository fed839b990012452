"""An Excel workbook's sheets as rows of text, read as a stream."""

import re
import warnings
import zipfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any

from mealplanner.tabular.errors import TableError
from mealplanner.tabular.source import MB, Limits, Source, over_limit_text
from mealplanner.tabular.zips import open_zip

MAX_SHEETS = 500
# A workbook keeps its texts and styles apart from the cells, and both must be held whole.
MAX_TEXT_BYTES = 32 * MB
MAX_TEXTS = 500_000
MAX_STYLE_BYTES = 4 * MB
MAX_ROWS = 1_048_576  # Excel's own

_ADVICE = "Save each sheet as CSV."
_TEXTS = re.compile(r"(?i)xl/sharedstrings[^/]*\.xml")
_STYLES = re.compile(r"xl/(?:styles|workbook)\.xml")


@dataclass(frozen=True)
class Workbook:
    source: Source
    sheets: dict[str, str]  # the path of each in the zip, by its name
    texts: list[str]
    formats: dict[str, Any]  # how numbers stand for dates
    pictures: int
    has_comments: bool

    @classmethod
    def load(cls, source: Source, limits: Limits) -> "Workbook":
        """openpyxl's own steps, without those that would read through every sheet."""
        from openpyxl.reader.excel import ExcelReader
        from openpyxl.styles.stylesheet import apply_stylesheet

        with _reading(source), source.open() as stream, warnings.catch_warnings(action="ignore"):
            _refuse_if_costly(source, open_zip(source, stream), limits)
            reader: Any = ExcelReader(stream, read_only=True, data_only=True, keep_links=False)
            reader.read_manifest()
            reader.read_workbook()
            sheets = {
                s.name: to.target for s, to in reader.parser.find_sheets() if "chartsheet" not in to.Type
            }
            if len(sheets) > MAX_SHEETS:
                raise TableError(source.name, f"there are {len(sheets):,} sheets; the limit is {MAX_SHEETS}.")
            reader.read_strings()
            apply_stylesheet(reader.archive, book := reader.wb)
        formats = {
            "epoch": book.epoch,
            "date_formats": book._date_formats,
            "timedelta_formats": book._timedelta_formats,
        }
        pictures = sum(name.startswith("xl/media/") and name[-1] != "/" for name in reader.valid_files)
        has_comments = any(name.startswith("xl/comments") for name in reader.valid_files)
        return cls(source, sheets, reader.shared_strings, formats, pictures, has_comments)

    def rows(self, sheet: str) -> Generator[tuple[int, list[str]], None, None]:
        """A sheet's public `iter_rows` would keep the height and style of every row."""
        from openpyxl.worksheet._reader import WorkSheetParser

        with (
            _reading(self.source),
            self.source.open() as stream,
            zipfile.ZipFile(stream) as archive,
            archive.open(self.sheets[sheet]) as xml,
        ):
            parser: Any = WorkSheetParser(xml, self.texts, data_only=True, **self.formats)
            for count, (number, cells) in enumerate(parser.parse(), 1):
                if count > MAX_ROWS:
                    raise TableError(self.source.name, f"a sheet has over {MAX_ROWS:,} rows.", number)
                parser.row_dimensions.clear()
                texts = {cell["column"]: _text(cell["value"]) for cell in cells if cell["value"] is not None}
                yield number, [texts.get(column, "") for column in range(1, max(texts, default=0) + 1)]


@contextmanager
def _reading(source: Source) -> Iterator[None]:
    try:
        yield
    except TableError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise TableError(source.name, f"the Excel workbook is damaged or cut short ({error}).") from None


def _refuse_if_costly(source: Source, archive: zipfile.ZipFile, limits: Limits) -> None:
    parts = archive.infolist()
    if not any(part.filename.startswith("xl/worksheets/") for part in parts):
        raise TableError(source.name, "this is a zip file but no Excel workbook; save it as .xlsx or CSV.")
    texts = [part for part in parts if _TEXTS.fullmatch(part.filename)]
    for what, counted, limit in (
        ("the workbook is", parts, limits.unpacked_bytes),
        ("the workbook's texts are", texts, MAX_TEXT_BYTES),
        ("the workbook's styles are", [p for p in parts if _STYLES.fullmatch(p.filename)], MAX_STYLE_BYTES),
    ):
        if (size := sum(part.file_size for part in counted)) > limit:
            raise TableError(source.name, f"unpacked, {what} {over_limit_text(size, limit)}. {_ADVICE}")
    contents = map(archive.read, texts)
    if (count := sum(xml.count(b"si>") // 2 + xml.count(b"si/>") for xml in contents)) > MAX_TEXTS:
        reason = f"the workbook has {count:,} different texts; the limit is {MAX_TEXTS:,}. {_ADVICE}"
        raise TableError(source.name, reason)


def _text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return value.isoformat() if isinstance(value, date) else str(value).replace("_x000D_", "").strip()
