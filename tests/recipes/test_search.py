import random

import pytest
from support.kitchen import make_recipe

from mealplanner.recipes import tree
from mealplanner.recipes.editing import edit_recipe, set_deleted
from mealplanner.recipes.models import Collection, Recipe
from mealplanner.recipes.search import search
from mealplanner.recipes.store import set_collection_hidden, update_recipes


def titles(recipes):
    return [recipe.title for recipe in recipes]


def counts(user, grouping):
    return {branch.label: branch.count for branch in tree.branches(user, grouping)}


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Crème brûlée", "BRULEE creme"),
        ("Creme brulee", "crème"),
        ("Smørrebrød", "smorrebrod"),
        ("Shepherd’s pie", "shepherd's"),
        ("Stir-fry", "fry stir"),
        ("Tomato soup", "tomatoes"),
        ("Berries and cream", "berry"),
        ("Blueberry pie", "berry"),
        ("Chickpea stew", "chi"),
        ("БОРЩ", "борщ"),
        ("麻婆豆腐", "豆腐"),
    ],
)
def test_a_title_is_found_however_it_is_typed(owner, title, text):
    make_recipe(title)
    make_recipe("Another dish")
    assert titles(search(owner, text)) == [title]


@pytest.mark.parametrize("text", ["graham trout", "ham", "%", "_", "' OR 1=1 --"])
def test_every_word_must_match(owner, text):
    make_recipe("Graham crackers")
    assert titles(search(owner, text)) == []


def test_titles_come_before_ingredients(owner):
    make_recipe("Soup", ["2 leeks", "1 potato"])
    make_recipe("Leek and potato gratin")
    make_recipe("Leek tart", ["1 potato"])
    assert titles(search(owner, "potato leek")) == ["Leek and potato gratin", "Leek tart", "Soup"]


def test_an_empty_catalogue_has_nothing_to_find(owner):
    assert (len(search(owner, "")), len(search(owner, "rice")), tree.branches(owner, "cuisine")) == (0, 0, [])


def test_a_private_recipe_is_in_nobody_elses_search_or_tree(owner, stranger):
    make_recipe("Secret stew", owner=owner, cuisine="Atlantean")
    assert titles(search(owner, "secret")) == titles(tree.recipes_in(owner, "collection", "mine")) != []
    assert len(search(stranger, "secret")) == len(tree.recipes_in(stranger, "cuisine", "atlantean")) == 0
    assert all(tree.branches(stranger, grouping) == [] for grouping in tree.GROUPINGS)


def test_cuisines_are_grouped_whatever_their_letter_case(owner):
    for title, cuisine in [("Ziti", "italian"), ("Éclade", "French"), ("arancini", "Italian "), ("Mush", "")]:
        make_recipe(title, cuisine=cuisine)
    assert counts(owner, "cuisine") == {"French": 1, "Italian": 2, "Other": 1}
    assert titles(tree.recipes_in(owner, "course", "dinner")) == ["arancini", "Éclade", "Mush", "Ziti"]


def test_collections_include_own_and_shared_recipes_but_not_hidden_ones(owner, stranger):
    book = Collection.objects.create(name="Book")
    update_recipes(Recipe.objects.filter(pk=make_recipe().pk), collection=book)
    update_recipes(Recipe.objects.filter(pk=make_recipe(owner=stranger).pk), is_private=False)
    make_recipe(owner=owner)
    assert counts(owner, "collection") == {"My recipes": 1, "Book": 1, "Shared by others": 1}
    set_collection_hidden(book, True)
    assert "Book" not in counts(owner, "collection")


def test_an_unknown_branch_is_empty(owner):
    make_recipe()
    assert len(tree.recipes_in(owner, "course", "elevenses")) == len(tree.recipes_in(owner, "x", "y")) == 0


def test_the_indexes_follow_any_run_of_writes(owner):
    chance, words = random.Random(0), ["apple", "bean", "corn", "dill"]
    recipes = []
    for _ in range(60):
        title, cuisine, action = " ".join(chance.sample(words, 2)), chance.choice(words), chance.random()
        if action < 0.5 or not recipes:
            recipes.append(make_recipe(title, cuisine=cuisine))
        elif action < 0.85:
            edit_recipe(chance.choice(recipes), title=title, cuisine=cuisine)
        elif action < 0.95:
            set_deleted(recipes.pop(0), True)
        else:
            recipes.pop().delete()
        word = chance.choice(words)
        assert sorted(search(owner, word).ids) == [each.pk for each in recipes if word in each.title]
        in_order = sorted(recipes, key=lambda each: each.title)
        assert list(tree.recipes_in(owner, "cuisine", word)) == [r for r in in_order if r.cuisine == word]
