from io import BytesIO
from zipfile import ZipFile

import pytest
from support.households import NEXT_WEEK, WEEK, day, listed, move_in, plan
from support.kitchen import make_recipe

from mealplanner.accounts.personal_data import erase, write_archive
from mealplanner.households import membership
from mealplanner.households.models import Household
from mealplanner.plans import cooking, portions
from mealplanner.plans.days import load_day
from mealplanner.recipes.editing import edit_recipe, set_deleted
from mealplanner.shopping import changes
from mealplanner.shopping.models import ShoppingList
from mealplanner.shopping.reading import list_of


@pytest.fixture
def stew(owner, housemate):
    """The owner's private recipe, shared on Sunday. The housemate has its leftovers on Monday."""
    stew = plan(owner, "100 g rice", on=6, owner=owner, nutrition={"energy_kcal": 400})
    cooking.add_leftover(portions.share(stew).given[0], day(7), "lunch")
    return stew


def test_after_leaving_each_keeps_their_meals_and_shops_for_them(owner, housemate, stew):
    member = membership.member_of(housemate)
    membership.leave(member)
    assert (list(listed(owner)), list(listed(housemate))) == (["100 g rice"], ["200 g rice"])
    edit_recipe(stew.recipe, lines=["100 g oats"])
    assert list(listed(housemate)) == ["200 g rice"]
    membership.undo_leaving(housemate, member)
    assert list(listed(housemate)) == ["300 g oats"]


def test_deleting_an_account_leaves_the_others_whole(owner, housemate, stew):
    changes.add_own_item(list_of(owner), "candles")
    changes.set_ticked(owner, WEEK, ["rice"], True)
    edit_recipe(stew.recipe, lines=["100 g rice", "1 egg"], published_nutrition={})
    corrected = stew.recipe.nutrition
    erase(owner)
    assert listed(housemate) == {"200 g rice": True, "2 eggs": False, "candles": False}
    assert listed(housemate, NEXT_WEEK) == {"candles": False}
    [entry] = load_day(housemate, day(6)).entries
    assert (entry.title, entry.base_nutrition, entry.allergens) == ("Stew", corrected, ["egg"])


@pytest.fixture
def sauce(owner, stew):
    sauce = make_recipe("Sauce", ["1 egg"], owner=owner)
    edit_recipe(stew.recipe, lines=["100 g rice", "1 [recipe:Sauce]"])
    return sauce


def test_a_dish_that_goes_with_its_sauce_and_their_owner_stays_whole(owner, housemate, stew, sauce):
    whole = stew.recipe.nutrition
    erase(owner)
    [entry] = load_day(housemate, day(6)).entries
    assert (entry.base_nutrition, entry.allergens) == (whole, ["egg"])
    assert list(listed(housemate)) == ["2 eggs", "200 g rice"]


def test_a_dish_that_is_restored_without_its_sauce_is_unknown(stew, sauce):
    for recipe, deleted in ((stew.recipe, True), (sauce, True), (stew.recipe, False)):
        set_deleted(recipe, deleted)
    stew.recipe.refresh_from_db()
    assert (stew.recipe.allergens, stew.recipe.link_problems) == (None, {"sauce": "deleted"})


def test_the_last_account_takes_the_household_and_its_list_along(owner, housemate, stew):
    erase(housemate)
    assert list(listed(owner)) == ["100 g rice"]
    erase(owner)
    assert not Household.objects.exists()
    assert not ShoppingList.objects.exists()


def test_joining_brings_items_and_ticks_and_the_founders_pantry_holds(owner, stranger):
    plan(stranger, "1 leek", "1 egg", "100 g rice")
    changes.set_ticked(stranger, WEEK, ["leek"], True)
    changes.add_own_item(list_of(stranger), "candles")
    changes.set_staples(list_of(stranger), {"egg": True})
    changes.set_staples(list_of(owner), {"rice": True})
    move_in(owner, stranger)
    assert listed(owner) == {"1 leek": True, "1 egg": False, "candles": False}


def test_the_list_stays_with_the_household_and_goes_with_its_last_member(owner, housemate):
    changes.add_own_item(list_of(housemate), "candles")
    membership.leave(membership.member_of(housemate))
    assert (list(listed(owner)), list(listed(housemate))) == (["candles"], [])
    membership.leave(membership.member_of(owner))
    assert list(listed(owner)) == ["candles"]


def test_the_download_holds_the_list_and_none_of_a_housemates_plan(owner, housemate):
    plan(housemate, "1 leek", title="Midnight feast")
    changes.add_own_item(list_of(owner), "candles")
    write_archive(owner, target := BytesIO())
    archive = ZipFile(target)
    assert b"candles" in archive.read("shopping_list.json")
    assert b"Home" in archive.read("household.json")
    assert not any(b"Midnight" in archive.read(name) for name in archive.namelist())
