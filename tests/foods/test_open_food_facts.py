import datetime as dt

import hypothesis
import pytest
from django.db.models import F
from hypothesis import given
from hypothesis import strategies as st
from support.barcodes import SPREAD, SPREAD_BARCODE, load_products
from support.fooddata import YOGHURT_BARCODE

from mealplanner import __version__
from mealplanner.foods.models import PackagedFood, ProductRequest
from mealplanner.foods.packaged import open_food_facts, personal
from mealplanner.foods.packaged.barcodes import is_barcode, read_barcode
from mealplanner.foods.packaged.labels import FIGURES, Label
from mealplanner.foods.packaged.open_food_labels import label_of
from mealplanner.foods.packaged.products import find_product


def find(user, code=SPREAD_BARCODE):
    return find_product(user, read_barcode(code))


def let_pass(**time):
    ProductRequest.objects.update(sent_at=F("sent_at") - dt.timedelta(**time))


def test_it_is_off_by_default():
    assert not open_food_facts.is_on()


def test_nothing_is_sent_while_it_is_off(food_facts, settings, owner):
    settings.OPEN_FOOD_FACTS_CONTACT = ""
    assert (find(owner).reason, food_facts.asked) == ("This barcode is not known here yet.", [])


def test_own_labels_come_first_and_then_loaded_products(food_facts, owner, stranger):
    load_products()
    food_facts.products[YOGHURT_BARCODE] = SPREAD
    label = {"name": "Mine", "per": "100g", "energy_kcal": 61, "barcode": read_barcode(YOGHURT_BARCODE)}
    personal.save_label(owner, label)
    sources = [find(user, YOGHURT_BARCODE).source for user in (owner, stranger)]
    assert (sources, food_facts.asked) == (["own_label", "fooddata_central"], [])


def test_a_product_is_asked_for_once_and_what_it_lacks_is_unknown(food_facts, owner, stranger):
    food = find(owner).food
    assert find(stranger).food.name == food.name == "Hazelnut spread, Nutkin"
    [(path, agent)] = food_facts.asked
    assert path.startswith(f"/api/v3.4/product/{SPREAD_BARCODE}?fields=")
    assert agent == f"Mealplanner/{__version__} (admin@example.org)"
    wanted = {"energy_kcal": 540, "sodium_mg": 40, "calcium_mg": 108, "vitamin_b12_ug": 0.3}
    wanted |= {"net_carbohydrate_g": 57.5, "protein_g": None, "iron_mg": None}
    assert {key: food.per_100g[key] for key in wanted} == pytest.approx(wanted)
    assert (food.findings.seen, food.findings.known) == ({"tree_nut", "milk"}, False)
    assert not PackagedFood.objects.exists()


def test_a_product_with_no_allergens_noted_is_not_safe(food_facts, owner):
    food_facts.products[SPREAD_BARCODE] = SPREAD | {"allergens_tags": [], "traces_tags": ["en:none"]}
    assert find(owner).food.allergens is None


def test_a_missing_product_is_asked_for_again_after_an_hour(food_facts, owner):
    food_facts.products.clear()
    assert not find(owner).unanswered
    food_facts.products[SPREAD_BARCODE] = SPREAD
    assert "not known" in find(owner).reason
    let_pass(minutes=61)
    assert find(owner).source == "open_food_facts"


def test_the_whole_site_keeps_to_fifteen_requests_a_minute(food_facts, owner, stranger):
    codes = [code for number in range(150) if is_barcode(code := f"4006381333{number:03}")]
    assert not any(find(owner, code).unanswered for code in codes)
    assert "15 times a minute" in find(stranger).reason
    assert len(food_facts.asked) == 15
    let_pass(seconds=61)
    assert find(stranger).source == "open_food_facts"


@pytest.mark.parametrize("status", [429, 503])
def test_after_a_refusal_nothing_is_sent_for_a_minute(status, food_facts, owner):
    food_facts.fault = status, b""
    assert ["too busy" in find(owner).reason for _ in range(2)] == [True, True]
    assert len(food_facts.asked) == 1
    food_facts.fault = None
    let_pass(seconds=61)
    assert find(owner).source == "open_food_facts"


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (500, b"", "status 500"),
        (404, b"<html>", "could not be read"),
        (200, b'{"product": []}', "could not be read"),
        (200, b" " * 1_100_000, "too large"),
    ],
    ids=["error", "page", "shape", "size"],
)
def test_a_fault_is_not_taken_for_a_missing_product(status, body, cause, food_facts, owner):
    food_facts.fault = status, body
    missing = find(owner)
    assert missing.unanswered
    assert cause in missing.reason
    food_facts.fault = None
    assert find(owner).source == "open_food_facts"


def test_a_slow_answer_is_given_up(food_facts, owner, monkeypatch):
    monkeypatch.setattr(open_food_facts, "MOST_SECONDS", 0.1)
    food_facts.awake.clear()
    assert "did not answer" in find(owner).reason


@pytest.mark.parametrize(
    ("wrong", "left_out"),
    [
        ({"sugars_100g": 80}, ["carbohydrate_g", "sugar_g"]),
        ({"calcium_100g": 108}, ["calcium_mg"]),
        ({"fat_100g": -1}, ["fat_g"]),
        ({"fat_100g": 310}, ["fat_g"]),
        ({"proteins_100g": 40}, ["carbohydrate_g", "fat_g", "protein_g"]),
        ({"energy-kcal_100g": 2255}, []),
    ],
)
def test_figures_that_cannot_be_right_are_left_out_and_named(wrong, left_out):
    label = label_of(SPREAD | {"nutriments": SPREAD["nutriments"] | wrong})
    assert label["left_out"] == left_out
    assert Label.read("100g", label, None).nutrition["energy_kcal"] == pytest.approx(540, abs=2)


_ANYTHING = st.none() | st.booleans() | st.floats() | st.floats(0, 100) | st.text(max_size=4) | st.just([{}])
_IDS = ("energy-kcal", "energy", "fat", "sugars", "carbohydrates-total", "fiber", "salt", "sodium", "iron")
_NUTRIMENTS = st.dictionaries(
    st.sampled_from([f"{id}_{per}" for id in _IDS for per in ("100g", "serving")]), _ANYTHING
)


@hypothesis.settings(max_examples=40)
@given(st.dictionaries(st.sampled_from(list(SPREAD)), _ANYTHING), _NUTRIMENTS)
def test_any_product_gives_a_sound_label_or_no_figures(product, nutriments):
    label = label_of({"nutriments": nutriments} | product)
    if not label.keys().isdisjoint(FIGURES):
        read = Label.read(label["per"], label, label["serving_grams"], label["carbohydrate_includes_fibre"])
        assert all(0 <= amount < 1e6 for amount in read.nutrition.values())
