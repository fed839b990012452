import pytest

from mealplanner.foods.language.local_names import local_food, local_name
from mealplanner.foods.reading.lines import read_line
from mealplanner.foods.table import builtin_table

TABLE = builtin_table()


@pytest.mark.parametrize(
    ("key", "british", "american"),
    [
        ("zucchini", "courgette", "zucchini"),
        ("eggplant", "aubergine", "eggplant"),
        ("coriander", "coriander", "cilantro"),
        ("ground-coriander", "ground coriander", "ground coriander"),
        ("coriander-seeds", "coriander seeds", "coriander seeds"),
        ("lean-ground-beef", "lean beef mince", "lean ground beef"),
        ("whole-wheat-pita", "wholemeal pitta", "whole-wheat pita"),
        ("flour", "plain flour", "flour"),
        ("rye-flour", "rye flour", "rye flour"),
        ("red-bell-pepper", "red pepper", "red bell pepper"),
        ("roasted-red-peppers", "roasted red peppers", "roasted red peppers"),
        ("prawns", "prawns", "shrimp"),
        ("cornflour", "cornflour", "cornstarch"),
    ],
)
def test_each_side_has_its_name_and_it_reads_back_as_the_same_food(key, british, american):
    for us, name in ((False, british), (True, american)):
        food = local_food(TABLE.get(key), us=us)
        assert (food.key, food.name) == (key, name)
        assert read_line(f"100 g {name}", TABLE).food.key == key


def test_counts_and_capitals_are_kept():
    assert local_name("2 zucchini", us=False) == "2 courgettes"
    assert local_name("1 zucchini", us=False) == "1 courgette"
    assert local_name("3 red bell peppers", us=False) == "3 red peppers"
    assert local_name("Spring onions", us=True) == "Green onions"


@pytest.mark.parametrize("us", [False, True])
def test_no_two_foods_share_a_name_and_no_name_changes_twice(us):
    names = [local_name(food.name, us=us) for food in TABLE.foods.values()]
    assert len(set(names)) == len(names)
    assert [name for name in names if local_name(name, us=us) != name] == []


def test_a_usda_food_keeps_its_description():
    food = TABLE.get("usda-11477")
    assert "zucchini" in food.name
    assert local_food(food, us=False) is food
