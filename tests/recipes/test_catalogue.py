import numpy as np
from support.kitchen import make_recipe

from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.store import recompute, reload_catalogue_everywhere, save_recipes


def ingredients(catalogue):
    names = catalogue.items.feature_names
    return [{names[column] for column in row.nonzero()[0]} for row in catalogue.features.toarray()]


def test_following_changes_gives_what_a_full_load_gives(db):
    first = make_recipe("First", ["100 g rice"])
    make_recipe("Second", ["2 eggs"])
    before = current_catalogue()
    first.lines = ["100 g salmon", "1 zxqv"]
    save_recipes([recompute(first)])
    make_recipe("Third", ["1 apple"], course="snack")
    followed = current_catalogue()
    reload_catalogue_everywhere()
    loaded = current_catalogue()
    assert followed is not loaded
    assert ingredients(followed) == ingredients(loaded)
    for column in ("ids", "amounts", "allergen_mask", "allergens_known", "meal_mask", "titles"):
        np.testing.assert_array_equal(getattr(followed, column), getattr(loaded, column))
    assert ingredients(before)[0] == {"rice"}


def test_an_unchanged_catalogue_costs_one_query(db, django_assert_num_queries):
    make_recipe()
    catalogue = current_catalogue()
    with django_assert_num_queries(1):
        assert current_catalogue() is catalogue
