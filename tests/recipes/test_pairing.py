import numpy as np
import pytest

from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.cuisines import Region, region_of
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.pairing import goes_with, wants_side
from mealplanner.recipes.store import apply_draft, save_recipes

# As imports come: most with no cuisine, and one with no nutrition.
MAINS = {
    "Grilled pork chops": "4 pork chops; 1 tbsp olive oil",
    "Chicken casserole": "500 g chicken thighs; 300 g rice; 600 g carrots; 300 g leeks",
    "Spaghetti with courgettes": "400 g spaghetti; 600 g zucchini",
    "Grandma's hotpot": "500 g lamb; 6 potatoes; a scoop of zorblat",
    "Ham sandwich": "8 slices bread; 200 g ham",
    "Carrot soup": "800 g carrots; 1 onion; 1 litre water",
    "Beef and broccoli": "500 g beef; 400 g broccoli; 2 tbsp soy sauce; 1 tbsp grated ginger",
    "Lamb with cream": "600 g lamb; 100 ml cream; 2 tsp garam masala",
}
SIDES = {
    "Plain rice": "300 g rice",
    "Boiled potatoes": "800 g potatoes",
    "Dinner rolls": "300 g flour; 1 tsp yeast; 200 ml water",
    "Steamed broccoli": "400 g broccoli",
    "Fried zucchini": "500 g zucchini; 1 tbsp olive oil",
    "Green salad": "1 lettuce; 1 tbsp olive oil",
    "Sesame spinach": "400 g spinach; 1 tbsp sesame oil",
}


def add(title, lines, course, **more):
    draft = RecipeDraft(title, lines.split("; "), servings=4, categories=[course], **more)
    save_recipes([apply_draft(Recipe(), draft)])


def at(*titles):
    return np.array([current_catalogue().titles.tolist().index(title) for title in titles], dtype=int)


def fit(main, side):
    return goes_with(current_catalogue(), at(main), at(side))[0, 0]


@pytest.fixture(autouse=True)
def dishes(db):
    for course, written in (("dinner", MAINS), ("side", SIDES)):
        for title, lines in written.items():
            add(title, lines, course)


def test_a_dish_with_its_own_starch_gets_no_second_one():
    starchy = at("Chicken casserole", "Spaghetti with courgettes", "Grandma's hotpot")
    assert not goes_with(current_catalogue(), starchy, at("Plain rice", "Boiled potatoes")).any()
    assert goes_with(current_catalogue(), starchy, at("Green salad")).min() > 0.7
    assert fit("Ham sandwich", "Dinner rolls") == 0
    assert fit("Grilled pork chops", "Boiled potatoes") > 0.7


def test_soup_goes_with_bread():
    assert fit("Carrot soup", "Dinner rolls") > 0.7
    assert fit("Carrot soup", "Plain rice") == 0


def test_a_dish_that_comes_with_bread_gets_no_more():
    add("Leek soup", "600 g leeks; 400 g potatoes; 4 slices bread", "lunch")
    add("Chicken salad sandwich", "300 g chicken; 8 slices bread", "lunch")
    add("Chicken lettuce wraps", "500 g chicken; 1 lettuce", "lunch")
    assert fit("Leek soup", "Dinner rolls") == fit("Chicken salad sandwich", "Dinner rolls") == 0
    assert fit("Chicken lettuce wraps", "Plain rice") > 0.7


def test_a_curry_wants_something_under_it_however_many_vegetables_it_has():
    add("Vegetable curry", "1 kg cauliflower; 400 g spinach; 2 tsp garam masala", "dinner")
    assert wants_side(current_catalogue(), at("Vegetable curry"))[0] > 0.7
    assert fit("Vegetable curry", "Plain rice") > fit("Vegetable curry", "Steamed broccoli")


def test_a_side_does_not_repeat_the_main_vegetable_by_any_name():
    assert fit("Beef and broccoli", "Steamed broccoli") == 0
    assert fit("Spaghetti with courgettes", "Fried zucchini") == 0
    assert fit("Spaghetti with courgettes", "Steamed broccoli") > 0.7


def test_foods_tell_a_cuisine_that_is_not_given():
    assert fit("Beef and broccoli", "Sesame spinach") == fit("Beef and broccoli", "Plain rice") == 1
    assert fit("Beef and broccoli", "Boiled potatoes") == fit("Lamb with cream", "Sesame spinach") == 0


def test_a_given_cuisine_counts_also_in_a_recipe_added_later():
    assert 0 < fit("Grilled pork chops", "Sesame spinach") < 0.5
    add("Pork one way", "4 pork chops", "dinner", cuisine="Korean")
    add("Pork another way", "4 pork chops", "dinner", cuisine="Italian")
    assert (fit("Pork one way", "Sesame spinach"), fit("Pork another way", "Sesame spinach")) == (1, 0)


@pytest.mark.parametrize(
    ("cuisine", "region"),
    [
        ("South American", Region.LATIN),
        ("american", Region.NORTHERN),
        ("North African", Region.MIDDLE_EASTERN),
        ("Tex-Mex", Region.LATIN),
        ("Provençal", Region.MEDITERRANEAN),
        ("International", Region.NONE),
    ],
)
def test_cuisines_are_read_as_sources_write_them(cuisine, region):
    assert region_of(cuisine) == region


def test_bare_meat_and_soup_want_a_side_and_a_one_pot_meal_does_not():
    mains = at("Grilled pork chops", "Carrot soup", "Chicken casserole", "Grandma's hotpot", "Plain rice")
    chops, soup, casserole, hotpot, rice = wants_side(current_catalogue(), mains)
    assert min(chops, soup) >= 0.8
    assert max(casserole, hotpot, rice) < 0.2


def test_a_catalogue_may_have_no_sides_or_no_mains():
    assert goes_with(current_catalogue(), at(*MAINS), at()).shape == (len(MAINS), 0)
    assert wants_side(current_catalogue(), at()).shape == (0,)
