"""Entries follow corrections until they are eaten or past."""

import datetime as dt

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from support.households import day, plan
from support.kitchen import make_recipe, set_diet
from support.people import make_user

from mealplanner.foods import store as food_store
from mealplanner.foods.current import current_table
from mealplanner.households import membership
from mealplanner.plans import cooking, corrections, entries, following, portions
from mealplanner.plans.days import load_day
from mealplanner.plans.models import Entry
from mealplanner.recipes.editing import edit_recipe
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import save_recipes

RICE, WITH_PEANUTS = ["100 g rice"], ["100 g rice", "50 g peanuts"]


@pytest.fixture
def api(api_for, owner):
    return api_for(owner)


def now(entry):
    return Entry.objects.get(pk=entry.pk)


def kcal(entry):
    return now(entry).nutrition["energy_kcal"]


def note(entry):
    found = corrections.note_on(now(entry))
    return found and found.text


def edit(recipe, **changes):
    return edit_recipe(Recipe.objects.get(pk=recipe.pk), **changes)


def shared(owner, lines=RICE):
    return edit(make_recipe("Pilaf", lines, owner=owner), is_private=False)


def test_unknown_energy_becomes_known_and_the_day_says_so(owner, api, client_for):
    shake = plan(owner, "100 g rice", "5 g zorblax", owner=owner)
    assert kcal(shake) is None
    edit(shake.recipe, corrections={"5 g zorblax": {"ignored": True}})
    said = f"Its energy was unknown, and is now {kcal(shake):.0f}\N{NO-BREAK SPACE}kcal."
    [shown] = api.get(f"/api/v1/days/{day(0)}/").json()["entries"]
    assert (shown["allergens"], said in shown["correction"]["text"]) == ([], True)
    for page in (f"/days/{day(0)}/", f"/diary/{day(0)}/"):
        assert said in client_for(owner).get(page).text


def test_eaten_and_past_entries_keep_their_figures(owner):
    recipe, today = shared(owner), owner.today()
    past, eaten, skipped, coming = (
        entries.add_recipe(owner, today + dt.timedelta(days=offset), "dinner", recipe)
        for offset in (-1, 0, 0, 0)
    )
    entries.set_status(eaten, "eaten")
    entries.set_status(skipped, "skipped")
    before = kcal(past)
    after = edit(recipe, title="Party pilaf", lines=WITH_PEANUTS).nutrition["energy_kcal"]
    assert [kcal(each) for each in (past, eaten, skipped, coming)] == [before, before, after, after]
    assert [now(each).title for each in (past, eaten, coming)] == ["Pilaf", "Pilaf", "Party pilaf"]
    assert [bool(note(each)) for each in (past, eaten, skipped, coming)] == [False, False, False, True]
    assert "It now contains peanuts." in note(coming)
    assert "It was called “Pilaf”." in note(coming)


def test_today_is_each_persons_own(owner, time_machine):
    time_machine.move_to("2030-05-02T06:00Z")
    recipe = shared(owner)
    people = [make_user("west", time_zone="Pacific/Honolulu"), make_user("east", time_zone="Asia/Tokyo")]
    planned = [entries.add_recipe(user, dt.date(2030, 5, 1), "dinner", recipe) for user in people]
    edit(recipe, lines=WITH_PEANUTS)
    assert [bool(note(entry)) for entry in planned] == [True, False]


def test_leftovers_and_a_housemates_portion_follow(owner, housemate):
    stew = plan(owner, *RICE, owner=owner)
    others = [cooking.add_leftover(stew, day(1), "lunch"), *portions.share(stew).given]
    after = edit(stew.recipe, lines=WITH_PEANUTS).nutrition
    assert [now(entry).base_nutrition for entry in others] == [after, after]
    assert all("peanuts" in note(entry) for entry in others)
    assert portions.can_take_back(owner, others[1])


def test_a_change_to_the_sauce_reaches_the_planned_dish(owner):
    sauce = make_recipe("Sauce", ["100 g tomatoes"], owner=owner)
    dish = edit(make_recipe("Pasta", owner=owner), lines=["[recipe:Sauce]"], links={"sauce": sauce.pk})
    entry = entries.add_recipe(owner, day(0), "dinner", dish)
    edit(sauce, lines=["100 g tomatoes", "20 g peanuts"])
    assert "It now contains peanuts." in note(entry)


def test_an_allergen_leaves_what_is_still_to_cook_but_not_a_cooked_pot(owner):
    cooked = plan(owner, *WITH_PEANUTS, owner=owner)
    leftover = cooking.add_leftover(cooked, day(1), "lunch")
    uncooked = entries.add_recipe(owner, day(2), "dinner", cooked.recipe)
    entries.set_status(cooked, "eaten")
    edit(cooked.recipe, lines=RICE)
    later = cooking.add_leftover(now(cooked), day(2), "lunch")
    assert [now(each).allergens for each in (leftover, later, uncooked)] == [["peanut"], ["peanut"], []]
    assert "It no longer contains peanuts." in note(uncooked)
    assert kcal(leftover) == kcal(later) == kcal(uncooked)


def test_a_dish_that_turns_unknown_keeps_what_was_seen(owner):
    entry = plan(owner, *WITH_PEANUTS, owner=owner)
    edit(entry.recipe, lines=["100 g zorblax"])
    assert (now(entry).allergens, now(entry).seen_allergens) == (None, ["peanut"])
    assert corrections.note_on(now(entry)).is_warning


