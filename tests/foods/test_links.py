import pytest
from support.parts import part_from

from mealplanner.foods.reading.lines import Correction, scale_line
from mealplanner.foods.whole_recipe.analysis import analyse

SAUCE = analyse(["300 g tomatoes", "100 g cashews"], 4)
PARTS = {"5-minute sauce": part_from(SAUCE, 4)}


@pytest.mark.parametrize(
    ("amount", "batches"),
    [
        ("", 1),
        ("0.5", 0.5),
        ("2 batches", 2),
        ("2 servings", 0.5),
        ("100 g", 0.25),
        ("200 ml", 0.5),
        ("2 x 100 g", 0.5),
    ],
)
def test_a_dish_takes_its_share_of_a_part(amount, batches):
    dish = analyse([f"{amount} [recipe:5-Minute Sauce], warmed"], 1, parts=PARTS)
    assert (dish.complete, dish.allergens) == (True, {"tree_nut"})
    assert dish.nutrition["energy_kcal"] == pytest.approx(4 * batches * SAUCE.nutrition["energy_kcal"])


def test_a_share_that_cannot_be_worked_out_can_be_given():
    line = "1 jar [recipe:5-minute sauce]"
    assert not analyse([line], 1, parts=PARTS).complete
    assert analyse([line], 1, corrections={line: Correction(grams=200)}, parts=PARTS).lines[0].batches == 0.5


def test_the_rest_of_a_linked_line_is_read():
    assert "milk" in analyse(["1 [recipe:5-minute sauce] or pesto"], 1, parts=PARTS).allergens
    assert analyse(["1 [recipe:5-minute sauce] or zorblax"], 1, parts=PARTS).allergens is None


def test_a_link_in_a_step_brings_allergens_and_leaves_the_amount_open():
    dish = analyse(["100 g rice"], 1, steps=["Pour over [recipe:5-minute sauce]."], parts=PARTS)
    assert (dish.complete, dish.allergens) == (False, {"tree_nut"})


def test_a_missing_link_cannot_be_ignored_into_safety():
    line = "1 [recipe:Pesto]"
    assert analyse(["100 g rice", line], 1, corrections={line: Correction(ignored=True)}).allergens is None


@pytest.mark.parametrize(
    ("line", "doubled"),
    [
        ("100 g [recipe:5-minute sauce]", "200 g [recipe:5-minute sauce]"),
        ("[recipe:3 bean salad]", "2 × [recipe:3 bean salad]"),
    ],
)
def test_scaling_leaves_the_title_alone(line, doubled):
    assert scale_line(line, 2) == doubled
