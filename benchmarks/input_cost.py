"""What does the dearest input inside each limit cost? Each is made up, and is read in a new process.

python -m benchmarks.input_cost [WORD]     only the inputs whose name has this word

The inputs have the shapes that programs write. A workbook whose XML is made by hand can take more.
"""

import base64
import io
import json
import multiprocessing
import os
import re
import resource
import sys
import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import openpyxl
from PIL import Image

from benchmarks.support import print_table
from benchmarks.text_inputs import TEXTS
from mealplanner.recipes import photos
from mealplanner.recipes.formats import Found, ImportLimits, limits, read_path
from mealplanner.tabular import Limits, workbooks, zips

TARGET_MB = 300
_NAMESPACE = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_RECIPE = {"@type": "Recipe", "name": "Soup 🍲", "recipeIngredient": ["1 leek"]}


def photo(kind: str, mode: str, megapixels: int, path: Path, **options: Any) -> None:
    side = int((megapixels * 1e6) ** 0.5)
    Image.new(mode, (side, side), 7 if mode == "P" else (9, 99, 9, 99)[: len(mode)]).save(
        path, kind, **options
    )


def workbook(path: Path, texts: Iterable[str] = (), rows: Iterable[str] = (), styles: str = "") -> None:
    """One recipe, with these pieces of XML as Excel and LibreOffice write them."""
    book = openpyxl.Workbook()
    book.create_sheet(index=0)
    book.save(plain := io.BytesIO())
    shared = "".join(f"<si><t>{text}</t></si>" for text in ("title", "ingredients", "Soup", "1 leek", *texts))
    cells = [f'<c t="s"><v>{at}</v></c>' for at in range(4)]
    table = f"<row>{cells[0]}{cells[1]}</row><row>{cells[2]}{cells[3]}</row>{''.join(rows)}"
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(path, "w") as archive:
        parts = {name: source.read(name).decode() for name in source.namelist()}
        parts["xl/sharedStrings.xml"] = f"<sst {_NAMESPACE}>{shared}</sst>"
        parts["xl/worksheets/sheet1.xml"] = (
            f"<worksheet {_NAMESPACE}><sheetData>{table}</sheetData></worksheet>"
        )
        parts["xl/styles.xml"] = parts["xl/styles.xml"].replace("</cellXfs>", styles + "</cellXfs>")
        if "sharedStrings" not in parts["[Content_Types].xml"]:
            kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
            listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
            parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", listed)
        for name, xml in parts.items():
            archive.writestr(name, xml)


def many_texts(path: Path) -> None:
    count = workbooks.MAX_TEXTS - 4
    length = workbooks.MAX_TEXT_BYTES // count - len("<si><t>🍲</t></si>".encode())
    workbook(path, texts=(f"🍲{number:0{length}}" for number in range(count)))


def many_rows(path: Path) -> None:
    row = '<row customFormat="false" ht="12.8" hidden="false" customHeight="false" outlineLevel="0"/>'
    workbook(path, rows=[row] * (workbooks.MAX_ROWS - 2))


