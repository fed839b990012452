from dataclasses import replace

import pytest

from benchmarks.keeping_times import FOODKEEPER, compare
from mealplanner.foods.shop.buying import buying_of
from mealplanner.foods.shop.buying_table import read_row, row_for, stated_rows
from mealplanner.foods.shop.needs import needs_of_recipe
from mealplanner.foods.sources.everyday import variants
from mealplanner.foods.table import builtin_table

TABLE = builtin_table()
BOUGHT = [food for food in TABLE.foods.values() if food.sold_by != "nothing" and not food.bought_as]


@pytest.mark.parametrize("us", [False, True])
def test_every_bought_food_has_a_pack_a_time_and_a_price(us):
    assert [food.key for food in BOUGHT if not row_for(food.key)] == []
    for food in BOUGHT:
        row, buying = row_for(food.key), buying_of(food, us)
        is_loose = (row.us if us else row.metric) is None
        assert is_loose or (buying.pack_grams > 0 and buying.pack_label), food.key
        assert buying.price_per_kg > 0, food.key
        assert 0 < (buying.opened_days or 999) <= (buying.keeps_days or 999), food.key


def test_every_row_names_a_food_that_is_bought():
    assert stated_rows().keys() - {food.key for food in BOUGHT} == set()


def test_a_variant_that_keeps_or_sells_differently_has_a_row_of_its_own():
    def nature(key):
        return TABLE.foods[key].perishable, TABLE.foods[key].sold_by

    inheriting = [food.key for food in BOUGHT if food.key not in stated_rows()]
    assert [key for key in inheriting if nature(key) != nature(variants()[key])] == []


@pytest.mark.parametrize(
    ("line", "us", "label"),
    [
        ("1 x 400 g can chickpeas, drained", False, "400 g can"),
        ("1 (15 oz) can chickpeas, drained", True, "15 oz can"),
        ("1 x 400 g can chopped tomatoes", False, "400 g can"),
        ("1 pineapple", False, "piece"),
        ("1 head garlic", False, "head"),
        ("6 eggs", False, "box of 6"),
        ("500 ml olive oil", False, "500 ml bottle"),
    ],
)
def test_a_pack_weighs_what_the_list_counts_for_a_line_of_one_pack(line, us, label):
    (need,) = needs_of_recipe([line], 1, TABLE)
    buying = buying_of(need.food, us)
    assert (buying.pack_label, buying.pack_grams) == (label, pytest.approx(need.grams, rel=0.01))


def test_another_food_has_no_price_and_a_cautious_time():
    fish = buying_of(TABLE.get("usda-15015"))
    assert (fish.price_per_kg, fish.pack_grams, fish.keeps_days) == (None, None, 2)


def test_a_corrected_piece_changes_the_pack_but_not_the_price_of_a_kilogram():
    onion = TABLE.get("onion")
    heavier, uncounted = (buying_of(replace(onion, piece_grams=grams)) for grams in (200, None))
    assert (heavier.pack_grams, uncounted.pack_grams) == (200, None)
    assert heavier.price_per_kg == uncounted.price_per_kg == buying_of(onion).price_per_kg


@pytest.mark.parametrize(
    "row", ["rice | 1 kg | loose | - | 1", "rice | loose | loose | soon | 1", "rice | loose"]
)
def test_a_row_that_cannot_be_read_is_named(row):
    with pytest.raises(ValueError, match="Cannot read the buying row 'rice"):
        read_row(row)


def test_no_keeping_time_is_longer_than_foodkeepers_longest(shared_data):
    comparisons = compare(shared_data / FOODKEEPER)[1]
    assert len(comparisons) > 500
    assert [each for each in comparisons if each.is_longer] == []
