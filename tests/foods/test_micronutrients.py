import pytest

from mealplanner.foods.nutrition import Nutrition, Range
from mealplanner.foods.reading.lines import read_line
from mealplanner.foods.sources.everyday import everyday_foods
from mealplanner.foods.sources.micronutrients import remarks
from mealplanner.foods.whole_recipe.analysis import analyse
from mealplanner.measures import MEASURE_INDEX, MICRONUTRIENTS, MOST_INDEX


def per_100g(name):
    return read_line(f"100 g {name}").food.per_100g


def test_every_remark_is_about_a_food_and_says_something_that_is_read():
    names = {food.name for food in everyday_foods()}
    assert [name for name in remarks() if name not in names and not name.isdigit()] == []
    short = {key.removeprefix("vitamin_").rpartition("_")[0] for key in MICRONUTRIENTS}
    assert {fact for facts in remarks().values() for fact in facts} <= {"?", "like", "gaps", "plain", *short}


def test_every_range_is_in_order():
    for food in everyday_foods():
        assert all(0 <= least <= most for least, most in food.per_100g.ranges.values()), food.name


@pytest.mark.parametrize(
    ("name", "measure"),
    [
        ("soy milk", "vitamin_b12_ug"),
        ("unfortified soy milk", "vitamin_b12_ug"),
        ("non-fortified soy milk", "vitamin_b12_ug"),
        ("oat milk", "vitamin_d_ug"),
        ("cashew milk", "calcium_mg"),
        ("vegan cheese", "calcium_mg"),
        ("nutritional yeast", "vitamin_b12_ug"),
        ("cornflakes", "iron_mg"),
        ("bran flakes", "vitamin_b12_ug"),
    ],
)
def test_what_only_some_brands_add_proves_no_minimum_and_counts_under_a_maximum(name, measure):
    nutrition = per_100g(name)
    assert nutrition.at_least(measure) < nutrition.at_most(measure) / 4


@pytest.mark.parametrize(
    "name", ["fortified soy milk", "soya milk (fortified)", "fortified nutritional yeast"]
)
def test_a_line_that_says_fortified_gets_the_credit(name):
    assert per_100g(name).at_least("vitamin_b12_ug") > 0.3


@pytest.mark.parametrize("name", ["vegan mayonnaise", "vegan ice cream", "vegetable suet", "nori"])
def test_a_plant_food_gets_no_b12_or_cholesterol_from_the_row_that_it_borrows(name):
    assert (per_100g(name)["vitamin_b12_ug"], per_100g(name)["cholesterol_mg"]) == (0, 0)


def test_a_row_that_was_chosen_for_its_energy_says_nothing_of_minerals():
    assert per_100g("salt substitute").at_least("potassium_mg") > 20_000
    assert per_100g("citric acid")["potassium_mg"] == 0
    assert per_100g("chicken madras")["potassium_mg"] is None


def test_a_spoonful_with_no_figure_leaves_a_range():
    assert per_100g("taco seasoning")["zinc_mg"] is None
    plain = analyse(["500 g black beans"], 2).nutrition
    spiced = analyse(["500 g black beans", "10 g taco seasoning"], 2).nutrition
    assert spiced["zinc_mg"] == plain["zinc_mg"] == plain.at_most("zinc_mg")
    assert spiced["zinc_mg"] < spiced.at_most("zinc_mg") < spiced["zinc_mg"] + 1


def test_more_than_a_twentieth_with_no_figure_leaves_only_a_low_end():
    nutrition = analyse(["500 g black beans", "40 g taco seasoning"], 2).nutrition
    assert (nutrition["zinc_mg"], nutrition.at_most("zinc_mg")) == (None, None)
    assert nutrition.at_least("zinc_mg") == analyse(["500 g black beans"], 2).nutrition["zinc_mg"]


def test_ranges_add_scale_and_survive_storing():
    ranged = Nutrition(Nutrition.of({"iron_mg": 2}).amounts, {"iron_mg": Range(2, 3)})
    doubled = Nutrition.of((ranged * 2 + Nutrition.of({"iron_mg": 1})).as_stored())
    assert doubled.ranges_as_dict() == {"iron_mg": {"at_least": 5, "at_most": 7}}
    assert (doubled.column[MEASURE_INDEX["iron_mg"]], doubled.column[MOST_INDEX["iron_mg"]]) == (5, 7)

    with_a_gap = Nutrition.of((doubled + Nutrition.of({"energy_kcal": 500})).as_stored())
    assert with_a_gap["iron_mg"] is None
    assert with_a_gap.ranges_as_dict()["iron_mg"] == {"at_least": 5, "at_most": None}
    assert (with_a_gap * 0).at_least("iron_mg") == 0


def test_sixteen_amounts_leave_the_later_measures_unknown():
    summed = Nutrition((1.0,) * 16) + Nutrition.zero()
    assert (summed["indulgence_units"], summed["iron_mg"]) == (1, None)
