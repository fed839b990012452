import json

import pytest
from django.urls import reverse
from support.recipe_files import node

from mealplanner.imports import bulk
from mealplanner.imports.coverage import coverage_of
from mealplanner.imports.duplicates import duplicate_groups
from mealplanner.imports.models import BulkEdit
from mealplanner.recipes.models import Collection, Recipe
from recommender import feedback


@pytest.fixture
def press(client_for, admin):
    def press_(page, *arguments, query="", **data):
        return client_for(admin).post(reverse(f"imports:{page}", args=arguments) + query, data, follow=True)

    return press_


@pytest.fixture
def collection(load):
    cake = node(name="Cake", recipeYield="1 cake", recipeIngredient=["1 cup zorblax"], keywords="old")
    load([node(recipeCategory="Breakfast"), cake])
    return Collection.objects.get()


def test_a_hidden_collection_is_offered_to_nobody(press, collection, owner):
    assert "is hidden" in press("hide", collection.pk).text
    assert (Recipe.objects.visible_to(owner.pk).count(), Recipe.objects.readable_by(owner.pk).count()) == (
        0,
        2,
    )
    press("show", collection.pk)
    assert Recipe.objects.visible_to(owner.pk).count() == 2


def test_coverage_counts_recipes_with_every_needed_figure(collection):
    assert {row.share for row in coverage_of(collection)} == {0.5}


@pytest.mark.parametrize("without_a_job", [100, 0])
def test_courses_are_set_in_bulk_and_undone(press, collection, monkeypatch, without_a_job):
    monkeypatch.setattr(bulk, "_WITHOUT_A_JOB", without_a_job)
    press("edit", collection.pk, query="?q=oats", action="course", course="snack", all_matching="on")
    assert Recipe.objects.get(course="snack").title == "Café oats"
    press("undo_edit", BulkEdit.objects.get().pk)
    assert Recipe.objects.get(title="Café oats").course == "breakfast"


def test_undoing_one_tag_leaves_later_ones(press, collection):
    cake = Recipe.objects.get(title="Cake")
    for action, tag in [("add_tag", "party"), ("add_tag", "quick"), ("remove_tag", "OLD")]:
        press("edit", collection.pk, action=action, tag=tag, recipe=cake.pk)
    press("undo_edit", BulkEdit.objects.earliest("pk").pk)
    assert Recipe.objects.get(pk=cake.pk).tags == ["quick"]


def test_a_doubtful_yield_is_listed_until_it_is_settled(press, collection, client_for, admin):
    assert "“1 cake” does not say" in client_for(admin).get(reverse("imports:notes")).text
    page = press(
        "edit", collection.pk, action="reviewed", servings=8, recipe=Recipe.objects.get(title="Cake").pk
    )
    assert "Nothing is in doubt" in page.text
    assert Recipe.objects.get(title="Cake").servings == 8


def test_a_collection_downloads_as_schema_org_json(collection, client_for, admin):
    download = client_for(admin).get(reverse("imports:export", args=[collection.pk]))
    assert [recipe["name"] for recipe in json.loads(download.getvalue())] == ["Café oats", "Cake"]


def test_merging_moves_ratings_survives_a_new_import_and_can_be_undone(
    press, collection, load, owner, stranger
):
    copies = [node(name="Cafe Oats (2)"), node(name="Cake")]
    load(copies, "--collection", "More")
    ((kept, copy),) = duplicate_groups()
    for person, recipe, stars in [(owner, copy, 4), (stranger, copy, 1), (stranger, kept, 5)]:
        feedback.rate(person.pk, recipe, stars)
    assert "No duplicates found" in press("merge", keep=kept, recipe=[kept, copy]).text
    assert [feedback.stars_of(person.pk, [kept])[kept] for person in (owner, stranger)] == [4, 5]
    assert load(copies, "--collection", "More") == (0, 0, 2, 0)
    assert "Keep this one" in press("unmerge", kept).text
    assert feedback.stars_of(owner.pk, [kept, copy]) == {copy: 4}
