import contextlib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st
from support.fooddata import FILES, zipped

from mealplanner.foods.current import current_table
from mealplanner.foods.sources.fooddata import read_download
from mealplanner.foods.sources.loading import load_download
from mealplanner.tabular import Source, TableError


def load(content):
    return load_download(Source.of_bytes("download.zip", content), lambda *progress: None)


def test_loaded_foods_can_be_found_and_measured(db):
    assert load(zipped())["created"] == 2
    fruit, snack = current_table().search("quandong")
    assert (fruit.key, fruit.group, fruit.portions) == ("fdc-101", "fruit", (("cup, sliced", 141),))
    assert [fruit.per_100g[key] for key in ("energy_kcal", "carbohydrate_g", "fat_g")] == [52.5, 0, None]
    assert (snack.per_100g["energy_kcal"], snack.allergens) == (480, None)
    assert current_table().get("fdc-102") == snack


def test_loading_again_changes_only_what_differs(db):
    load(zipped())
    report = load(zipped(FILES | {"food_nutrient.csv": FILES["food_nutrient.csv"].replace("480", "470")}))
    assert (report["created"], report["updated"], report["unchanged"]) == (0, 1, 1)
    assert current_table().get("fdc-102").per_100g["energy_kcal"] == 470


@pytest.mark.parametrize("amount", ["lots", "inf", "5000", "-40"])
def test_a_bad_row_is_reported_and_the_rest_is_loaded(amount, db):
    report = load(
        zipped(FILES | {"food_nutrient.csv": FILES["food_nutrient.csv"] + f"8,101,1004,{amount}\n"})
    )
    assert report["created"] == 2
    assert [failure["where"] for failure in report["failed"]] == ["food_nutrient.csv, line 9"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"not a zip", "not a whole zip"),
        (zipped({"food.csv": FILES["food.csv"]}), "no food_nutrient.csv"),
        (zipped(FILES | {"food_nutrient.csv": "fdc_id,nutrient_id,amount\n"}), "no nutrient"),
    ],
    ids=["text", "incomplete", "empty"],
)
def test_a_wrong_file_names_the_cause(content, cause, db):
    with pytest.raises(TableError, match=cause):
        load(content)


@given(st.integers(0, len(zipped()) - 1), st.integers(0, 255))
def test_a_damaged_zip_never_crashes(position, byte):
    content = bytearray(zipped())
    content[position] = byte
    with contextlib.suppress(TableError):
        foods = list(read_download(Source.of_bytes("a.zip", bytes(content)), lambda e: None, lambda m: None))
        assert len(foods) <= 2


def test_the_command_reads_a_folder_as_a_spreadsheet_saved_it(db, tmp_path):
    for name, text in FILES.items():
        saved = text.replace('","', '";"').replace(".5", ",5").replace("-0.2", "-0,2").replace("\n", "\r\n")
        (tmp_path / name.upper()).write_bytes(saved.encode("utf-16"))
    call_command("import_foods", str(tmp_path))
    assert current_table().get("fdc-101").per_100g["energy_kcal"] == 52.5


@pytest.mark.parametrize(
    ("content", "shown"), [(zipped(), "2 created"), (b"x", "not a whole zip")], ids=["zip", "x"]
)
def test_an_admin_uploads_the_download(content, shown, admin, client_for):
    upload = SimpleUploadedFile("download.zip", content)
    assert shown in client_for(admin).post("/foods/load/", {"file": upload}, follow=True).text
