import gzip

import pytest
from support.recipe_files import PHOTO, SAMPLES, node, reasons, results, zipped

from mealplanner.recipes.formats import Failure, ImportLimits, read_path


def test_a_folder_is_read_to_any_depth_without_its_clutter(tmp_path):
    (tmp_path / "deep").mkdir()
    files = {"a.md": SAMPLES["markdown"], "a.png": PHOTO, "deep/b.zip": SAMPLES["tandoor export"]}
    for name, content in (files | {".DS_Store": b"\0", "README.md": b"Hello"}).items():
        (tmp_path / name).write_bytes(content)
    assert [found.draft.photo for found in read_path(tmp_path)] == [PHOTO, PHOTO]


def test_neither_links_nor_photo_paths_leave_the_folder(tmp_path):
    (folder := tmp_path / "recipes").mkdir()
    (tmp_path / "outside.md").write_bytes(SAMPLES["markdown"])
    (folder / "link.md").symlink_to(tmp_path / "outside.md")
    (folder / "tea.md").write_text("# Tea\n![](../outside.md)\n## Ingredients\n- tea\n")
    link, tea = read_path(folder)
    assert "outside the folder" in link.reason
    assert tea.draft.photo is None


@pytest.mark.parametrize("path", ["../up.json", "/root.json", "a/../../up.json", "..\\up.json"])
def test_archive_paths_cannot_escape(path):
    assert reasons(zipped({path: node()})) == ["its path leads outside the archive."]


def test_one_bad_file_does_not_stop_the_others():
    found = results(zipped({"a.json": "{", "b.json": node(), "c.pdf": b"%PDF-1.4"}), "all.zip")
    assert [result.file for result in found if isinstance(result, Failure)] == [
        "all.zip/a.json",
        "all.zip/c.pdf",
    ]
    assert len(found) == 3


@pytest.mark.parametrize(
    ("content", "limits", "reason"),
    [
        (SAMPLES["csv"], ImportLimits(file_bytes=10), "the limit is"),
        (SAMPLES["markdown"], ImportLimits(document_bytes=10), "the limit is"),
        (SAMPLES["tandoor export"], ImportLimits(unpacked_bytes=700), "unpacks to more than the limit"),
        (zipped({"a.json": b" " * 11_000_000}), None, "200 times its size"),
        (gzip.compress(b" " * 11_000_000), None, "200 times its size"),
        (zipped({"a": "", "b": ""}), ImportLimits(archive_members=1), "more than 1 files"),
        (zipped({"a": zipped({"b": zipped({"c": zipped({"d": node()})})})}), None, "nested more than 3"),
        (SAMPLES["paprika export"][:-30], None, "damaged or cut short"),
        (zipped({"a.png": PHOTO}), None, "no recipes"),
        (b"", None, "empty"),
    ],
    ids=range(10),
)
def test_limits_and_damage_are_named(content, limits, reason):
    (failure,) = results(content, limits=limits)
    assert reason in failure.reason


@pytest.mark.parametrize("encoding", ["cp437", "utf-8"])
def test_a_name_that_is_not_marked_as_unicode(encoding):
    name = "Käse.json".encode(encoding)
    stand_in = "x" * len(name)
    (found,) = results(zipped({stand_in: node()}).replace(stand_in.encode(), name), "a.zip")
    assert found.file == "a.zip/Käse.json"


def test_a_photo_on_its_own_is_told_where_it_belongs():
    assert "zip it with" in reasons(PHOTO, "stew.png")[0]
