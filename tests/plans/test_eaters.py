import pytest
from support.households import day, listed, move_in, plan
from support.kitchen import make_recipe

from mealplanner.foods.current import current_table
from mealplanner.households.models import Eater
from mealplanner.plans import cooking, entries, portions
from mealplanner.plans.eaters import eater_servings
from mealplanner.plans.models import Entry
from mealplanner.plans.pots import pot_of


def add_eater(user, name="Mia", portion=0.5, meals=("dinner",), **more):
    return Eater.objects.create(user=user, name=name, portion=portion, meals=list(meals), **more)


def cooked(*planned):
    return [pot_of(entry).cooked_servings for entry in planned]


def test_eaters_count_once_at_each_of_their_meals(owner):
    add_eater(owner)
    add_eater(owner, "Leo", 1, ["lunch", "dinner"])
    stew = plan(owner, "100 g rice")
    cooking.add_leftover(stew, day(1), "lunch")
    assert list(listed(owner)) == ["450 g rice"]
    assert cooking.labels(owner, [stew])[stew.pk] == "Cook 4½\u00a0servings, with Mia and Leo"


def test_single_foods_are_bought_for_eaters_too(owner):
    add_eater(owner)
    entries.add_food(owner, day(0), "dinner", current_table().get("rice"), 100)
    assert list(listed(owner)) == ["150 g rice"]


def test_an_eater_changes_no_meal_that_was_over_before_they_were_added(owner):
    over, coming = plan(owner, "1 leek", on=-30), plan(owner, "1 leek")
    add_eater(owner)
    assert cooked(over, coming, plan(owner, "1 leek", on=-29)) == [1, 1.5, 1.5]


def test_a_pot_grows_in_whole_batches_until_a_person_says_how_much(owner):
    add_eater(owner)
    stew = plan(owner, "100 g rice")
    Entry.objects.update(batch_servings=2, cooked_servings=2)
    stew.refresh_from_db()
    leftover = cooking.add_leftover(stew, day(1), "dinner")
    assert (cooked(stew), pot_of(stew).spare_servings) == ([4], 1)
    cooking.set_cooked_servings(leftover, 3.5)
    assert cooked(stew) == [3.5]


def test_an_eater_eats_once_whether_housemates_share_a_dish_or_not(owner, housemate):
    add_eater(housemate)
    mine, theirs = plan(owner, "1 leek"), plan(housemate, "1 carrot")
    assert cooked(mine, theirs) == [1, 1.5]
    assert eater_servings(owner.pk, day(0), day(1)) == {
        (day(offset), meal): 0.5 * ((offset, meal) == (1, "dinner"))
        for offset in (0, 1)
        for meal in ("breakfast", "lunch", "dinner", "snack")
    }
    entries.set_status(theirs, "skipped")
    assert cooked(mine) == [1.5]
    portions.share(mine)
    assert cooked(mine) == [2.5]


def test_an_eater_eats_the_dish_of_whoever_has_one_that_is_safe(owner, housemate):
    add_eater(owner, exclude=["egg"])
    assert cooked(plan(owner, "2 eggs"), plan(housemate, "1 leek")) == [1, 1.5]


def test_a_housemate_who_eats_apart_does_not_cook_for_them(owner, stranger):
    add_eater(owner)
    move_in(owner, stranger, ["lunch"])
    assert cooked(plan(stranger, "1 leek")) == [1]


@pytest.mark.parametrize(
    ("line", "warning"), [("2 eggs", "egg, which Mia excludes"), ("50 g zorblax", "Mia has exclusions")]
)
def test_what_an_eater_must_not_eat_warns_by_name_and_is_not_made_for_them(
    api_for, client_for, owner, line, warning
):
    add_eater(owner, exclude=["egg"])
    add_eater(owner, "Leo", 1)
    api, recipe = api_for(owner), make_recipe("Dish", [line])
    added = api.post(f"/api/v1/days/{day(0)}/entries/", {"meal": "dinner", "recipe": recipe.pk}).json()
    assert (added["pot_servings"], added["eaters"]) == (2, ["Leo"])
    assert warning in added["warnings"][0]
    assert warning in api.get(f"/api/v1/days/{day(0)}/").json()["warnings"][0]
    for address in (f"/days/{day(0)}/", f"/week/{day(0)}/", f"/shopping/cooking/{added['id']}/"):
        assert warning in client_for(owner).get(address).text
    assert api.patch(f"/api/v1/entries/{added['id']}/", {"meal": "lunch"}).json()["warnings"] == []


@pytest.mark.parametrize(
    "drop",
    [
        entries.remove,
        lambda entry: entries.set_status(entry, "skipped"),
        lambda entry: entries.change(entry, day=day(3)),
    ],
)
def test_cooked_with_names_whichever_entry_does_the_cooking(api_for, owner, drop):
    stew = plan(owner, "100 g rice")
    second, third = (cooking.add_leftover(stew, day(offset), "lunch") for offset in (1, 2))

    def shown(entry):
        [in_day] = api_for(owner).get(f"/api/v1/days/{entry.day}/").json()["entries"]
        assert in_day == api_for(owner).get(f"/api/v1/entries/{entry.pk}/").json()
        return in_day["cooked_with"]

    assert [shown(entry) for entry in (stew, second, third)] == [None, stew.pk, stew.pk]
    drop(stew)
    assert [shown(entry) for entry in (second, third)] == [None, second.pk]
