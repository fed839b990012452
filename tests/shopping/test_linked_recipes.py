"""Recipes inside recipes, ignored lines and brands, on the list and on the cooking page."""

import pytest
from support.households import WEEK, day, listed, plan
from support.kitchen import make_recipe, set_diet

from mealplanner.accounts.personal_data import erase
from mealplanner.diets.own_brands import set_own_brand
from mealplanner.foods.current import current_table
from mealplanner.foods.reading.links import link_key
from mealplanner.households import membership
from mealplanner.plans import entries, portions
from mealplanner.plans.models import Entry
from mealplanner.recipes.editing import edit_recipe, set_deleted
from mealplanner.shopping import changes
from mealplanner.shopping.reading import Shopping, list_of


def recipe(owner, title, *lines, parts=(), **draft):
    made = make_recipe(title, ["1 egg"], owner=owner, **draft)
    return edit_recipe(made, lines=list(lines), links={link_key(part.title): part.pk for part in parts})


def dinner(user, dish, servings=1):
    return entries.add_recipe(user, day(0), "dinner", dish, servings)


def items(user):
    return {item.display: item for item in Shopping.load(user, WEEK).items}


@pytest.fixture
def sauce(owner):
    return recipe(owner, "Sauce", "300 g rice", "100 g oats", servings=4, steps=["Stir well."])


@pytest.mark.parametrize(
    ("amount", "rice"), [("", 600), ("2", 1200), ("100 g", 150), ("2 servings", 300), ("1/2", 300)]
)
def test_a_linked_recipe_is_bought_at_the_share_that_the_dish_takes(owner, sauce, amount, rice):
    dinner(owner, recipe(owner, "Bake", f"{amount} [recipe:Sauce]".strip(), parts=[sauce], servings=2), 4)
    grams = {item.name: item.grams for item in items(owner).values()}
    assert grams == {"rice": rice, "oats": pytest.approx(rice / 3)}


def test_parts_merge_with_the_rest_at_any_depth_and_name_their_dish(owner, sauce, client_for):
    filling = recipe(owner, "Filling", "200 g [recipe:Sauce]", "2 onions", parts=[sauce])
    lines = ("50 g rice", "2 [recipe:Filling]", "1 serving [recipe:Sauce]")
    dinner(owner, recipe(owner, "Bake", *lines, parts=[filling, sauce]))
    found = {item.name: item for item in items(owner).values()}
    assert (found["rice"].grams, found["onion"].display) == (50 + 300 + 75, "4 onions")
    assert (found["rice"].used_in, found["rice"].purposes) == (["Bake"], ["Bake (and its Sauce)"])
    assert "Bake (Filling)" in client_for(owner).get(f"/shopping/?{WEEK.query}").text


def test_a_long_ladder_of_shared_parts_is_opened_once_a_rung(owner, django_assert_max_num_queries):
    top = recipe(owner, "Rung 0", "100 g rice")
    for rung in range(1, 40):
        top = recipe(owner, f"Rung {rung}", *[f"1/2 [recipe:{top.title}]"] * 2, parts=[top])
    dinner(owner, top)
    with django_assert_max_num_queries(50):
        assert list(listed(owner)) == ["100 g rice"]


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("missing", "is missing"),
        ("deleted", "has been deleted"),
        ("private", "is private"),
        ("circular", "leads back"),
        ("no amount", "is not known"),
        ("no lines", "has none"),
    ],
)
def test_a_link_that_cannot_be_followed_is_a_plain_item_that_says_so(owner, sauce, client_for, fault, reason):
    title = "Gravy" if fault == "missing" else "Sauce"
    if fault == "no amount":
        edit_recipe(sauce, lines=["300 g rice", "some zorblax"])
    dish = recipe(owner, "Bake", f"150 g [recipe:{title}]", parts=[] if fault == "missing" else [sauce])
    entry = dinner(owner, dish, 2)
    if fault == "deleted":
        set_deleted(sauce, True)
    elif fault == "private":
        edit_recipe(dish, is_private=False)
    elif fault == "circular":
        edit_recipe(sauce, lines=["300 g rice", "[recipe:Bake]"], links={"bake": dish.pk})
    elif fault == "no lines":
        edit_recipe(sauce, lines=[])
    [item] = items(owner).values()
    assert (item.display, reason in item.notes[0]) == (f"300 g {title}", True)
    for page in ("/shopping/", "/shopping/text/", "/api/v1/shopping-list/", f"/shopping/cooking/{entry.pk}/"):
        text = client_for(owner).get(f"{page}?{WEEK.query}").text
        assert (f"300 g {title}" in text, "[recipe:" in text) == (True, False)


