import pytest

from mealplanner.foods.language.typed_numbers import read_amount
from mealplanner.foods.reading.amounts import read_quantity
from mealplanner.recipes.formats.values import ingredient_line, minutes
from mealplanner.tabular import parse_number


@pytest.mark.parametrize(
    ("text", "stated", "number"),
    [
        ("1,000", {"decimal": "."}, 1000),
        ("1,000", {"decimal": ","}, 1),
        ("1,250", {"thousands": True}, 1250),
        ("1.250", {"thousands": True}, 1250),
        ("1,250", {"thousands": False}, 1.25),
        ("1.250", {"thousands": False}, 1.25),
        ("0,250", {"thousands": True}, 0.25),
        ("1.250,5", {"thousands": False}, 1250.5),
        ("1 1/2", {"fractions": True}, 1.5),
        ("1½", {"fractions": True}, 1.5),
    ],
)
def test_the_caller_settles_only_what_has_two_readings(text, stated, number):
    assert parse_number(text, **stated) == number


@pytest.mark.parametrize("text", ["1,000", "1.000", "1/0", "9" * 400, "", "1,2,3"], ids=range(6))
def test_a_number_in_doubt_is_refused(text):
    with pytest.raises(ValueError, match=r"could hold|not a number|too large"):
        parse_number(text, fractions=True)


@pytest.mark.parametrize(
    ("amount", "unit", "number"),
    [("1,000", "g", 1000), ("1.250", "ml", 1250), ("1,250", "kg", 1.25), ("1 1/2", "cups", 1.5),
     ("2,5", "g", 2.5), ("250.000", "g", 250), ("1 000", "grams", 1000), ("½", "tsp", 0.5)],
)  # fmt: skip
def test_a_line_an_exported_amount_and_a_typed_one_agree(amount, unit, number):
    assert read_quantity(f"{amount} {unit} rice").main.low == number
    assert ingredient_line(amount, unit, "rice", "") == f"{number} {unit} rice"
    assert read_amount(amount, {}, often_thousands=number >= 1000) == number


def test_both_ends_of_a_range_are_read_alike():
    amount = read_quantity("1.000-1.200 g flour").main
    assert (amount.low, amount.high) == (1000, 1200)


def test_an_exported_decimal_is_never_read_as_thousands():
    assert read_quantity(ingredient_line(1.126, "g", "yeast", "")).main.low == 1.13


def test_an_exported_amount_that_is_no_number_is_kept():
    assert ingredient_line("2-3", "tbsp", "oil", "") == "2-3 tbsp oil"
    assert ingredient_line("0.000", "g", "salt", "") == "salt"


def test_a_time_may_be_in_the_thousands():
    assert minutes("1,440 min") == 1440