def many_styles(path: Path) -> None:
    style = '<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"><alignment wrapText="1"/></xf>'
    workbook(path, styles=style * ((workbooks.MAX_STYLE_BYTES - 8000) // len(style)))


def many_files(path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.csv", "title,ingredients\nSoup,1 leek\n")
        count = ImportLimits().archive_members - 1
        for number in range(count):
            archive.writestr(f"{number:0{zips.MAX_LIST_BYTES // count - 50}}.jpg", "")


def long_rows(path: Path) -> None:
    cell = "🍲" + "x" * (Limits().line_chars - 100)
    rows = (f'Soup {number},1 leek,"{cell}"\n' for number in range(60))
    path.write_text("title,ingredients,other\n" + "".join(rows), "utf-8")


def one_long_row(path: Path) -> None:
    path.write_text(f'title,ingredients\nA,"{"x" * 400_000_000}"\nSoup,1 leek\n')


def json_photo(path: Path) -> None:
    image = "data:image/jpeg;base64," + base64.b64encode(os.urandom(limits.MAX_PHOTO_BYTES)).decode()
    path.write_text(json.dumps([_RECIPE | {"image": image}] * 2, ensure_ascii=False), "utf-8")


def json_texts(path: Path) -> None:
    texts = ["🍲" + "x" * 990] * (ImportLimits().json_value_chars // 1010)
    path.write_text(json.dumps(_RECIPE | {"other": texts}, ensure_ascii=False), "utf-8")


def json_values(path: Path) -> None:
    rows = [{"id": f"{number:032x}"} for number in range(limits.MAX_JSON_VALUES // 2 - 10)]
    path.write_text(json.dumps(_RECIPE | {"other": rows}, ensure_ascii=False), "utf-8")


def text(content: Callable[[], str], path: Path) -> None:
    path.write_text(content(), "utf-8")


_MOST = photos.MOST_MEGAPIXELS
INPUTS: dict[str, Callable[[Path], None]] = {
    "Photo, JPEG": partial(photo, "JPEG", "RGB", _MOST["JPEG"]),
    "Photo, progressive JPEG": partial(photo, "JPEG", "RGB", _MOST["JPEG"], progressive=True),
    "Photo, progressive CMYK JPEG": partial(
        photo, "JPEG", "CMYK", photos.MOST_MEGAPIXELS_HELD_WHOLE, progressive=True
    ),
    "Photo, transparent PNG": partial(photo, "PNG", "RGBA", _MOST["PNG"], compress_level=1),
    "Photo, GIF": partial(photo, "GIF", "P", _MOST["GIF"]),
    "Photo, transparent WebP": partial(photo, "WEBP", "RGBA", _MOST["WEBP"], lossless=True, method=0),
    "Photo, transparent AVIF": partial(photo, "AVIF", "RGBA", _MOST["AVIF"], speed=10, subsampling="4:4:4"),
    "Photo, 60-megapixel WebP": partial(photo, "WEBP", "RGB", 60, method=0),
    "Workbook, most texts": many_texts,
    "Workbook, most rows, formatted but empty": many_rows,
    "Workbook, most styles": many_styles,
    "Zip, most files": many_files,
    "CSV, 60 longest rows": long_rows,
    "CSV, one overlong row": one_long_row,
    "JSON, two recipes with the largest photo": json_photo,
    "JSON, longest item": json_texts,
    "JSON, most values": json_values,
    **{name: partial(text, content) for name, content in TEXTS.items()},
}


def peak_mb() -> float:
    """Linux's `ru_maxrss` starts at the parent's size."""
    if (status := Path("/proc/self/status")).exists():
        return int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024**2


def cost(name: str, path: Path) -> tuple[str, float, float]:
    before, started = peak_mb(), time.process_time()
    if name.startswith("Photo"):
        try:
            outcome = "read" if photos.prepare_photo(path.read_bytes()) else ""
        except photos.PhotoError:
            outcome = "refused"
    else:
        counts = Counter("read" if isinstance(result, Found) else "refused" for result in read_path(path))
        outcome = ", ".join(f"{count} {what}" for what, count in counts.items())
    return outcome, peak_mb() - before, time.process_time() - started


def main() -> None:
    rows = []
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder:
        for name in (name for name in INPUTS if "".join(sys.argv[1:]).lower() in name.lower()):
            INPUTS[name](path := Path(folder, "input"))
            with ProcessPoolExecutor(1, context) as pool:
                outcome, extra, seconds = pool.submit(cost, name, path).result()
            size = f"{path.stat().st_size / 1024**2:.1f}"
            rows.append(
                [name, size, outcome, f"{extra:.0f}" + " (over)" * (extra > TARGET_MB), f"{seconds:.1f}"]
            )
    print_table(["Input", "File MB", "Outcome", "Extra MB", "CPU seconds"], rows)


if __name__ == "__main__":
    main()
