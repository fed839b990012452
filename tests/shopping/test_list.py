import datetime as dt

import pytest
from django.utils import timezone
from support.households import NEXT_WEEK, WEEK, day, listed, plan
from support.people import make_user

from mealplanner.foods.table import builtin_table
from mealplanner.plans import cooking, entries
from mealplanner.plans.models import Entry
from mealplanner.recipes.editing import edit_recipe
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.starter import load_starter
from mealplanner.shopping import changes
from mealplanner.shopping.dates import Span
from mealplanner.shopping.models import OwnItem
from mealplanner.shopping.reading import Shopping, list_of

LIST = f"/api/v1/shopping-list/?{WEEK.query}"


@pytest.fixture
def api(api_for, owner):
    return api_for(owner)


def tick(user, *keys, span=WEEK, **options):
    changes.set_ticked(user, span, keys, True, **options)


def test_the_api_gives_each_item_merged(api, owner):
    plan(owner, "2 onions", "1000 g rice", "1 tsp salt", "1 l water")
    plan(owner, "4 onions", "1 kg rice", on=6)
    plan(owner, "1 onion", on=7)
    answer = api.get(LIST).json()
    shown = [
        [item[name] for name in ("food", "grams", "display", "aisle", "checked")] for item in answer["items"]
    ]
    assert shown == [
        ["onion", 660, "6 onions", "Fruit and vegetables", False],
        ["rice", 2000, "2 kg rice", "Pasta, rice and grains", False],
    ]
    assert [item["food"] for item in answer["pantry"]] == ["salt"]


@pytest.mark.parametrize(("eggs", "serves"), [(5, 3), (7, 6), (1, 7), (10, 9)])
def test_a_recipe_eaten_serving_by_serving_takes_just_its_eggs(owner, eggs, serves):
    dish = plan(owner, f"{eggs} eggs", serves=serves).recipe
    for offset in range(1, serves):
        entries.add_recipe(owner, day(offset % 7), "lunch", dish)
    assert list(listed(owner)) == [f"{eggs} egg{'s' * (eggs > 1)}"]


def test_five_eggs_for_three_servings(owner):
    plan(owner, "5 eggs", serves=3, servings=3)
    assert list(listed(owner)) == ["5 eggs"]


def test_cooking_for_four_doubles_the_list_and_not_the_day(api, owner):
    entry = plan(owner, "200 g rice", "1 onion", serves=2, nutrition={"energy_kcal": 450})
    assert api.patch(f"/api/v1/entries/{entry.pk}/", {"cooked_servings": 4}).json()["cooked_servings"] == 4
    assert list(listed(owner)) == ["2 onions", "400 g rice"]
    assert api.get(f"/api/v1/days/{day(0)}/").json()["totals"]["energy_kcal"] == 450


def test_single_foods_are_listed_but_not_what_was_skipped_or_eaten_off_plan(owner):
    apple = builtin_table().get("apple")
    entries.add_food(owner, day(0), "snack", apple, apple.piece_grams, servings=2)
    entries.set_status(plan(owner, "1 leek"), "skipped")
    Entry.objects.filter(pk=plan(owner, "100 g rice").pk).update(off_plan=True)
    assert list(listed(owner)) == ["2 apples"]


def test_a_dish_without_ingredients_is_named(owner):
    plan(owner, title="Takeaway curry")
    assert list(listed(owner)) == ["Ingredients for Takeaway curry"]


def test_the_list_follows_an_edit_of_the_recipe(owner):
    edit_recipe(plan(owner, "1 leek").recipe, lines=["2 carrots"])
    assert list(listed(owner)) == ["2 carrots"]


def test_removing_an_entry_shrinks_amounts_and_keeps_ticks(owner):
    plan(owner, "2 onions", "100 g rice", "1 leek")
    second = plan(owner, "4 onions", "3 eggs", on=1)
    tick(owner, "onion", "rice", "egg")
    entries.remove(second)
    assert listed(owner) == {"2 onions": True, "100 g rice": True, "1 leek": False}
    entries.restore(second)
    assert listed(owner) == {"6 onions": True, "100 g rice": True, "1 leek": False, "3 eggs": True}


def test_an_amount_that_grows_after_its_tick_says_how_much_more(owner):
    plan(owner, "2 onions", "200 ml coconut milk")
    tick(owner, "onion", "coconut-milk")
    plan(owner, "1 onion", "150 ml coconut milk", on=1)
    onions, can = Shopping.load(owner, WEEK).items
    assert (onions.checked, onions.more) == (False, "1 more since it was ticked")
    assert (can.display, can.checked) == ("1 can coconut milk", True)
    tick(owner, "onion")
    assert listed(owner)["3 onions"]


def test_a_tick_covers_only_what_the_person_saw(owner):
    plan(owner, "5 onions")
    tick(owner, "onion", seen=3)
    assert Shopping.load(owner, WEEK).items[0].more == "2 more since it was ticked"


