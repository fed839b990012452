"""Whole routes through the pages and auto-plan, for a table of several."""

import pytest
from support.households import MONDAY, day, keeping, listed, plan
from support.kitchen import energy, make_recipe, set_diet

from mealplanner.households import eaters
from mealplanner.plans import cooking, entries, freezer, portions
from mealplanner.plans.models import Entry
from mealplanner.plans.pots import pot_of
from mealplanner.recipes.models import Recipe

NOT_FOR_SAM = "which Sam excludes"


@pytest.fixture
def site(client_for, owner):
    return client_for(owner)


@pytest.fixture
def act(site):
    def act_(action, **fields):
        answer = site.post(f"/week/{MONDAY}/change/", {"action": action, **fields}).json()
        assert "error" not in answer
        return answer

    return act_


@pytest.fixture
def quiche(owner):
    """Monday's lunch. Sam, who excludes egg, is there only for dinner."""
    eaters.add(owner, name="Sam", portion=0.5, meals=["dinner"], exclude=["egg"])
    return keeping(plan(owner, "2 eggs", title="Quiche", meal="lunch"), 3, freezes=True)


@pytest.mark.parametrize("route", ["add", "move", "copy_entry", "restore", "copy", "use_menu"])
def test_each_way_into_a_childs_meal_warns_at_once_even_in_another_week(owner, quiche, act, route):
    to_dinner = {"entry": quiche.pk, "recipe": quiche.recipe_id, "day": day(8), "meal": "dinner"}
    if route in ("restore", "copy", "use_menu"):
        entries.change(quiche, meal="dinner")
    if route == "restore":
        entries.remove(quiche)
    if route in ("copy", "use_menu"):
        to_dinner = {"id": act("save_menu", name="Monday")["undo"]["id"], "to": day(8)}
    [warning] = act(route, **to_dinner)["warnings"]
    assert NOT_FOR_SAM in warning
    assert {pot_of(entry).cooked_servings for entry in Entry.objects.of(owner.pk)} == {1}


@pytest.mark.parametrize("on", [1, 9], ids=["fridge", "freezer"])
def test_a_leftover_in_a_childs_meal_warns(site, api_for, owner, quiche, on):
    asked = {"action": "leftover", "day": day(on), "meal": "dinner", "servings": 1}
    page = site.post(f"/shopping/cooking/{quiche.pk}/", asked, follow=True)
    assert any(NOT_FOR_SAM in str(message) for message in page.context["messages"])
    assert NOT_FOR_SAM in api_for(owner).get(f"/api/v1/days/{day(on)}/").json()["warnings"][0]


def test_the_freezer_says_whom_a_dish_is_not_for(site, quiche):
    freezer.freeze_spare(cooking.set_cooked_servings(quiche, 4))
    for page in ("/freezer/", f"/week/{MONDAY}/"):
        assert "Not for Sam at dinner: contains egg" in site.get(page).text.split("to spare")[1][:900]


def test_a_day_with_a_dish_that_someone_excludes_never_looks_fine(site, owner, housemate, quiche):
    def alarms(on):
        return ["Check the allergens" in site.get(f"/{page}/{day(on)}/").text for page in ("days", "week")]

    portions.share(plan(owner, "100 g peanuts", on=7))
    assert alarms(0) == alarms(7) == [False, False]
    entries.change(quiche, meal="dinner")
    set_diet(housemate, exclude=["peanut"])
    assert alarms(0) == alarms(7) == [True, True]


@pytest.fixture
def stew(owner):
    """Monday's dinner. The only other dinners are a curry and, with egg, a quiche."""
    for title, line in (("Curry", "400 g potatoes"), ("Quiche", "8 eggs")):
        make_recipe(title, [line], servings=4, minutes=30, nutrition={"energy_kcal": 500})
    entry = plan(owner, "400 g rice", serves=4, minutes=30, nutrition={"energy_kcal": 500})
    Recipe.objects.update(keeps_days=3)
    set_diet(owner, energy(max=2000), exclude=["egg"])
    return entry


def dinners(user):
    own = Entry.objects.of(user.pk).filter(food_key="").order_by("day")
    return [(entry.title, entry.day, pot_of(entry).cooked_servings) for entry in own]


def test_a_swapped_dinner_is_still_cooked_for_four_and_its_leftovers_follow(owner, stew, act):
    cooking.add_leftover(cooking.set_cooked_servings(stew, 4), day(1), "dinner")
    act("swap", entry=stew.pk)
    assert dinners(owner) == [("Curry", day(0), 4), ("Curry", day(1), 4)]


def test_a_portion_follows_a_swap_only_to_a_dish_that_is_safe_for_its_owner(owner, housemate, stew, act):
    set_diet(owner, energy(max=2000))
    set_diet(housemate, exclude=["egg"])
    portions.share(stew)
    act("swap", entry=stew.pk)
    assert dinners(owner) == dinners(housemate)
    assert [title for title, _, _ in dinners(housemate)] == ["Curry"]
    assert not any("rice" in item for item in listed(housemate))


def test_clearing_a_shared_dinner_takes_the_portion_along_until_that_is_undone(owner, housemate, stew, act):
    portions.share(stew)
    undo = act("clear", span="week")["undo"]
    assert (dinners(housemate), listed(housemate)) == ([], {})
    act(**undo)
    assert dinners(housemate) == [("Stew", day(0), 2)]