def test_small_changes_are_followed_in_silence_until_they_add_up(owner):
    entry = plan(owner, *RICE, owner=owner)
    after = edit(entry.recipe, lines=["103 g rice"], title="STEW").nutrition["energy_kcal"]
    assert (kcal(entry), note(entry)) == (after, None)
    edit(entry.recipe, lines=["106 g rice"])
    assert "Its energy was" in note(entry)
    edit(entry.recipe, lines=RICE)
    assert note(entry) is None


def test_a_note_is_put_away_once_for_all_its_entries_but_never_unread(owner, api, client_for):
    first = plan(owner, *RICE, owner=owner)
    second = entries.add_recipe(owner, day(1), "dinner", first.recipe, 2)
    url = f"/api/v1/entries/{first.pk}/"
    edit(first.recipe, lines=["200 g rice"])
    seen = api.get(url).json()["correction"]["version"]
    edit(first.recipe, lines=WITH_PEANUTS)
    assert api.delete(f"{url}correction/?version={seen}").status_code == 409
    client_for(owner).post(f"/diary/entries/{first.pk}/note/", {"version": seen})
    latest = api.get(url).json()["correction"]
    assert (latest["new_allergens"], latest["is_warning"]) == (["peanut"], True)
    assert api.delete(f"{url}correction/?version={latest['version']}").status_code == 204
    assert (note(first), note(second)) == (None, None)


@pytest.mark.parametrize("way", ["unticked", "restored", "moved from the past", "added from a stale page"])
def test_no_stale_copy_comes_back(owner, way):
    recipe, today = shared(owner), owner.today()
    planned_for = today - dt.timedelta(days=way == "moved from the past")
    entry = entries.add_recipe(owner, planned_for, "dinner", recipe)
    if way == "unticked":
        entries.set_status(entry, "eaten")
    elif way == "restored":
        entries.remove(entry)
    after = edit(recipe, lines=WITH_PEANUTS).nutrition["energy_kcal"]
    entry = {
        "unticked": lambda: entries.set_status(entry, "planned"),
        "restored": lambda: entries.restore(entry),
        "moved from the past": lambda: entries.change(entry, day=today),
        "added from a stale page": lambda: entries.add_recipe(owner, today, "lunch", recipe),
    }[way]()
    assert entry.nutrition["energy_kcal"] == kcal(entry) == after
    assert "peanuts" in note(entry)


def test_a_recipe_made_private_neither_leaks_nor_stays_safe(owner, stranger, api):
    set_diet(owner, exclude=["peanut"])
    recipe = shared(stranger)
    entry = entries.add_recipe(owner, day(0), "dinner", recipe)
    before = kcal(entry)
    edit(recipe, is_private=True, title="Secret", lines=["300 g rice"])
    assert (now(entry).allergens, note(entry)) == ([], None)
    edit(recipe, lines=WITH_PEANUTS)
    shown = api.get(f"/api/v1/days/{day(0)}/")
    assert (kcal(entry), now(entry).allergens) == (before, None)
    assert ("Secret" in shown.text, "peanut" in shown.text, bool(shown.json()["warnings"])) == (
        False,
        False,
        True,
    )
    edit(recipe, is_private=False)
    assert (now(entry).title, now(entry).allergens) == ("Secret", ["peanut"])


def test_a_shared_private_recipe_is_followed_only_within_the_household(owner, housemate):
    stew = plan(owner, *RICE, owner=owner)
    [portion] = portions.share(stew).given
    before, member = kcal(portion), membership.member_of(housemate)
    membership.leave(member)
    edit(stew.recipe, title="Secret", lines=["200 g rice"])
    assert (now(portion).title, kcal(portion)) == ("Stew", before)
    membership.undo_leaving(housemate, member)
    assert (now(portion).title, kcal(portion)) == ("Secret", pytest.approx(2 * before, abs=0.1))


def test_a_single_food_follows_an_admins_correction(owner):
    apple = current_table().get("apple")
    coming, eaten = (entries.add_food(owner, day(0), "snack", apple, 200) for _ in range(2))
    before = kcal(entries.set_status(eaten, "eaten"))
    food_store.save_food(
        "apple",
        name="apple",
        nutrients={"energy_kcal": 100},
        aisle="Other",
        allergens=["sulphite"],
        brand_allergens=["sulphite"],
    )
    assert (kcal(coming), kcal(eaten)) == (200, before)
    assert now(coming).findings.by_brand == {("apple", "sulphite")}
    assert note(coming).startswith("This food was corrected. Some brands of apple contain sulphites.")


def test_all_single_foods_can_be_brought_up_to_a_new_table(owner):
    entry = entries.add_food(owner, day(0), "snack", current_table().get("apple"), 100)
    right = kcal(entry)
    Entry.objects.update(base_nutrition={"energy_kcal": 1})
    following.follow_foods()
    assert kcal(entry) == right


def test_an_entry_of_the_release_counts_everything_as_contained(owner):
    entry = Entry(user=owner, allergen_mask=0b11, allergens_known=True)
    assert (entry.findings.contained, entry.findings.by_brand) == ({"gluten", "milk"}, set())


def test_following_costs_the_same_queries_for_many_recipes_as_for_few(owner):
    def queries(count):
        recipes = [plan(owner, *RICE).recipe for _ in range(count)]
        for recipe in recipes:
            recipe.title = "Renamed"
        with CaptureQueriesContext(connection) as made:
            save_recipes(recipes)
        return sum("plans_entry" in query["sql"] for query in made)

    assert queries(2) == queries(20) == 2
    assert {entry.title for entry in load_day(owner, day(0)).entries} == {"Renamed"}
