"""Foods of a person's own: one label serves recipes, plans, the shopping list and the diary."""

import pytest
from django.contrib.messages import get_messages
from django.core.exceptions import ValidationError
from support.households import day, listed, plan
from support.kitchen import make_recipe

from mealplanner.accounts.personal_data import erase
from mealplanner.foods import store
from mealplanner.foods.current import current_table
from mealplanner.foods.models import PackagedFood, TableRevision
from mealplanner.foods.packaged import personal
from mealplanner.foods.reading.lines import read_line
from mealplanner.plans import corrections, entries, portions
from mealplanner.plans.models import Entry
from mealplanner.recipes.editing import edit_recipe
from mealplanner.recipes.models import Recipe

BAR = {
    "name": "Zorblax bar",
    "per": "serving",
    "serving_grams": 50,
    "piece_grams": 25,
    "energy_kcal": 200,
    "allergens": ["milk"],
    "allergens_complete": True,
}
IN_DIARY = {"meal": "snack", "amount": "1", "unit": "servings"}


@pytest.fixture
def bar(owner):
    return personal.save_label(owner, BAR)


def planned_with(owner, food, line="2 zorblax bars"):
    entry = plan(owner, line, owner=owner)
    edit_recipe(entry.recipe, corrections={line: {"food_key": food.key}})
    entry.refresh_from_db()
    corrections.put_away(entry)
    return entry


def undo(client, response):
    message = next(each for each in reversed(list(get_messages(response.wsgi_request))) if each.extra_tags)
    return client.post(message.extra_tags.removeprefix("undo:"), follow=True)


def test_a_food_is_made_from_its_label_without_a_new_table(owner, client_for):
    table = current_table()
    made = client_for(owner).post("/foods/mine/new/?next=/recipes/new/", BAR | {"protein_g": "2,5"})
    [food] = personal.personal_foods(owner.pk)
    assert (made.url, current_table() is table, TableRevision.objects.count()) == ("/recipes/new/", True, 0)
    assert table.get(food.key) == food
    figures = [food.per_100g[measure] for measure in ("energy_kcal", "protein_g", "fat_g", "dairy_units")]
    assert figures == [400, 5, None, None]


def test_next_leads_only_to_this_site(owner, client_for):
    assert client_for(owner).post("/foods/mine/new/?next=//example.org/", BAR).url == "/foods/mine/"


@pytest.mark.parametrize(
    ("ticked", "complete", "allergens", "seen"),
    [([], True, [], []), ([], False, None, []), (["pork"], False, None, ["meat", "pork"])],
)
def test_unknown_allergens_are_not_none(owner, ticked, complete, allergens, seen):
    row = personal.save_label(owner, BAR | {"allergens": ticked, "allergens_complete": complete})
    entry = entries.add_food(owner, day(0), "snack", row.food, 50)
    assert (entry.allergens, entry.seen_allergens) == (allergens, seen)
    assert planned_with(owner, row).allergens == allergens


def test_a_serving_without_a_weight_has_unknown_nutrition_by_the_gram(owner):
    row = personal.save_label(owner, BAR | {"serving_grams": None})
    assert planned_with(owner, row).nutrition["energy_kcal"] is None


def test_a_liquid_with_a_food_group_is_measured_and_counted(owner):
    details = {"per": "100g", "energy_kcal": 40, "liquid": True, "group": "dairy"}
    entry = planned_with(owner, personal.save_label(owner, BAR | details), "250 ml zorblax")
    assert [entry.nutrition[each] for each in ("energy_kcal", "dairy_units", "fruit_units")] == [100, 1, 0]
    assert list(listed(owner)) == ["250 ml Zorblax bar"]


def test_it_is_private(owner, stranger, admin, bar, api_for, client_for):
    store.remember_name("quux", "rice")
    assert (read_line("1 zorblax bar", current_table()).food, current_table().search("zorblax")) == (None, [])
    found = [api_for(user).get("/api/v1/foods/?search=zorb").json()["results"] for user in (owner, stranger)]
    assert [[food["key"] for food in each] for each in found] == [[bar.key], []]
    today, body = stranger.today(), {"meal": "snack", "food": bar.key, "grams": 10}
    api, site = api_for(stranger), client_for(stranger)
    answers = [
        api.post(f"/api/v1/days/{today}/entries/", body),
        api.post(f"/api/v1/days/{today}/off-plan/", body),
        api.put(f"/api/v1/pantry/{bar.key}/"),
        site.post(f"/diary/{today}/add/", {"meal": "snack", "choice": f"10 {bar.key}"}),
        client_for(admin).get(f"/foods/food/{bar.key}/"),
    ]
    assert [answer.status_code for answer in answers] == [400, 400, 400, 200, 404]
    assert not any("Zorblax" in answer.text for answer in answers)
    assert not Entry.objects.exists()
    with pytest.raises(ValidationError):
        store.remember_name("bar", bar.key)
    assert api_for(owner).post(f"/api/v1/days/{today}/entries/", body).status_code == 201


