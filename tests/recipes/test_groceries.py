import pytest
from support.households import WEEK, day
from support.kitchen import make_recipe

from mealplanner.foods.current import current_table
from mealplanner.plans import entries
from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.editing import edit_recipe
from mealplanner.recipes.methods import Method
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.starter import starter_drafts
from mealplanner.recipes.store import apply_draft
from mealplanner.shopping.dishes import needs_of_dish
from mealplanner.shopping.merging import merge
from mealplanner.shopping.reading import Shopping


def listed_grams(recipe):
    """Of one serving, with the staples that the list sets apart."""
    totals = merge((0, need) for need in needs_of_dish(Method.of(recipe), 1, current_table()))
    return {key: sum(need.counted_grams for _, need in total.needs) for key, total in totals.items()}


def close_to(grams):
    return pytest.approx(grams, rel=1e-4, abs=1e-4)


def row_of(recipe):
    catalogue = current_catalogue()
    row = catalogue.groceries[catalogue.positions([recipe.pk])].toarray()[0]
    return {key: row[column] for key, column in catalogue.grocery_columns.items() if row[column] > 0}


@pytest.fixture
def dish(owner):
    make_recipe("Stock", ["2 carrots", "1 l water", "1 zorblax"], servings=4, owner=owner)
    sauce = make_recipe("Sauce", ["1 onion"], servings=2, owner=owner)
    edit_recipe(sauce, lines=["1 onion", "juice of 1 lemon", "zest of 1 lemon", "1 serving [recipe:Stock]"])
    lines = [
        "For the rice:",
        "300 g cooked rice",
        "2 onions",
        "1 tsp salt",
        "black pepper",
        "parsley",
        "3 quuxes",
    ]
    lines += ["2 eggs, 100 g flour", "200 ml water", "2 [recipe:Sauce]", "1 [recipe:Lost]"]
    dish = make_recipe("Pilaf", ["1 onion"], servings=4, owner=owner)
    return edit_recipe(dish, lines=lines, steps=["Serve with [recipe:Stock]."])


def test_groceries_are_what_the_list_buys(owner, dish):
    assert dish.groceries == close_to(listed_grams(dish))
    assert row_of(dish) == dish.groceries
    assert {"rice", "carrot", "salt", "parsley"} <= dish.groceries.keys()
    assert not {"water", "cooked-rice"} & dish.groceries.keys()

    entries.add_recipe(owner, day(0), "dinner", dish, 4)
    items = {item.key: item.grams or 0 for item in Shopping.load(owner, WEEK).items}
    staples = {key for key in dish.groceries if (food := current_table().get(key)) and food.staple}
    expected = {key: 4 * grams for key, grams in dish.groceries.items() if key not in staples}
    assert items == pytest.approx(expected, abs=0.01)


def test_groceries_follow_a_change_two_links_down(dish):
    assert "carrot" in row_of(dish)
    edit_recipe(Recipe.objects.get(title="Stock"), lines=["400 g leeks"])
    dish.refresh_from_db()
    assert row_of(dish) == close_to(listed_grams(dish))
    assert "carrot" not in row_of(dish)


def test_they_agree_for_the_starter_recipes(db):
    table = current_table()
    for draft in starter_drafts()[::5]:
        recipe = apply_draft(Recipe(), draft, table)
        assert recipe.groceries == close_to(listed_grams(recipe)), draft.title
