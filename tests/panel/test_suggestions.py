import datetime as dt

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from support.kitchen import energy, make_recipe, set_diet

from mealplanner.plans import entries
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import update_recipes
from recommender import feedback
from recommender.live_algorithm import set_live_spec
from recommender.training import retrain

DAY = dt.date(2031, 3, 12)


@pytest.fixture
def panel(owner, api_for):
    def get(meal="dinner", user=owner, day=DAY, **query):
        return api_for(user).get(f"/api/v1/days/{day}/suggestions/", {"meal": meal, **query}).json()

    return get


def dish(title, kcal, lines=("100 g rice",), **fields):
    return make_recipe(title, lines, nutrition={"energy_kcal": kcal}, **fields)


def titles(panel):
    return [item["recipe"]["title"] for item in panel["items"]]


def test_the_portion_is_nearest_the_meals_share_of_what_is_left(owner, panel):
    set_diet(owner, energy(1900, 2100))
    for kcal in (350, 470, 700, 1300):
        dish(str(kcal), kcal)
    portions = {item["recipe"]["title"]: item["servings"] for item in panel()["items"]}
    assert portions == {"350": 2, "470": 1.5, "700": 1, "1300": 0.5}


def test_without_rules_the_portion_is_one_serving(panel):
    dish("Stew", 900)
    assert panel()["items"][0]["servings"] == 1


def test_what_leaves_no_room_for_empty_meals_comes_last(owner, panel):
    set_diet(owner, energy(max=1500))
    feedback.rate(owner.pk, dish("Feast", 2800).pk, 5)
    dish("Soup", 400, ["200 g carrots"])
    assert titles(panel()) == ["Soup", "Feast"]
    assert "little room" in panel()["items"][1]["caution"]


def test_what_closes_a_minimum_is_preferred(owner, panel):
    set_diet(owner, {"measure": "fibre_g", "per": "day", "min": 30})
    for number in range(6):
        make_recipe(f"Dish {number}", nutrition={"fibre_g": 12 if number == 4 else 0})
    # Equal recipes stand in an order drawn for each person and day, so one list shows little.
    places = [titles(panel(day=DAY + dt.timedelta(days=ahead))).index("Dish 4") for ahead in range(30)]
    assert max(places) <= 1
    assert places.count(0) >= 10


def test_yesterdays_dinner_gives_way(owner, panel):
    recipes = [dish(f"Dish {number}", 500) for number in range(4)]
    for recipe in recipes:
        feedback.rate(owner.pk, recipe.pk, 5)
    first = Recipe.objects.get(title=titles(panel())[0])
    entries.add_recipe(owner, DAY - dt.timedelta(days=1), "dinner", first)
    assert titles(panel())[-1] == first.title


def test_recipes_past_the_cooking_limits_come_last(owner, panel):
    set_diet(owner, max_minutes=30)
    feedback.rate(owner.pk, dish("Slow", 500, minutes=120).pk, 5)
    dish("Quick", 500, ["200 g carrots"], minutes=20)
    assert titles(panel()) == ["Quick", "Slow"]


def test_when_nothing_fits_the_rule_is_named_and_exclusions_still_hold(owner, panel):
    set_diet(owner, energy(max=1000), {"measure": "sodium_mg", "per": "day", "max": 5000}, exclude=["peanut"])
    entries.add_recipe(owner, DAY, "lunch", dish("Big lunch", 950, course="lunch"))
    dish("Light satay", 200, ["30 g peanuts"])
    dish("Stew", 600)
    dish("Broth", 300)
    answer = panel()
    assert answer["items"] == []
    assert answer["blocked_by"]["measure"] == "energy_kcal"
    assert "Energy per day has 50 kcal left" in answer["explanation"]
    assert [item["recipe"]["title"] for item in answer["least_over"]] == ["Broth", "Stew"]
    assert answer["least_over"][0]["reason"] == "Would be 100 kcal over on energy per day"


def test_past_a_maximum_only_what_adds_nothing_fits(owner, panel):
    set_diet(owner, {"measure": "sugar_g", "per": "day", "max": 10})
    entries.add_recipe(owner, DAY, "snack", make_recipe("Cake", course="snack", nutrition={"sugar_g": 30}))
    make_recipe("None", nutrition={"sugar_g": 0})
    make_recipe("Trace", nutrition={"sugar_g": 0.01})
    assert titles(panel()) == ["None"]


def test_unknown_allergens_are_hidden_and_counted(owner, panel):
    dish("Mystery", 500, ["100 g zxqv"])
    assert titles(panel()) == ["Mystery"]
    set_diet(owner, exclude=["peanut"])
    assert (titles(panel()), panel()["hidden_for_allergens"]) == ([], 1)


