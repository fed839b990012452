import pytest
from support.barcodes import load_products
from support.fooddata import BRANDED_FILES, YOGHURT_BARCODE

from mealplanner.foods.current import current_table, loaded_product
from mealplanner.foods.packaged.barcodes import read_barcode

pytestmark = pytest.mark.django_db


def yoghurt():
    return loaded_product(read_barcode(YOGHURT_BARCODE))


def only(*ids):
    def rows(text):
        header, *lines = text.splitlines(keepends=True)
        return header + "".join(line for line in lines if {*line.split(",")[:2]} & set(ids))

    return {name: rows(text) for name, text in BRANDED_FILES.items()}


def test_only_the_latest_revision_is_offered_with_its_brand_and_serving():
    report = load_products()
    assert (report["created"], report["superseded"], report["failed"]) == (2, 2, [])
    names = [food.name for food in current_table().search("greek yogurt", 200) if food.key.startswith("fdc-")]
    assert names == ["GREEK YOGURT, Hilltop", "GREEK YOGURT, Meadow Foods"]
    assert (yoghurt().key, yoghurt().allergens) == ("fdc-202", None)
    assert dict(yoghurt().portions) == {"serving": 170, "cup": 226.67}


def test_fibre_under_2033_and_the_vitamins_are_read():
    load_products()
    wanted = {"fibre_g": 1.5, "net_carbohydrate_g": 4.5, "calcium_mg": 110, "vitamin_d_ug": 2}
    wanted |= {"vitamin_a_ug": None, "iron_mg": None}
    assert {key: yoghurt().per_100g[key] for key in wanted} == wanted


@pytest.mark.parametrize("order", [("203", "202"), ("202", "203")])
def test_the_latest_revision_wins_across_downloads(order):
    for fdc_id in order:
        load_products(only(fdc_id))
    assert yoghurt().key == "fdc-202"
    assert current_table().get(f"fdc-{order[0]}") is not None  # entries may hold it
    assert [food.key for food in current_table().search("hilltop")] == ["fdc-202"]


def test_products_that_were_loaded_nameless_are_mended_and_stay_so():
    nameless = {name: text for name, text in BRANDED_FILES.items() if name != "branded_food.csv"}
    assert load_products(nameless)["without_barcode"] == 4
    load_products()
    assert load_products(nameless)["updated"] == 0
    found = [food.key for food in current_table().search("greek yogurt", 200) if food.key.startswith("fdc-")]
    assert (found, yoghurt().name) == (["fdc-202", "fdc-204"], "GREEK YOGURT, Hilltop")


def test_barcodes_that_a_spreadsheet_rounded_do_not_merge_products():
    text = BRANDED_FILES["branded_food.csv"]
    rounded = text.replace("00036000291452", "3.6E+10").replace("4006381333931", "3.6E+10")
    report = load_products(BRANDED_FILES | {"branded_food.csv": rounded})
    assert (report["created"], report["without_barcode"]) == (3, 2)


def test_a_product_whose_latest_revision_has_no_figures_is_counted():
    report = load_products(BRANDED_FILES | {"food_nutrient.csv": only("201", "204")["food_nutrient.csv"]})
    assert (report["created"], report["without_figures"], yoghurt()) == (1, 1, None)


def test_a_bad_serving_is_reported_and_the_product_is_kept():
    text = BRANDED_FILES["branded_food.csv"].replace("170,GRM", "some,GRM")
    report = load_products(BRANDED_FILES | {"branded_food.csv": text})
    assert [failure["where"] for failure in report["failed"]] == ["branded_food.csv, line 3"]
    assert (yoghurt().key, yoghurt().portions) == ("fdc-202", ())
