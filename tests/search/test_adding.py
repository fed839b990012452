"""What the search finds can be added in the planner, the diary and the API alike."""

import html
import json
import re

import pytest
from support.households import day, listed, move_in
from support.kitchen import energy, make_recipe, set_diet

from mealplanner.foods.current import current_table
from mealplanner.foods.packaged import personal
from mealplanner.plans import entries, portions
from mealplanner.plans.models import Entry
from mealplanner.shopping.dates import Span
from mealplanner.weeks import copying
from mealplanner.weeks.calendar_feed import calendar_of
from recommender.models import Event

POT = {"name": "Zorblax pot", "per": "serving", "energy_kcal": 120, "allergens": ["milk"]}
TEXTS = ("2 slices toast", "2 servings zorblax bake", "3 zorblax pots", "curry night 900 kcal")
ADDED = [("white toast", 157), ("Zorblax bake", 1000), ("Zorblax pot", 360), ("curry night", 900)]


@pytest.fixture
def things(owner):
    make_recipe("Zorblax bake", nutrition={"energy_kcal": 500})
    return personal.save_label(owner, POT)


def added(user):
    return [(e.title, round(e.nutrition["energy_kcal"])) for e in Entry.objects.of(user.pk).order_by("pk")]


def test_in_the_planner(owner, things, client_for):
    site = client_for(owner)
    for text in TEXTS:
        pages = [
            site.get(url, {"q": text, "measures": ""}).text for url in ("/planner/search/", "/planner/foods/")
        ]
        (fields,) = {html.unescape(re.search(r'data-fields="([^"]+)"', page)[1]) for page in pages}
        site.post(f"/days/{day(1)}/change/", {"action": "add", "meal": "dinner", **json.loads(fields)})
    assert added(owner) == ADDED


def test_in_the_diary(owner, things, client_for):
    site, url = client_for(owner), f"/diary/{owner.today()}/add/"
    for text in TEXTS:
        choice = re.search(r'name="choice" value="([^"]+)"', site.get(url, {"q": text}).text)[1]
        site.post(url, {"meal": "lunch", "choice": html.unescape(choice)})
    assert added(owner) == ADDED
    assert {entry.status for entry in Entry.objects.all()} == {"eaten"}
    assert [event.kind for event in Event.objects.all()] == ["eat"]
    assert not listed(owner, Span.week_from(owner.today()))


@pytest.mark.parametrize("route", ["entries", "off-plan"])
def test_in_the_api(owner, things, api_for, route):
    api = api_for(owner)
    for text in TEXTS:
        entry = api.get("/api/v1/search/", {"search": text}).json()["results"][0]["amounts"][0]["entry"]
        assert (
            api.post(f"/api/v1/days/{owner.today()}/{route}/", {"meal": "lunch", **entry}).status_code == 201
        )
    assert added(owner) == ADDED


def test_too_much_is_refused_everywhere_and_nothing_is_offered(owner, client_for, api_for):
    for url in ("/planner/search/", "/planner/foods/", f"/diary/{owner.today()}/add/"):
        page = client_for(owner).get(url, {"q": "6000 g rice"}).text
        assert "more than the 5,000 g" in page
        assert not re.search('data-fields|name="choice"', page)
    assert api_for(owner).get("/api/v1/search/", {"search": "6000 g rice"}).status_code == 400


def test_the_food_routes_know_ready_foods_and_glasses(owner, api_for):
    api = api_for(owner)
    first = {
        name: api.get("/api/v1/foods/", {"search": name}).json()["results"][0] for name in ("latte", "wine")
    }
    assert first["latte"]["key"] == "ready-latte"
    portions = [each["name"] for each in first["wine"]["portions"]]
    assert (portions[0], "jar" in portions) == ("glass", False)
    made = api.post(
        f"/api/v1/days/{owner.today()}/entries/", {"meal": "lunch", "food": "pizza", "grams": 100}
    )
    assert made.json()["title"] == "cheese pizza"


def test_the_diary_takes_nothing_of_someone_elses(owner, stranger, things, client_for):
    secret = make_recipe("Secret", owner=owner)
    for choice in (f"1 recipe:{secret.pk}", f"1 packaged:{things.pk}", f"50 {things.key}", "1 recipe:x"):
        answer = client_for(stranger).post(
            f"/diary/{owner.today()}/add/", {"meal": "lunch", "choice": choice}
        )
        assert (answer.status_code, "Zorblax" in answer.text) == (200, False)
    assert not Entry.objects.exists()