def test_a_link_in_a_step_or_second_on_a_line_is_not_dropped(owner, sauce):
    dip, relish = recipe(owner, "Dip", "1 leek"), recipe(owner, "5 spice relish", "1 leek")
    line, steps = "[recipe:Sauce] or [recipe:Dip]", ["Top with [recipe:5 spice relish]."]
    dinner(owner, recipe(owner, "Bake", line, parts=[sauce, dip, relish], steps=steps), 2)
    assert "5 spice relish" in listed(owner)
    assert any("Dip" in shown for shown in listed(owner))


def test_no_second_food_on_a_line_is_dropped(owner, sauce):
    lines = ("2 eggs, 100 g couscous, 300 ml milk", "[recipe:Sauce] and parmesan")
    dinner(owner, recipe(owner, "Bake", *lines, parts=[sauce]))
    shown = {"2 eggs", "100 g couscous", "300 ml milk", "300 g rice", "100 g oats", "Sauce and parmesan"}
    assert shown == set(listed(owner))


def test_the_cooking_page_has_each_part_at_its_share(owner, sauce, client_for):
    entry = dinner(owner, recipe(owner, "Bake", "200 g [recipe:Sauce]", parts=[sauce]))
    edit_recipe(sauce, title="Gravy")
    page = client_for(owner).get(f"/shopping/cooking/{entry.pk}/").text
    assert all(words in page for words in ("200 g Gravy", "150 g rice", "Stir well."))


def test_a_housemates_own_meal_does_not_name_its_parts(owner, housemate, sauce):
    dinner(owner, recipe(owner, "Bake", "[recipe:Sauce]", parts=[sauce]))
    assert items(housemate)["300 g rice"].purposes == ["owner’s plan"]


@pytest.mark.parametrize("parting", [lambda user: membership.leave(membership.member_of(user)), erase])
def test_a_shared_meal_keeps_its_parts_when_the_cook_goes(owner, housemate, sauce, parting):
    [portion] = portions.share(dinner(owner, recipe(owner, "Bake", "[recipe:Sauce]", parts=[sauce]))).given
    entries.change(portion, servings=1)
    parting(owner)
    assert set(listed(housemate)) == {"300 g rice", "100 g oats"}
    assert Entry.objects.get(pk=portion.pk).allergens is not None


def test_ingredients_kept_by_the_release_are_still_bought(owner):
    kept = {"serves": 2, "lines": ["100 g rice"], "corrections": {}, "steps": []}
    Entry.objects.create(user=owner, day=day(0), meal="dinner", base_nutrition={}, kept_ingredients=kept)
    assert list(listed(owner)) == ["50 g rice"]


def test_an_ignored_line_is_bought_as_written(owner):
    entry = plan(owner, "5 g creatine", "magic dust", "2 onions", servings=2, owner=owner)
    edit_recipe(entry.recipe, corrections={line: {"ignored": True} for line in entry.recipe.lines})
    assert {item.display: item.notes for item in items(owner).values()} == {
        "10 g creatine": [],
        "magic dust": [],
        "4 onions": [],
    }


def test_an_item_reminds_the_shopper_of_a_brand_that_someone_counts_on(owner, housemate, api_for):
    set_diet(housemate, exclude=["sulphite"])
    set_own_brand(housemate, ("jam", "sulphite"), free=True)
    topping = recipe(owner, "Topping", "100 g jam")
    entry = dinner(owner, recipe(owner, "Pudding", "100 g rice", "[recipe:Topping]", parts=[topping]))
    assert not any(item.reminders for item in items(owner).values())
    entries.add_food(housemate, day(1), "snack", current_table().get("jam"), 20)
    entries.remove(entry)
    assert items(housemate)["20 g jam"].reminders == ["Must be free of sulphites"]
    entries.remove(Entry.objects.get(food_key="jam"))
    entries.add_recipe(housemate, day(0), "dinner", edit_recipe(topping, is_private=False))
    answer = api_for(owner).get(f"/api/v1/shopping-list/?{WEEK.query}").json()
    assert "- 100 g jam (Must be free of sulphites, for housemate)" in answer["text"]
    changes.set_staples(list_of(owner), {"jam": True})
    assert Shopping.load(owner, WEEK).pantry_has_reminders
