"""A dislike is one thing wherever it is stated, and is never suggested."""

import html
import re

import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains
from support.kitchen import energy, make_recipe, set_diet
from support.pages import form_on, undo_url
from support.weeks import AUTOPLAN, stock

from mealplanner.diets.store import current_version
from mealplanner.onboarding.sampler import recipes_to_rate
from mealplanner.panel.views.food_choices import food_choices
from mealplanner.plans.models import Entry
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import recompute, save_recipes
from recommender import feedback
from recommender.models import TasteCorrection

LINES = {
    "Roast": "200 g chicken",
    "Steak": "200 g beef",
    "Liver": "200 g chicken liver",
    "Tapas": "50 g olives",
    "Piccata": "10 g capers",
    "Custard": "2 egg yolks",
    "Satay": "50 g cashews",
    "Laksa": "100 g coconut milk",
}


@pytest.fixture
def dishes(db):
    return {title: make_recipe(title, [line, "1 tbsp olive oil"]) for title, line in LINES.items()}


@pytest.fixture
def client(owner, client_for):
    return client_for(owner)


def offered(api):
    answer = api.get("/api/v1/days/2030-01-07/suggestions/?meal=dinner&k=50").json()
    return {item["recipe"]["title"] for item in answer["items"] + answer.get("least_over", [])}


def say(client, text, opinion="dislike"):
    return client.post(reverse("panel:correct_taste"), {"ingredient": text, "opinion": opinion}, follow=True)


def liked(user):
    return set(TasteCorrection.objects.filter(user=user, strength=1).values_list("feature", flat=True))


@pytest.mark.parametrize("where", ["taste", "diets:edit", "onboarding:avoid", "api"])
def test_every_route_understands_groups_and_lists_alike(where, dishes, owner, client, api_for):
    text = "meat, nuts and egg\nolives, capers"
    if where == "taste":
        say(client, text)
    elif where == "api":
        api_for(owner).put("/api/v1/diet/", {"dislikes": [text]})
    else:
        client.post(reverse(where), form_on(client, reverse(where)) | {"dislikes": text})
    assert current_version(owner).dislikes == ["meat", "nuts", "egg", "olives", "capers"]
    assert offered(api_for(owner)) == {"Laksa"}
    for page in ("panel:taste", "diets:edit", "onboarding:avoid"):
        assertContains(client.get(reverse(page)), "Read as all meat and poultry")


def test_a_variety_is_disliked_without_its_kind(dishes, owner, api_for):
    set_diet(owner, dislikes=["offal"])
    assert offered(api_for(owner)) == set(LINES) - {"Liver"}


def test_a_favourite_is_not_offered_even_as_least_over(dishes, owner, api_for):
    feedback.rate(owner.pk, dishes["Custard"].pk, 5)
    set_diet(owner, energy(max=1), dislikes=["egg"])
    assert offered(api_for(owner))
    assert "Custard" not in offered(api_for(owner))


def test_similar_recipes_set_up_and_handy_foods_leave_it_out(dishes, owner, client):
    def shown():
        similar = client.get(reverse("recipes:similar", args=[dishes["Roast"].pk])).text
        rated = [recipe.title for recipe in recipes_to_rate(owner)]
        handy = [amounts[0].title for amounts in food_choices(owner, "", (), 20)]
        return ["Liver" in similar, "Liver" in rated, "egg" in handy]

    assert shown() == [True] * 3
    set_diet(owner, dislikes=["liver", "eggs"])
    assert shown() == [False] * 3


@pytest.mark.parametrize("dislike", ["capers", "liver", "nuts"])
def test_what_is_inside_a_linked_recipe_counts(dislike, owner, api_for):
    sauce = make_recipe("Sauce", ["10 g capers", "50 g chicken liver", "9 g walnuts"], course="side")
    dish = make_recipe("Pasta", ["100 g pasta", "[recipe:Sauce]"])
    dish.links = {"sauce": sauce.pk}
    save_recipes([recompute(dish)])
    assert "Pasta" in offered(api_for(owner))
    set_diet(owner, dislikes=[dislike])
    assert "Pasta" not in offered(api_for(owner))


