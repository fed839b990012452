import re

import pytest
from support.diary import ago, dish
from support.kitchen import make_recipe, set_diet

from mealplanner.diary.models import PackagedFood, Weight
from mealplanner.plans import entries
from mealplanner.plans.models import Entry

BAR = {"name": "Oat bar", "per": "100g", "energy_kj": "1.674", "salt_g": "0,5", "amount": "40", "unit": "g"}


@pytest.fixture
def client(owner, client_for):
    return client_for(owner)


@pytest.fixture
def post(client, owner):
    def post_(path, **fields):
        url = f"/diary/{path}/" if path.startswith("entries") else f"/diary/{owner.today()}/{path}/"
        return client.post(url, {"meal": "snack"} | fields, follow=True)

    return post_


def undo(client, response):
    return client.post(re.search(r'action="(/diary/undo/\w+/)"', response.text)[1], follow=True)


def standing(user):
    return list(Entry.objects.of(user.pk).order_by("pk"))


def test_an_exclusion_added_today_leaves_yesterdays_eaten_meal_alone(owner, client_for):
    satay = make_recipe("Satay", ["50 g peanuts"])
    days = [ago(owner, 1), owner.today()]
    for date in days:
        entries.set_status(entries.add_recipe(owner, date, "lunch", satay), "eaten")
    set_diet(owner, exclude=["peanut"])
    assert ["diary-warning" in client_for(owner).get(f"/diary/{date}/").text for date in days] == [
        False,
        True,
    ]


def test_all_as_planned_keeps_a_skip_and_can_be_undone(owner, client, post):
    for status in ("planned", "skipped", "eaten"):
        dish(owner, owner.today(), status=status)
    response = post("as-planned")
    assert [entry.status for entry in standing(owner)] == ["eaten", "skipped", "eaten"]
    undo(client, response)
    assert [entry.status for entry in standing(owner)] == ["planned", "skipped", "eaten"]
    assert "undone already" in undo(client, response).text


@pytest.mark.parametrize(
    ("action", "fields", "after"),
    [
        ("mark", {"status": "skipped"}, [("skipped", 1)]),
        ("amount", {"amount": "0,5", "unit": "servings"}, [("eaten", 0.5)]),
        ("remove", {}, []),
    ],
)
def test_each_change_to_an_entry_can_be_undone(owner, client, post, action, fields, after):
    response = post(f"entries/{dish(owner, owner.today()).pk}/{action}", **fields)
    assert [(entry.status, entry.servings) for entry in standing(owner)] == after
    undo(client, response)
    assert [(entry.status, entry.servings) for entry in standing(owner)] == [("eaten", 1)]


def test_a_recipe_can_be_rated_once_it_is_eaten(owner, client, post):
    entry = entries.add_recipe(owner, owner.today(), "dinner", make_recipe())
    assert "How much do you like" not in client.get("/diary/").text
    assert "How much do you like Plain rice?" in post(f"entries/{entry.pk}/mark", status="eaten").text


def test_a_food_is_added_at_the_amount_that_was_typed_and_warns_of_its_allergen(owner, client, post):
    set_diet(owner, exclude=["milk"])
    page = client.get(f"/diary/{owner.today()}/add/?q=150 g yoghurt").text
    response = post("add", choice=re.search(r'name="choice" value="([^"]+)"', page)[1])
    (entry,) = standing(owner)
    assert (entry.grams, entry.status, entry.off_plan) == (150, "eaten", True)
    assert "Contains milk" in page
    assert "contains milk, which you exclude" in response.text


def test_what_a_label_leaves_out_stays_unknown(owner, post):
    post("add/label", **BAR, allergens=["gluten"])
    (entry,) = standing(owner)
    known = {measure: amount for measure, amount in entry.nutrition.as_dict(0).items() if amount is not None}
    assert known == {"energy_kcal": 160, "sodium_mg": 80}
    assert (entry.allergens, entry.seen_allergens) == (None, ["gluten"])


