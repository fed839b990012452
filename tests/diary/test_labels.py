import pytest

from mealplanner.diary.labels import Label, LabelError
from mealplanner.diary.typed_numbers import read_amount


def test_kilojoules_and_salt_become_kcal_and_sodium():
    label = Label.read("100g", {"energy_kj": 1046, "salt_g": 1.25, "fat_g": 0, "sugar_g": None}, None)
    assert label.nutrition == pytest.approx({"energy_kcal": 250, "sodium_mg": 500, "fat_g": 0})


def test_both_forms_of_a_figure_may_differ_by_rounding():
    figures = {"energy_kcal": 247, "energy_kj": 1046, "salt_g": 0.1, "sodium_mg": 0}
    assert Label.read("100g", figures, None).nutrition == {"energy_kcal": 247, "sodium_mg": 0}


@pytest.mark.parametrize(
    ("figures", "field"),
    [
        ({}, "energy_kcal"),
        ({"energy_kcal": 1046}, "energy_kcal"),
        ({"energy_kcal": 250, "energy_kj": 250}, "energy_kj"),
        ({"salt_g": 1, "sodium_mg": 1000}, "salt_g"),
        ({"fat_g": 2, "saturated_fat_g": 12}, "saturated_fat_g"),
        ({"carbohydrate_g": 5, "sugar_g": 50}, "sugar_g"),
        ({"carbohydrate_g": 70, "protein_g": 60}, "carbohydrate_g"),
    ],
)
def test_a_likely_slip_names_its_field(figures, field):
    with pytest.raises(LabelError) as refusal:
        Label.read("100g", figures, None)
    assert refusal.value.field == field


def test_pure_oil_and_pure_salt_are_believed():
    assert Label.read("100g", {"energy_kcal": 900, "fat_g": 100}, None).nutrition["fat_g"] == 100
    assert Label.read("100g", {"salt_g": 100}, None).nutrition["sodium_mg"] == 40_000


def test_grams_and_servings_convert_only_by_a_known_serving():
    assert Label("100g", {}, 30).portion(None, 2) == (30, 2)
    assert Label("serving", {}, 30).portion(45, None) == (None, 1.5)
    with pytest.raises(LabelError, match="in grams"):
        Label("100g", {}).portion(None, 2)
    with pytest.raises(LabelError, match="in servings"):
        Label("serving", {}).portion(45, None)


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("72,5", 72.5),
        ("1,250", 1.25),
        ("<0.5 g", 0.5),
        ("500mg", 0.5),
        ("1½", 1.5),
        ("1 1/2", 1.5),
        ("Trace", 0),
    ],
)
def test_amounts_are_read_as_people_type_them(text, amount):
    assert read_amount(text, {"g": 1, "mg": 0.001}) == amount


@pytest.mark.parametrize("text", ["1,046", "1.046", "1 046", "1046,0"])
def test_energy_may_have_a_thousands_mark(text):
    assert read_amount(text, {}, often_thousands=True) == 1046


@pytest.mark.parametrize("text", ["nan", "inf", "1e999", "1/0", "lots", "g", ",", "1,2,3"])
def test_what_is_no_number_is_refused(text):
    with pytest.raises(ValueError, match="number"):
        read_amount(text, {"g": 1})
