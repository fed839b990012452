import datetime as dt

import pytest

from mealplanner.foods.shop.buying import buying_of
from mealplanner.foods.table import builtin_table
from mealplanner.shopping.stock_text import StockReader
from mealplanner.shopping.use_by_text import Dated, without_date

TUESDAY = dt.date(2030, 12, 31)
READER = StockReader(builtin_table(), buying_of, TUESDAY)
SOME = [("egg", None), ("milk", None), ("bread", None)]
WEIGHED = [("rice", 1000), ("egg", 300)]


def read(text):
    return [(s.food.key, s.grams and round(s.grams)) if s.food else s.text for s in READER.read(text)]


@pytest.mark.parametrize(
    ("text", "things"),
    [
        ("half a cabbage, 6 eggs, spinach by Thursday", [("cabbage", 450), ("egg", 300), ("spinach", None)]),
        ("I have eggs and some milk.", [("egg", None), ("milk", None)]),
        ("\ufeffFridge:\r\n- 1,5 kg potatoes\r\n\r\n• leeks\t2", [("potato", 1500), ("leek", 178)]),
        ("milk, 500 ml, by Friday; 2 small onions", [("milk", 516), ("onion", 220)]),
        ("eggs 6,rice 200g", [("egg", 300), ("rice", 200)]),
        ("half a bag of spinach, a pack of salmon", [("spinach", 125), ("salmon", 240)]),
        ("1 and a half onions", [("onion", 165)]),
        ("no eggs, out of milk", [("egg", 0), ("milk", 0)]),
        (
            "mac and cheese, kitchen roll, zorblax by Friday",
            ["mac and cheese", "kitchen roll", "zorblax by Friday"],
        ),
        ("eggs, baking paper, 🥕", [("egg", None), "baking paper", "🥕"]),
        ("leftover rice", ["leftover rice"]),
        ("eggs milk bread / 6 carrots 2 onions", [*SOME, ("carrot", 366), ("onion", 220)]),
        ("**Veg:**\n1. 🥚 eggs\n## Dairy\n- [x] milk\nBakery:\nbread!", SOME),
        ("brussels sprouts, garlic naan", [("brussels-sprouts", None), ("naan", None)]),
        ('Food,Amount,Unit\n"rice",1,kg\n6,eggs\n|---|---|\n| leeks | 2 |', [*WEIGHED, ("leek", 178)]),
        ("1 rice, 6 eggs, half a loaf", [*WEIGHED, ("bread", 285)]),
        (".5 kg rice, 200 spinach, 1 pint of milk", [("rice", 500), ("spinach", 200), ("milk", 586)]),
        ("eggs: none; milk is gone", [("egg", 0), ("milk", 0)]),
    ],
)
def test_things_are_read_with_or_without_amounts(text, things):
    assert read(text) == things


def test_a_date_or_amount_that_is_not_understood_is_said():
    date, amount = READER.read("spinach by Thursdya, 9999999 kg rice")
    assert (date.food.key, date.use_by, "Thursdya" in date.doubt) == ("spinach", None, True)
    assert (amount.grams, "9999999" in amount.doubt) == (None, True)


def test_a_slip_is_pointed_out_and_two_foods_read_as_one_are_said():
    slip, two = READER.read("zuccihni, lemon hummus")
    assert (slip.food, "did you mean courgette?" in slip.doubt) == (None, True)
    assert (two.food.key, "read as one thing" in two.doubt) == ("hummus", True)


@pytest.mark.parametrize(
    "text",
    [
        "eggs,6,2031-01-03",
        "eggs;2031-01-03;6",
        "2031-01-03,6,eggs",
        "eggs by Friday, 6",
        "eggs\t6\t3/1",
        "6 eggs by Jan 3, 2031",
        "6 eggs by Friday, 3 January",
        "use by Friday 6 eggs",
    ],
)
def test_a_date_and_an_amount_are_told_apart(text):
    [said] = READER.read(text)
    assert (said.grams, said.use_by, said.doubt) == (300, dt.date(2031, 1, 3), "")


def test_the_day_when_it_was_opened_is_not_its_date():
    [said] = READER.read("ham, opened on Monday")
    assert (said.use_by, said.is_open, said.since) == (None, True, dt.date(2030, 12, 30))


def test_what_is_in_the_freezer_is_frozen():
    things = READER.read("cod, frozen\nleeks\nFreezer: salmon\nbread\nFridge\nmilk")
    assert [said.food.key for said in things if said.is_frozen] == ["cod", "salmon", "bread"]


@pytest.mark.parametrize(
    ("words", "ahead"),
    [
        ("by Thursday", 2),
        ("(use by tue)", 0),
        ("until next Tuesday", 7),
        ("tomorrow", 1),
        ("best before 3 Jan", 3),
        ("exp. Jan 3rd", 3),
        ("by 3/1", 3),
        ("by Fri 3 Jan 2031", 3),
        ("by the 5th", 5),
        ("use in 4 days", 4),
        ("by 2031-01-10", 10),
        ("by 29 Dec", -2),
        ("by 1/13/2031", 13),
        ("due 3-Jan-31", 3),
        ("bb 02/2031", 59),
        ("3 Jan", 3),
        ("- 3.1.2031", 3),
        ("(thu)", 2),
        ("3 days left", 3),
        ("(expired)", -1),
    ],
)
def test_dates(words, ahead):
    dated = without_date(f"spinach {words}", TUESDAY)
    assert dated == Dated("spinach", TUESDAY + dt.timedelta(days=ahead))


def test_an_american_date_has_the_month_first_and_no_date_is_made_up():
    assert without_date("milk by 1/3", TUESDAY, us=True).day == dt.date(2031, 1, 3)
    assert without_date("milk by 31/2", TUESDAY) == Dated("milk", is_unread=True)


@pytest.mark.parametrize(
    ("amount", "key", "grams"),
    [
        ("3", "egg", 150),
        ("1½", "onion", 165),
        ("200", "rice", 200),
        ("1 kg", "rice", 1000),
        ("half", "spinach", 125),
        ("0", "egg", 0),
        ("0", "rice", 0),
        ("plenty", "rice", None),
        ("-2", "egg", None),
    ],
)
def test_an_amount_alone(amount, key, grams):
    assert READER.grams_of(amount, builtin_table().get(key)) == grams