def test_the_diary_says_when_a_recipe_is_planned_already(owner, client_for):
    entries.add_recipe(owner, owner.today(), "dinner", make_recipe("Zorblax bake"))
    assert (
        "in this day’s dinner already" in client_for(owner).get(f"/diary/{owner.today()}/add/?q=zorblax").text
    )


def test_a_meal_out_takes_its_room_is_not_bought_and_leaves_the_rest_at_least(owner, api_for, client_for):
    set_diet(owner, energy(max=1500), {"measure": "protein_g", "per": "day", "min": 5})
    api, url = api_for(owner), f"/api/v1/days/{day(2)}/"
    api.post(url + "entries/", {"meal": "breakfast", "food": "egg", "grams": 100})
    meal = api.post(url + "entries/", {"meal": "dinner", "energy_kcal": 900}).json()
    assert (meal["title"], meal["status"], meal["allergens"]) == ("Meal out", "planned", None)
    rules = {rule["measure"]: rule for rule in api.get(url).json()["rules"]}
    assert (rules["energy_kcal"]["total"], rules["energy_kcal"]["at_least"]) == (1043, False)
    assert (rules["protein_g"]["state"], rules["protein_g"]["at_least"]) == ("within", True)
    assert list(listed(owner)) == ["2 eggs"]
    copy = {"action": "copy_entry", "entry": meal["id"], "day": day(3)}
    client_for(owner).post(f"/days/{day(2)}/change/", copy)
    assert added(owner)[1:] == [("Meal out", 900)] * 2
    for kcal in (0, 10_001, "nan"):
        assert api.post(url + "entries/", {"meal": "dinner", "energy_kcal": kcal}).status_code == 400


def test_a_meal_out_is_copied_with_its_day_and_is_in_the_calendar(owner):
    entries.add_calories(owner, day(2), "dinner", 900, "Curry night")
    menu = copying.save_menu(owner, "Out", [day(2)])
    copying.paste(owner, copying.menu_items(menu, day(4)), overwrite=False)
    assert added(owner) == [("Curry night", 900)] * 2
    feed = calendar_of(owner, lambda path: f"http://testserver{path}")
    assert feed.count(b"SUMMARY:Dinner: Curry night") == 2
    assert b"kcal" not in feed


def test_a_meal_out_says_why_it_is_not_shared_or_left_over(owner, stranger, api_for):
    move_in(owner, stranger)
    api, url = (
        api_for(owner),
        f"/api/v1/entries/{entries.add_calories(owner, day(1), 'dinner', 900, 'Out').pk}/",
    )
    assert "only calories" in api.post(url + "share/", {}).text
    assert "only calories" in api.post(url + "leftovers/", {"date": day(2), "meal": "lunch"}).text


def test_a_dish_made_at_home_is_bought_as_its_ingredients_and_a_latte_is_not(owner):
    for key in ("ready-beans-on-toast", "ready-latte"):
        food = current_table().get(key)
        entries.add_food(owner, day(1), "lunch", food, food.portions[0].grams)
    assert re.fullmatch(
        r".*bread.*baked beans.*", " ".join(sorted(listed(owner), key=lambda each: "bean" in each))
    )
    assert not any("latte" in each or "toast" in each for each in listed(owner))


def test_a_label_with_no_weight_is_planned_shared_bought_and_follows_its_correction(owner, stranger, things):
    move_in(owner, stranger)
    entry = entries.add_food(owner, day(1), "dinner", things.food, None, 2)
    portions.share(entry)
    (line,) = listed(owner)
    assert re.match(r"[34] servings Zorblax pot", line)
    personal.save_label(owner, POT | {"energy_kcal": 150, "allergens": ["milk", "egg"]}, things.pk)
    assert added(owner) == [("Zorblax pot", 300)]
    assert Entry.objects.get(user=stranger).seen_allergens == ["milk", "egg"]


@pytest.mark.parametrize(
    ("page", "search", "kind"),
    [
        ("/diary/{}/add/", "/diary/{}/add/", "add"),
        ("/days/{}/", "/planner/foods/", "plan"),
        ("/week/{}/", "/planner/search/", "plan"),
    ],
)
def test_a_barcode_in_the_search_need_not_be_typed_again(page, search, kind, owner, client_for):
    site, today = client_for(owner), owner.today()
    found = site.get(search.format(today), {"q": "5 012345 678900"}).text
    assert 'form="barcode-form" name="code" value="5 012345 678900"' in found
    shown = site.get(page.format(today), follow=True).text
    action = re.search(rf'id="barcode-form"[^>]* action="([^"]+/{kind}/barcode/)"', shown)[1]
    assert "5012345678900" in site.get(action, {"code": "5 012345 678900"}).text
