import pytest
from django.contrib.messages import get_messages
from django.core.exceptions import ValidationError

from mealplanner.foods.current import current_table
from mealplanner.foods.models import RememberedName
from mealplanner.foods.reading.lines import read_line
from mealplanner.foods.signals import foods_changed
from mealplanner.foods.store import forget_name, remember_name

ZORBLAX = {
    "name": "Zorblax",
    "aliases": "quuxel",
    "energy_kcal": 200,
    "allergens": ["pork"],
    "allergens_known": "on",
    "piece_grams": 30,
    "group": "protein",
    "aisle": "Other",
}


def read(line):
    return read_line(line, current_table())


def undo(client, response):
    *_, message = get_messages(response.wsgi_request)
    client.post(message.extra_tags.removeprefix("undo:"))


@pytest.fixture
def changes():
    sent = []

    def note(names, food_keys, **_):
        sent.append((names, food_keys))

    foods_changed.connect(note)
    yield sent
    foods_changed.disconnect(note)


def test_an_added_food_is_read_at_once(admin, client_for, changes):
    assert read("2 quuxels").food is None
    client_for(admin).post("/foods/new/", ZORBLAX)
    reading = read("2 quuxels")
    assert (reading.food.key, reading.grams, reading.allergens) == ("own-zorblax", 60, {"pork", "meat"})
    assert (reading.food.per_100g["protein_units"], reading.food.per_100g["fat_g"]) == (1, None)
    assert changes[0][0] == ["quuxel", "zorblax"]


def test_allergens_are_unknown_until_confirmed(admin, client_for):
    client_for(admin).post("/foods/new/", {"name": "Zorblax", "energy_kcal": 1, "aisle": "Other"})
    assert read("10 g zorblax").allergens is None


def test_a_correction_keeps_the_other_facts_and_can_be_taken_back(admin, client_for):
    client, before = client_for(admin), current_table().get("cooked-rice")
    shown = client.get("/foods/food/cooked-rice/").context["form"].initial
    client.post(
        "/foods/food/cooked-rice/", {k: v for k, v in shown.items() if v is not None} | {"energy_kcal": 99}
    )
    after = read("1 cup steamed rice").food
    assert (after.per_100g["energy_kcal"], after.bought_as) == (99, before.bought_as)
    assert after.per_100g["bread_units"] == pytest.approx(before.per_100g["bread_units"], rel=0.01)
    client.post("/foods/food/cooked-rice/remove/")
    assert current_table().get("cooked-rice") == before


def test_a_removed_food_stays_for_plans_and_comes_back_by_undo(admin, client_for):
    client = client_for(admin)
    client.post("/foods/new/", ZORBLAX)
    response = client.post("/foods/food/own-zorblax/remove/")
    assert (read("1 zorblax").food, current_table().search("zorblax")) == (None, [])
    assert current_table().get("own-zorblax").name == "Zorblax"
    undo(client, response)
    assert read("1 zorblax").grams == 30


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"name": "Apples"}, "already a food"),
        ({"name": "123"}, "needs some letters"),
        ({"energy_kcal": "nan"}, "Enter a number"),
        ({"fat_g": 80, "protein_g": 80}, "more than 100 g"),
        ({"allergens_known": ""}, "Confirm that the list is complete"),
    ],
)
def test_a_bad_food_is_refused_with_its_cause(fields, error, admin, client_for):
    assert error in client_for(admin).post("/foods/new/", ZORBLAX | fields).text


def test_a_remembered_name_reads_every_line_with_it(db, changes):
    remember_name(read("1 cup Peanut Zorblaxes").name, "rice", piece_grams=20)
    reading = read("3 peanut zorblaxes, chopped")
    assert (reading.food.key, reading.grams, reading.allergens) == ("rice", 60, {"peanut"})
    forget_name("peanut zorblax")
    assert read("3 peanut zorblaxes").food is None
    assert changes == [(["peanut zorblax"], [])] * 2


@pytest.mark.parametrize("arguments", [("", "rice"), ("a", "no-such"), ("a", "rice", float("nan"))])
def test_a_bad_name_correction_is_refused(arguments, db):
    with pytest.raises(ValidationError):
        remember_name(*arguments)


def test_forgetting_a_name_can_be_undone(admin, client_for):
    remember_name("zorblax", "rice", 20)
    client = client_for(admin)
    assert "zorblax" in client.get("/foods/names/").text
    undo(client, client.post(f"/foods/names/{RememberedName.objects.get().pk}/forget/"))
    assert read("1 zorblax").grams == 20


def test_an_unchanged_table_costs_one_query(db, django_assert_num_queries):
    remember_name("zorblax", "rice")
    table = current_table()
    with django_assert_num_queries(1):
        assert current_table() is table


@pytest.mark.parametrize("path", ["", "new/", "food/rice/", "food/rice/remove/", "names/remember/", "load/"])
def test_only_admins_manage_foods(path, researcher, client_for):
    assert client_for(researcher).post(f"/foods/{path}").status_code == 403


def test_the_list_is_searched(admin, client_for):
    assert "Eggplant" in client_for(admin).get("/foods/?search=aubergine").text
    assert "/foods/new/?name=zorblax" in client_for(admin).get("/foods/?search=zorblax").text


def test_the_api_searches_foods(owner, api_for):
    (oats,) = api_for(owner).get("/api/v1/foods/?search=oats&limit=1").json()["results"]
    assert (oats["key"], oats["allergens"], oats["per_100g"]["energy_kcal"]) == ("oats", ["gluten"], 379)
    assert {"name": "cup", "grams": 81} in oats["portions"]
    assert "search" in api_for(owner).get("/api/v1/foods/").json()


def test_what_some_brands_hold_stays_apart_from_what_it_contains(admin, client_for, api_for):
    site = client_for(admin)
    site.post("/foods/new/", ZORBLAX | {"allergens": ["milk"], "brand_allergens": ["milk", "pork"]})
    form = site.get("/foods/food/own-zorblax/").context["form"]
    assert (form["allergens"].value(), form["brand_allergens"].value()) == (["milk"], ["meat", "pork"])
    assert "Some brands contain meat, pork" in site.get("/foods/?search=zorblax").text
    [food] = api_for(admin).get("/api/v1/foods/?search=zorblax").json()["results"]
    assert (food["allergens"], food["brand_allergens"]) == (["milk", "meat", "pork"], ["meat", "pork"])


def test_correcting_a_figure_keeps_a_built_in_foods_brand_allergens(admin, client_for):
    site, before = client_for(admin), current_table().get("jam").findings
    shown = {field.name: field.value() for field in site.get("/foods/food/jam/").context["form"]}
    posted = {name: value for name, value in shown.items() if value is not None} | {"energy_kcal": 200}
    assert site.post("/foods/food/jam/", posted).status_code == 302
    assert current_table().get("jam").findings == before
    assert before.by_brand
    assert "changed in another window" in site.post("/foods/food/jam/", posted | {"energy_kcal": 9}).text
