import pytest
from django.urls import reverse
from support.kitchen import make_recipe
from support.recipe_files import node

from mealplanner.foods.personal import save_label
from mealplanner.imports.review import open_questions
from mealplanner.jobs.models import Job
from mealplanner.recipes.editing import edit_recipe
from mealplanner.recipes.models import Collection, Recipe


@pytest.fixture
def client(client_for, admin, load):
    lines = [["100 g zorblax", "50 g quux"], ["200 g Zorblax, chopped"], ["rolled oats"]]
    load(
        [node(name=f"Dish {n}", recipeIngredient=each, recipeInstructions=[]) for n, each in enumerate(lines)]
    )
    return client_for(admin)


def queue():
    return [(question.name, len(question.recipe_ids)) for question in open_questions()]


def test_the_commonest_come_first_without_private_recipes_or_lines_that_have_no_amount(client, owner):
    make_recipe(lines=["10 g secretstuff"], owner=owner)
    assert queue() == [("zorblax", 2), ("quux", 1)]
    assert "200 g Zorblax" not in client.get(reverse("imports:review")).text


def test_one_answer_recomputes_every_recipe_is_remembered_and_can_be_undone(client, load, owner):
    own = make_recipe(lines=["10 g zorblax"], owner=owner)
    page = client.post(reverse("imports:remember"), {"name": "zorblax", "food": "oats"}, follow=True)
    load(node(name="Later", recipeIngredient=["5 g zorblax"]))
    assert queue() == [("quux", 1)]
    assert (
        Recipe.objects.get(title="Dish 1").allergens == Recipe.objects.get(pk=own.pk).allergens == ["gluten"]
    )
    (message,) = page.context["messages"]
    client.post(message.extra_tags.removeprefix("undo:"))
    assert queue() == [("zorblax", 3), ("quux", 1)]


def test_an_answer_that_leaves_the_line_open_says_so(client):
    answer = {"name": "zorblax", "food": "oats", "line": "2 zorblax"}
    assert "still open: weight unknown" in client.post(reverse("imports:remember"), answer, follow=True).text


def test_foods_are_offered_by_the_last_word_of_an_unknown_name(client):
    assert 'value="oats"' in client.get(reverse("imports:answer"), {"name": "zorblax oats"}).text


def test_a_collection_can_be_read_again(client):
    Recipe.objects.update(readings=[])
    client.post(reverse("imports:recompute", args=[Collection.objects.get().pk]))
    assert Recipe.objects.get(title="Dish 2").readings[0]["food"] == "oats"


@pytest.mark.parametrize("is_shared", [False, True])
def test_recipes_follow_a_food_of_ones_own_and_only_shared_ones_need_a_job(admin, is_shared):
    label = {"name": "Zorblax", "per": "100g", "energy_kcal": 300, "allergens_complete": True}
    food = save_label(admin, label)
    recipe = make_recipe(lines=["10 g zorblax"], owner=None if is_shared else admin)
    edit_recipe(recipe, corrections={"10 g zorblax": {"food_key": food.key}})
    save_label(admin, label | {"allergens": ["peanut"]}, food.pk)
    assert Recipe.objects.get().allergens == ["peanut"]
    assert Job.objects.filter(kind="recompute_recipes").exists() == is_shared