def test_what_was_bought_for_a_swapped_meal_serves_the_new_one(owner):
    old = plan(owner, "2 onions")
    tick(owner, "onion")
    entries.remove(old)
    plan(owner, "2 onions", on=3)
    assert listed(owner) == {"2 onions": True}


def test_next_week_starts_unticked_but_a_moved_meal_takes_its_ticks_along(owner):
    moved = plan(owner, "1 leek")
    plan(owner, "2 onions", on=1)
    plan(owner, "2 onions", on=8)
    tick(owner, "onion", "leek")
    entries.change(moved, day=day(9))
    plan(owner, "1 leek", on=2)
    assert listed(owner) == {"2 onions": True, "1 leek": False}
    assert listed(owner, NEXT_WEEK) == {"2 onions": False, "1 leek": True}


def test_ticks_hold_in_any_part_of_the_days(owner):
    plan(owner, "2 onions")
    plan(owner, "3 onions", on=4)
    tick(owner, "onion")
    assert listed(owner, Span.week_from(day(2))) == {"3 onions": True}


def test_ticking_over_the_api(api, owner):
    plan(owner, "2 onions", "2 cups zorblax", "parsley, to garnish")
    for checked in (True, True, False):
        for item in api.get(LIST).json()["items"]:
            url = f"/api/v1/shopping-list/items/{item['key']}/?{WEEK.query}"
            assert api.patch(url, {"checked": checked}).json()["checked"] is checked
        assert list(listed(owner).values()) == [checked] * 3
    assert api.patch("/api/v1/shopping-list/items/rice/", {"checked": True}).status_code == 404


def test_own_items_wait_on_every_list_and_go_a_day_after_their_tick(api, owner):
    added = [
        api.post("/api/v1/shopping-list/items/", {"text": text}).json()
        for text in ("2 pears", "apple shampoo")
    ]
    assert [item["aisle"] for item in added] == ["Fruit and vegetables", "Other"]
    api.post("/api/v1/shopping-list/items/", {"text": "2  Pears "})
    tick(owner, added[0]["key"])
    assert listed(owner, NEXT_WEEK) == {"2 pears": True, "apple shampoo": False}
    OwnItem.objects.exclude(ticked_at=None).update(ticked_at=timezone.now() - dt.timedelta(hours=25))
    assert api.delete(f"/api/v1/shopping-list/items/{added[1]['key']}/").status_code == 204
    assert listed(owner) == {}


def test_staples_can_be_changed(api, owner):
    plan(owner, "100 g rice", "100 g flour")
    api.put("/api/v1/pantry/rice/")
    api.delete("/api/v1/pantry/flour/")
    assert list(listed(owner)) == ["100 g plain flour"]
    kept = [food["key"] for food in api.get("/api/v1/pantry/").json()["staples"]]
    assert "rice" in kept
    assert "flour" not in kept
    assert "zorblax" in api.put("/api/v1/pantry/zorblax/").json()["detail"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("from=soon", "YYYY-MM-DD"),
        ("from=9999-12-31", "2200"),
        ("from=2030-01-02&to=2030-01-01", "before"),
        ("from=2030-01-01&to=2040-01-01", "366"),
    ],
)
def test_bad_dates_are_refused_with_their_cause(api, query, cause):
    answer = api.get(f"/api/v1/shopping-list/?{query}")
    assert (answer.status_code, cause in answer.text) == (400, True)


@pytest.mark.parametrize("text", ["", "  ", "x" * 201])
def test_a_bad_own_item_is_refused(api, text):
    assert api.post("/api/v1/shopping-list/items/", {"text": text}).status_code == 400


def test_a_strangers_list_is_their_own(owner, stranger):
    plan(owner, "2 onions")
    item = changes.add_own_item(list_of(owner), "candles")
    tick(stranger, "onion", item.key)
    assert listed(stranger) == {}
    assert listed(owner) == {"2 onions": False, "candles": False}


def test_more_meals_take_no_more_queries(owner, django_assert_max_num_queries):
    for offset in range(7):
        cooking.add_leftover(plan(owner, "2 onions", on=offset), day(offset + 1), "lunch")
    tick(owner, "onion")
    with django_assert_max_num_queries(8):
        assert listed(owner) == {"28 onions": True}


def test_every_starter_recipe_lists_only_foods_with_amounts_or_staples(db):
    load_starter()
    cook = make_user("cook")
    Entry.objects.bulk_create(
        Entry(user=cook, day=day(0), meal="dinner", recipe=recipe, servings=recipe.serves, base_nutrition={})
        for recipe in Recipe.objects.all()
    )
    items = Shopping.load(cook, WEEK).items
    assert len(items) > 150
    assert [item.display for item in items if item.key.startswith(("line:", "dish:"))] == []
