"""At a limit passes, and one past it is refused with a message that tells the two apart."""

import io
import json
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image
from support.recipe_files import PHOTO, SAMPLES, node, reasons, results, workbook, workbook_of, zipped

from mealplanner.imports.forms import CollectionImportForm
from mealplanner.recipes import photos
from mealplanner.recipes.formats import Found, ImportLimits, json_stream, limits
from mealplanner.tabular import workbooks, zips
from mealplanner.tabular.source import MB, over_limit_text

ROWS = [["title", "ingredients"], ["Stew", "leek"]]
BOOK = workbook(*ROWS)
TEXTS = "<sst><si><t>a</t></si><si/></sst>"
with zipfile.ZipFile(io.BytesIO(BOOK)) as _parts:
    SHARED = zipped({name: _parts.read(name) for name in _parts.namelist()} | {"xl/sharedStrings.xml": TEXTS})
ZIP = zipped({"a.json": node(), "b.json": node()})
EMOJI_ITEM = json.dumps(node(description="🍲" * 500), ensure_ascii=False)


def unpacked_size(content, *names):
    parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
    return sum(part.file_size for part in parts if not names or part.filename in names)


@pytest.mark.parametrize("limit", [10, 1024, 10 * MB, 4096 * MB])
@pytest.mark.parametrize("excess", [1, 50, 40_000, MB])
def test_a_size_never_reads_as_its_limit(limit, excess):
    size, said_limit = over_limit_text(limit + excess, limit).split("; the limit is ")
    assert size != said_limit


@pytest.mark.parametrize(
    ("content", "name", "size"),
    [
        (SAMPLES["csv"], "file_bytes", len(SAMPLES["csv"])),
        (SAMPLES["markdown"], "document_bytes", len(SAMPLES["markdown"])),
        (SAMPLES["json-ld page"], "document_bytes", len(SAMPLES["json-ld page"])),
        (ZIP, "unpacked_bytes", unpacked_size(ZIP)),
        (BOOK, "unpacked_bytes", unpacked_size(BOOK)),
        (ZIP, "archive_members", 2),
        (zipped({"a.zip": ZIP}), "archive_depth", 2),
        (f"[{EMOJI_ITEM}]", "json_value_chars", len(EMOJI_ITEM)),
    ],
    ids=range(8),
)
def test_the_limits_of_an_import(content, name, size):
    assert reasons(content, limits=ImportLimits(**{name: size})) == []
    assert len(reasons(content, limits=ImportLimits(**{name: size - 1}))) == 1


@pytest.mark.parametrize(
    ("content", "module", "name", "size"),
    [
        (workbook_of({"A": ROWS, "B": ROWS}), workbooks, "MAX_SHEETS", 2),
        (BOOK, workbooks, "MAX_ROWS", 2),
        (SHARED, workbooks, "MAX_TEXTS", 2),
        (SHARED, workbooks, "MAX_TEXT_BYTES", len(TEXTS)),
        (BOOK, workbooks, "MAX_STYLE_BYTES", unpacked_size(BOOK, "xl/styles.xml", "xl/workbook.xml")),
        (ZIP, zips, "MAX_LIST_BYTES", 2 * (46 + len("a.json"))),
        ({"title": "Tea", "ingredients": ["tea", "milk"]}, json_stream, "MAX_JSON_VALUES", 4),
    ],
    ids=range(7),
)
def test_the_limits_that_bound_memory(content, module, name, size, monkeypatch):
    monkeypatch.setattr(module, name, size)
    assert reasons(content) == []
    monkeypatch.setattr(module, name, size - 1)
    (reason,) = reasons(content)
    assert re.search("limit|over", reason)


@pytest.mark.parametrize(
    ("changes", "limit"),
    [
        (lambda n: {"name": "x" * n}, limits.MAX_TITLE_CHARS),
        (lambda n: {"identifier": "x" * n}, limits.MAX_ID_CHARS),
        (lambda n: {"recipeIngredient": [f"{at} g rice" for at in range(n)]}, limits.MAX_LINES),
        (lambda n: {"recipeIngredient": ["x" * n]}, 1000),
        (lambda n: {"recipeInstructions": [f"Stir {at} times." for at in range(n)]}, limits.MAX_STEPS),
        (lambda n: {"description": "x" * n}, limits.MAX_TEXT_CHARS),
    ],
)
def test_the_limits_of_a_recipe(changes, limit):
    assert reasons(node(**changes(limit))) == []
    assert f"the limit is {limit:,}" in reasons(node(**changes(limit + 1)))[0]


def test_tags_that_are_cut_are_named():
    at, past = (results(node(keywords=list(map(str, range(limits.MAX_TAGS + n)))))[0] for n in (0, 1))
    assert (at.left_out, past.left_out) == ((), ("tags or categories past the first 200",))


@pytest.mark.parametrize("indent", [None, 1])
def test_an_overlong_json_item_costs_that_item_alone(indent):
    content = json.dumps(
        [node(), node(description="x" * 900_000), node(name="Tea 🍵")], indent=indent, ensure_ascii=False
    )
    first, _, last = results(content, limits=ImportLimits(json_value_chars=1000))
    assert isinstance(first, Found)
    assert last.draft.title == "Tea 🍵"


def test_a_table_has_1000_columns():
    assert reasons("title,ingredients" + ",x" * 998 + "\nTea,tea\n", "a.csv") == []
    assert "over 1,000 columns" in reasons("title,ingredients" + ",x" * 999 + "\nTea,tea\n", "a.csv")[0]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "WEBP"])
def test_the_pixels_of_a_photo(kind, monkeypatch):
    def photo(height):
        Image.new("RGB", (1000, height)).save(saved := io.BytesIO(), kind)
        return saved.getvalue()

    monkeypatch.setitem(photos.MOST_MEGAPIXELS, kind, 1)
    assert photos.open_photo(photo(1000)).size == (1000, 1000)
    with pytest.raises(photos.PhotoError, match="at most 1 megapixels, and this is 1,000 by 1,001"):
        photos.open_photo(photo(1001))


def test_the_bytes_of_a_photo():
    assert photos.prepare_photo(PHOTO.ljust(limits.MAX_PHOTO_BYTES))
    with pytest.raises(photos.PhotoError, match="at most 25 MB"):
        photos.prepare_photo(PHOTO.ljust(limits.MAX_PHOTO_BYTES + 1))


def test_the_size_and_number_of_uploads(client_for, admin, settings, monkeypatch):
    def upload(*contents):
        files = [SimpleUploadedFile("a.json", content) for content in contents]
        return client_for(admin).post(reverse("imports:home"), {"uploads": files, "collection": "Ours"})

    settings.LARGEST_REQUEST, settings.DATA_UPLOAD_MAX_NUMBER_FILES = MB, 2
    monkeypatch.setattr(CollectionImportForm, "max_bytes", MB)
    half = SAMPLES["schema.org"].ljust(MB // 2)
    assert upload(half, half).status_code == 302
    assert "The upload is 1 byte too large; the limit is 1 MB." in upload(half, half + b" ").text
    assert "Send at most 2 files at once" in upload(b"1", b"2", b"3").text
