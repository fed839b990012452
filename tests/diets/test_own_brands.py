import datetime as dt

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from pytest_django.asserts import assertContains, assertNotContains
from support.households import day
from support.kitchen import make_recipe, set_diet
from support.pages import form_on, undo_url

from mealplanner.diets.eligibility import free_of
from mealplanner.diets.models import DietVersion
from mealplanner.diets.own_brands import set_own_brand
from mealplanner.diets.store import change_diet, current_version
from mealplanner.panel.views.food_choices import food_choices
from mealplanner.plans import entries, portions
from mealplanner.plans.days import load_day
from mealplanner.plans.models import Entry
from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.exclusions import Exclusions
from mealplanner.recipes.models import Recipe
from mealplanner.weeks import repeats
from mealplanner.weeks.planning.available_dishes import AvailableDishes
from mealplanner.weeks.week import load_week

BRAND = ("dark-chocolate", "milk")
FIELDS = {"product": "dark-chocolate", "allergen": "milk"}
CHOCOLATE = "50 g dark chocolate"
LINES = {
    "Mole": [CHOCOLATE],
    "Cocoa": [CHOCOLATE, "100 ml milk"],
    "Mystery": [CHOCOLATE, "9 g zorblax"],
    "Two kinds": [CHOCOLATE, "20 g chocolate chips"],
    "Rice": ["100 g rice"],
}


@pytest.fixture
def dishes(owner):
    set_diet(owner, exclude=["milk"])
    return {title: make_recipe(title, lines) for title, lines in LINES.items()}


def offered(api, meal="dinner"):
    items = api.get(f"/api/v1/days/{day(0)}/suggestions/?meal={meal}").json()["items"]
    return {item["recipe"]["title"] for item in items}


def for_auto_plan(user):
    available = AvailableDishes.load(load_week(user, day(0)))
    catalogue = available.candidates.catalogue
    return set(catalogue.titles[available.slot("dinner").mains[: len(catalogue)]])


def test_it_clears_only_that_product_and_only_for_that_person(dishes, owner, stranger, api_for):
    set_diet(stranger, exclude=["milk"])
    assert offered(api_for(owner)) == for_auto_plan(owner) == {"Rice"}
    assert api_for(owner).put("/api/v1/diet/", {"own_brands": [FIELDS]}).json()["own_brands"] == [FIELDS]
    assert offered(api_for(owner)) == for_auto_plan(owner) == {"Rice", "Mole"}
    assert offered(api_for(stranger)) == {"Rice"}


def test_the_mask_agrees_with_the_judge_of_one_dish(dishes):
    make_recipe("Granola", ["50 g granola", "9 g peanuts"])
    catalogue, recipes = current_catalogue(), list(Recipe.objects.order_by("pk"))
    brands = sorted(catalogue.brand_columns)

    @given(st.sets(st.sampled_from(["milk", "soy", "peanut", "egg"])), st.sets(st.sampled_from(brands)))
    def agree(allergens, own):
        exclude = Exclusions(allergens, own)
        assert free_of(catalogue, exclude).tolist() == [exclude.allows(each.findings) for each in recipes]

    agree()


def test_search_foods_and_the_day_say_which_it_is_until_it_is_recorded(dishes, owner, client_for):
    client = client_for(owner)
    entries.add_recipe(owner, day(0), "dinner", dishes["Mole"])

    def said():
        food = food_choices(owner, "dark chocolate", current_version(owner).exclusions, 1)[0][0]
        card = client.get(reverse("recipes:list"), {"q": "mole"}).text
        listed = (
            dishes["Mole"].get_absolute_url() in client.get(reverse("recipes:list"), {"suitable": 1}).text
        )
        return load_day(owner, day(0)).warnings, food.warning, "Some brands" in card, listed

    assert said() == (
        ["Some brands of dark chocolate in Mole contain milk, which you exclude."],
        "Some brands of dark chocolate contain milk",
        True,
        False,
    )
    set_own_brand(owner, BRAND, free=True)
    assert said() == ([], "", False, True)
    entries.add_recipe(owner, day(0), "lunch", dishes["Cocoa"])
    assert said()[0] == ["Cocoa contains milk, which you exclude."]


def test_a_repeat_resumes(dishes, owner):
    repeats.start_repeat(owner, entries.add_recipe(owner, owner.today(), "dinner", dishes["Mole"]), range(7))
    assert Entry.objects.count() == 1
    set_own_brand(owner, BRAND, free=True)
    repeats.plan_repeats(owner, repeats.coming_days(owner))
    assert Entry.objects.count() == repeats.DAYS_AHEAD


def test_a_housemates_exclusion_is_cleared_only_by_their_own_word(dishes, owner, housemate, api_for):
    set_diet(housemate, exclude=["milk"])
    set_own_brand(owner, BRAND, free=True)
    entry = entries.add_recipe(owner, day(1), "dinner", dishes["Mole"])
    assert offered(api_for(owner)) == for_auto_plan(owner) == offered(api_for(housemate)) == {"Rice"}
    assert offered(api_for(owner), "lunch") == {"Rice", "Mole"}
    assert "which housemate excludes" in portions.share(entry).refusals[0]
    set_own_brand(housemate, BRAND, free=True)
    assert offered(api_for(owner)) == {"Rice", "Mole"}
    assert portions.share(entry).given
    assert load_day(housemate, day(1)).warnings == []


def test_a_brand_of_someone_who_does_not_exclude_it_clears_nothing(dishes, owner, housemate, api_for):
    set_own_brand(housemate, BRAND, free=True)
    assert offered(api_for(housemate)) == {"Rice"}


def test_the_diet_page_offers_lists_and_removes_them(dishes, owner, client_for):
    client, url = client_for(owner), reverse("diets:own_brand")
    old_tab = form_on(client, "/diet/")
    assertContains(client.get("/diet/"), "Some brands contain milk. In 2 recipes.")
    page = client.post(url, FIELDS | {"free": 1, "next": "//elsewhere.example/"}, follow=True)
    assert page.redirect_chain == [("/diet/", 302)]
    assertNotContains(page, "In 2 recipes")
    assertContains(client.post("/diet/", old_tab, follow=True), "Yours is free of milk")
    page = client.post(url, FIELDS | {"free": 0}, follow=True)
    assert current_version(owner).own_brands == []
    client.post(undo_url(page))
    assert current_version(owner).own_brands == [list(BRAND)]


@pytest.mark.parametrize(
    ("product", "allergen", "cause"),
    [
        ("milk", "milk", "Every brand of milk"),
        ("zorblax", "milk", "not a product"),
        ("dark-chocolate", "fish", "not a product"),
        ("dark-chocolate", "joy", "joy"),
    ],
)
def test_only_what_depends_on_the_brand_can_be_recorded(product, allergen, cause, owner, client_for, api_for):
    fields = {"product": product, "allergen": allergen}
    assertContains(api_for(owner).put("/api/v1/diet/", {"own_brands": [fields]}), cause, status_code=400)
    assertContains(
        client_for(owner).post(reverse("diets:own_brand"), fields | {"free": 1}, follow=True), cause
    )
    assert current_version(owner).pk is None


def test_removing_one_leaves_past_days_alone(dishes, owner):
    yesterday = owner.today() - dt.timedelta(days=1)
    set_own_brand(owner, BRAND, free=True)
    DietVersion.objects.update(starts_on=yesterday)
    for date in (yesterday, owner.today()):
        entries.add_recipe(owner, date, "dinner", dishes["Mole"])
    change_diet(owner, own_brands=[])
    assert [bool(load_day(owner, date).warnings) for date in (yesterday, owner.today())] == [False, True]