def test_auto_plan_leaves_it_out(owner, api_for):
    stock()
    favourite = make_recipe("Omelette", ["3 eggs"], nutrition={"energy_kcal": 500})
    feedback.rate(owner.pk, favourite.pk, 5)
    set_diet(owner, energy(1400, 1600), dislikes=["egg", "fruit", "dairy"])
    assert api_for(owner).post(AUTOPLAN, {}).status_code == 200
    planned = Entry.objects.of(owner.pk)
    assert not planned.filter(recipe=favourite).exists()
    assert not planned.filter(food_key__in=["boiled-egg", "apple", "banana", "skim-milk"]).exists()


def test_a_word_that_matches_nothing_is_kept_and_said_to(dishes, owner, stranger, client, api_for):
    make_recipe("Secret", ["9 g zorblax"], owner=stranger)
    assertContains(
        say(client, "olives, zorblax"), "No recipe here has an ingredient called “zorblax”", count=2
    )
    assert api_for(owner).get("/api/v1/diet/dislikes/").json() == [
        {
            "text": "olives",
            "means": "olives and tapenade, but not olive oil",
            "foods": ["olives"],
            "recipes": 1,
        },
        {"text": "zorblax", "means": "", "foods": [], "recipes": 0},
    ]


def test_typing_shows_the_reading_and_stores_nothing(dishes, owner, client):
    page = client.post(reverse("diets:dislikes"), {"dislikes": "meat, <b>x"})
    assertContains(page, "Leaves out 3 recipes")
    assertNotContains(page, "<b>")
    assert current_version(owner).pk is None


def test_the_taste_page_changes_nothing_else_and_can_be_undone(dishes, owner, client):
    set_diet(owner, energy(max=900), exclude=["peanut"], dislikes=["dill"])
    say(client, "beef", "like")
    answer = say(client, "meat, capers")
    assert (liked(owner), current_version(owner).dislikes) == (set(), ["dill", "meat", "capers"])
    client.post(undo_url(answer))
    version = current_version(owner)
    assert (liked(owner), version.dislikes, version.exclude) == ({"beef"}, ["dill"], ["peanut"])


def test_liking_takes_a_list_and_lifts_a_dislike_or_says_what_still_holds(dishes, owner, client):
    set_diet(owner, dislikes=["olives", "meat"])
    assertContains(say(client, "olives, capers, beef", "like"), "Your dislike of meat still keeps out beef.")
    assert (liked(owner), current_version(owner).dislikes) == ({"olives", "capers", "beef"}, ["meat"])
    say(client, "meat", "auto")
    assert (liked(owner), current_version(owner).dislikes) == ({"olives", "capers", "beef"}, [])


def test_liking_a_group_is_not_liking_one_lookalike(dishes, owner, client):
    say(client, "nuts", "like")
    assert liked(owner) == {"cashews"}


@pytest.mark.parametrize(
    "text", ["x" * 61, ", ".join(f"food{n}" for n in range(101)), "a," * 100_000, " , "], ids=len
)
def test_too_much_is_refused_and_what_was_typed_stays(text, owner, client):
    page = say(client, text)
    assertContains(page, "Nothing was saved")
    assert html.unescape(re.search(r"<textarea.*?>(.*?)</textarea>", page.text)[1]) == text.strip()
    assert current_version(owner).pk is None


def test_a_list_stored_whole_by_the_release_is_understood(dishes, owner, api_for):
    set_diet(owner, dislikes=["olives and capers"])
    assert offered(api_for(owner)) == set(Recipe.objects.values_list("title", flat=True)) - {
        "Tapas",
        "Piccata",
    }


@pytest.mark.parametrize("dislike", ["liver", "walnuts"])
def test_a_later_food_of_a_line_and_one_that_only_a_step_names_count(dislike, owner, api_for):
    make_recipe("Pasta", ["100 g pasta, 50 g chicken liver"], steps=["Top with the walnuts."])
    assert "Pasta" in offered(api_for(owner))
    set_diet(owner, dislikes=[dislike])
    assert "Pasta" not in offered(api_for(owner))