def test_a_label_is_offered_again_at_its_last_amount(owner, client, post):
    post("add/label", **BAR, allergens=["gluten"], allergens_complete="on")
    page = client.get(f"/diary/{owner.today()}/add/?q=OAT").text
    post("add", choice=re.search(r'name="choice" value="([^"]+)"', page)[1])
    post("add", choice=f"0 packaged:{PackagedFood.objects.get().pk}")  # from a page of an earlier release
    assert [(entry.title, entry.grams, entry.allergens) for entry in standing(owner)] == [
        ("Oat bar", 40, ["gluten"])
    ] * 3


def test_a_corrected_label_replaces_the_old_one_but_not_what_was_eaten(owner, client, post):
    post("add/label", **BAR)
    response = post("add/label", **BAR | {"name": "oat bar", "salt_g": "1"})
    assert PackagedFood.objects.of(owner.pk).get().nutrition["sodium_mg"] == 400
    assert [entry.nutrition["sodium_mg"] for entry in standing(owner)] == [80, 160]
    undo(client, response)
    label = PackagedFood.objects.of(owner.pk).get()
    assert label.nutrition["sodium_mg"] == 200
    response = post(f"labels/{label.pk}/forget")
    assert not PackagedFood.objects.of(owner.pk)
    undo(client, response)
    assert PackagedFood.objects.of(owner.pk).get() == label


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        ({"energy_kj": "", "energy_kcal": "1674"}, "Is it the figure in kJ?"),
        ({"unit": "servings"}, "Give the amount in grams"),
        ({"unit": "oz", "amount": "900"}, "at most 5,000"),
        ({"fat_g": "-1"}, "Give a number from 0"),
        ({"amount": "NaN"}, "is not a number"),
    ],
)
def test_a_refused_label_keeps_what_was_typed_and_stores_nothing(owner, post, slip, words):
    page = post("add/label", **BAR | slip).text
    assert words in page
    assert 'value="Oat bar"' in page
    assert not standing(owner)
    assert not PackagedFood.objects.exists()


def test_calories_are_taken_in_the_persons_unit_and_a_doubled_tap_adds_once(owner, client, post):
    owner.energy_unit = "kJ"
    owner.save()
    for energy in ("1,046", "1,046", "100 kcal"):
        response = post("add/calories", energy=energy, key="page", name="<b>Cake")
    assert [entry.nutrition["energy_kcal"] for entry in standing(owner)] == pytest.approx([250, 100])
    assert (standing(owner)[0].nutrition["protein_g"], standing(owner)[0].allergens) == (None, None)
    assert "<b>Cake" not in response.text
    undo(client, response)
    assert len(standing(owner)) == 1


@pytest.mark.parametrize(("typed", "unit"), [("68,04", "kg"), ("150", "lb"), ("150 lbs", "kg")])
def test_weight_is_logged_in_kilograms_or_pounds(post, typed, unit):
    assert "Logged 68.04" in post("weight", weight=typed, unit=unit).text


def test_replacing_or_removing_a_weight_can_be_undone(client, post):
    first = post("weight", weight="70", unit="kg")
    undo(client, post("weight", weight="71", unit="kg"))
    removed = post("weight", remove="on")
    assert not Weight.objects.exists()
    undo(client, removed)
    assert Weight.objects.get().kilograms == 70
    undo(client, first)
    assert not Weight.objects.exists()


@pytest.mark.parametrize("typed", ["", "-", "0", "7", "7000", "inf", "9" * 400, "heavy"])
def test_an_impossible_weight_is_refused(post, typed):
    assert post("weight", weight=typed, unit="kg").status_code == 400
    assert not Weight.objects.exists()


def test_nothing_is_logged_for_a_day_to_come(owner, client):
    tomorrow = f"/diary/{ago(owner, -1)}"
    assert "still to come" in client.post(f"{tomorrow}/weight/", {"weight": "70", "unit": "kg"}).text
    assert "still to come" in client.post(f"{tomorrow}/add/calories/", {"meal": "snack", "energy": "9"}).text
    assert not standing(owner)


@pytest.mark.parametrize("path", ["1900-01-01/", "2200-12-31/", "summary/?to=1900-01-01", "summary/"])
def test_the_ends_of_the_calendar_open(client, path):
    assert client.get(f"/diary/{path}").status_code == 200