def test_an_unknown_total_filters_on_the_known_part_with_a_warning(owner, panel):
    set_diet(owner, energy(max=1000))
    entries.add_recipe(owner, DAY, "lunch", make_recipe("Mystery", ["100 g zxqv"]))
    dish("Stew", 600)
    assert titles(panel()) == ["Stew"]
    assert "energy per day" in panel()["warning"]


def test_a_past_day_heeds_todays_exclusions(owner, api_for):
    past = owner.today() - dt.timedelta(days=3)
    set_diet(owner)
    entries.add_recipe(owner, past, "lunch", dish("Rice", 300, course="lunch"))
    dish("Satay", 500, ["30 g peanuts"])
    set_diet(owner, exclude=["peanut"])
    assert api_for(owner).get(f"/api/v1/days/{past}/suggestions/").json()["items"] == []


@pytest.mark.parametrize(
    ("dislike", "left"),
    [
        ("Mushrooms", {"Oil", "Olives", "Salmon"}),
        ("olive", {"Oil", "Mushroom", "Salmon"}),
        ("fish", {"Oil", "Olives", "Mushroom"}),
    ],
)
def test_disliked_ingredients_are_left_out(dislike, left, owner, panel):
    lines = {
        "Oil": "1 tbsp olive oil",
        "Olives": "50 g black olives",
        "Mushroom": "100 g shiitake mushrooms",
        "Salmon": "100 g salmon",
    }
    for title, line in lines.items():
        dish(title, 400, [line])
    set_diet(owner, dislikes=[dislike])
    assert set(titles(panel())) == left


def test_a_new_recipe_is_suggested_without_retraining(owner, panel):
    feedback.rate(owner.pk, dish("Salmon bowl", 500, ["100 g salmon"], course="lunch").pk, 5)
    dish("Carrots", 500, ["200 g carrots"])
    retrain()
    assert titles(panel()) == ["Carrots"]
    dish("My salmon", 500, ["150 g salmon", "1 lemon"], owner=owner)
    assert titles(panel()) == ["My salmon", "Carrots"]


def test_a_recipe_made_private_leaves_other_peoples_lists_and_reasons(owner, stranger, panel):
    secret = dish("Secret salmon", 500, ["100 g salmon", "5 g dill"], owner=stranger)
    update_recipes(Recipe.objects.filter(pk=secret.pk), is_private=False)
    dish("Baked fish", 500, ["100 g salmon", "5 g dill"])
    feedback.rate(owner.pk, secret.pk, 5)
    retrain()
    assert "Secret salmon" in titles(panel())
    update_recipes(Recipe.objects.filter(pk=secret.pk), is_private=True)
    assert "Secret" not in str(panel())
    assert "Secret salmon" in titles(panel(user=stranger))


def test_a_deleted_account_takes_its_recipes_out_of_a_trained_model(owner, stranger, panel):
    dish("Theirs", 500, owner=stranger)
    feedback.rate(owner.pk, dish("Ours", 500).pk, 5)
    retrain()
    stranger.delete()
    dish("Newer", 500)
    assert sorted(titles(panel())) == ["Newer", "Ours"]


def test_the_number_of_queries_does_not_grow(owner, panel):
    def queries(k):
        panel(k=k)
        with CaptureQueriesContext(connection) as captured:
            assert len(panel(k=k)["items"]) == k
        return len(captured)

    dish("First", 500)
    retrain()
    few = queries(1)
    for number in range(30):
        entries.add_recipe(owner, DAY, "lunch", dish(f"Dish {number}", 10))
    assert queries(30) == few


@pytest.mark.parametrize("query", [{"meal": "elevenses"}, {"k": 0}, {"k": 101}, {"k": "ten"}])
def test_a_bad_query_names_its_field(query, owner, api_for):
    response = api_for(owner).get(f"/api/v1/days/{DAY}/suggestions/", query)
    assert response.status_code == 400
    assert set(query) <= set(response.json())


def test_the_fish_eaten_at_lunch_gives_way_at_dinner(owner, panel):
    set_live_spec("popular")
    for line in ("salmon", "cod", "tuna", "chicken breast"):
        dish(line, 500, [f"150 g {line}"])
    lunch = entries.add_recipe(owner, DAY, "lunch", dish("Sardines", 300, ["100 g sardines"], course="lunch"))
    after_fish = titles(panel()).index("chicken breast")
    entries.change(lunch, day=DAY - dt.timedelta(days=1))
    assert after_fish < titles(panel()).index("chicken breast")