@pytest.mark.parametrize(
    "key", ["personal-", "personal-0", "personal-x", "personal-١", "personal-" + "9" * 30]
)
def test_a_malformed_key_is_no_food(owner, bar, key):
    assert (current_table().get(key), personal.may_use(owner.pk, key)) == (None, False)


def test_a_change_reaches_recipes_and_coming_meals(owner, bar, api_for):
    dish, snack = planned_with(owner, bar), entries.add_food(owner, day(0), "snack", bar.food, 50)
    assert (dish.nutrition["energy_kcal"], dish.allergens, list(listed(owner))) == (
        200,
        ["milk"],
        ["4 Zorblax bars"],
    )
    changed = BAR | {"energy_kcal": 100, "allergens": ["milk", "peanut"]}
    assert api_for(owner).put(f"/api/v1/packaged-foods/{bar.pk}/", changed).json()["key"] == bar.key
    for entry in Entry.objects.filter(pk__in=[dish.pk, snack.pk]):
        assert (entry.nutrition["energy_kcal"], corrections.note_on(entry).new_allergens) == (100, ["peanut"])


def test_a_label_typed_again_in_the_diary_is_the_same_food_and_can_be_undone(owner, client_for):
    site, url = client_for(owner), f"/diary/{owner.today()}/add/label/"
    typed = {name: value for name, value in BAR.items() if name != "piece_grams"} | IN_DIARY
    site.post(url, typed)
    [food] = personal.personal_foods(owner.pk)
    recipe = planned_with(owner, food, "100 g zorblax").recipe
    again = site.post(url, typed | {"name": "zorblax BAR", "allergens": ["milk", "soy"]})
    assert [each.key for each in personal.personal_foods(owner.pk)] == [food.key]
    assert Recipe.objects.get(pk=recipe.pk).allergens == ["milk", "soy"]
    undo(site, again)
    assert (personal.personal_foods(owner.pk), Recipe.objects.get().allergens) == ([food], ["milk"])


def test_an_undo_does_not_take_back_a_later_change(owner, bar, client_for):
    site = client_for(owner)
    again = site.post(f"/diary/{owner.today()}/add/label/", BAR | IN_DIARY | {"energy_kcal": 210})
    personal.save_label(owner, BAR | {"allergens": ["peanut"]}, bar.pk)
    assert "has been changed since" in undo(site, again).text
    assert personal.personal_foods(owner.pk)[0].allergens == {"peanut"}


def test_a_food_from_its_own_page_is_offered_in_the_diary_once(owner, bar, client_for):
    site, url = client_for(owner), f"/diary/{owner.today()}/add/"
    assert site.get(f"{url}?q=zorblax").text.count(">Zorblax bar</strong>") == 1
    site.post(url, {"meal": "snack", "choice": f"0 packaged:{bar.pk}"})
    assert Entry.objects.get().nutrition["energy_kcal"] == 200


def test_a_stale_form_loses_no_allergen(owner, bar, client_for):
    site, url = client_for(owner), f"/foods/mine/{bar.pk}/"
    opened = BAR | {"seen": site.get(url).context["form"]["seen"].value()}
    for _ in range(2):
        assert site.post(url, opened | {"allergens": ["milk", "peanut"]}).status_code == 302
    assert "changed in another window" in site.post(url, opened | {"energy_kcal": 150}).text
    assert PackagedFood.objects.get().seen_allergens == ["milk", "peanut"]


def test_a_new_food_does_not_overwrite_its_namesake(owner, bar, client_for):
    site = client_for(owner)
    assert site.post("/foods/mine/new/", BAR).status_code == 302
    assert "already have a food" in site.post("/foods/mine/new/", BAR | {"allergens": []}).text
    assert PackagedFood.objects.get().seen_allergens == ["milk"]


def test_a_removed_food_stays_in_its_recipes_and_can_be_brought_back(owner, bar, client_for):
    site, recipe = client_for(owner), planned_with(owner, bar).recipe
    removed = site.post(f"/foods/mine/{bar.pk}/remove/")
    assert (personal.personal_foods(owner.pk), edit_recipe(recipe, minutes=5).allergens) == ([], ["milk"])
    assert "Zorblax bar" in undo(site, removed).text


def test_deleting_the_account_leaves_others_sound(admin, owner, housemate, bar):
    [portion] = portions.share(entries.add_food(owner, day(0), "dinner", bar.food, 50)).given
    entries.change(portion, servings=1)
    erase(owner)
    portion.refresh_from_db()
    assert (portion.nutrition["energy_kcal"], portion.allergens) == (200, ["milk"])
    assert [shown.split() for shown in listed(housemate)] == [["50", "g", "Zorblax", "bar"]]


def test_a_recipe_of_the_site_is_read_again_when_an_admins_food_goes(admin):
    row = personal.save_label(admin, BAR)
    recipe = edit_recipe(
        make_recipe(lines=["9 g zorblax"]), corrections={"9 g zorblax": {"food_key": row.key}}
    )
    assert recipe.allergens == ["milk"]
    erase(admin)
    assert Recipe.objects.get().allergens is None
