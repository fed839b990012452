import numpy as np
import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains
from support.kitchen import make_recipe, set_diet

from mealplanner.costs.servings import serving_cost, serving_costs
from mealplanner.costs.shop import Shop
from mealplanner.recipes.catalogue import current_catalogue
from recommender import feedback


@pytest.fixture
def browse(client, owner):
    client.force_login(owner)
    return lambda **given: client.get(reverse("recipes:list"), given)


def titles(page):
    return [recipe.title for recipe in page.context["page"]]


def test_recipes_with_some_of_the_words_are_ranked_and_the_page_says_so(browse):
    make_recipe("Chicken pie", minutes=5)
    make_recipe("Bake", ["100 g spinach", "100 g mushrooms"], minutes=50)
    make_recipe("Toast with jam")
    page = browse(q="spinach mushrooms with chicken")
    assert (
        titles(page)
        == titles(browse(q="spinach mushrooms chicken", sort="minutes"))
        == ["Bake", "Chicken pie"]
    )
    assertContains(page, "No recipe has every word")
    assertContains(page, "Matches spinach, mushrooms")
    assertNotContains(browse(q="spinach mushrooms"), "every word")


def test_slips_and_the_other_countrys_names_are_understood(browse):
    make_recipe("Courgette fritters", ["1 courgette", "50 g shrimp"])
    make_recipe("Ragu", ["100 g beef mince", "2 scallions"])
    make_recipe("Shakshuka", ["2 eggs"])
    make_recipe("Donuts")
    for text, title in [
        ("zucchini prawns", "Courgette fritters"),
        ("zuchini", "Courgette fritters"),
        ("ground beef green onions", "Ragu"),
        ("shakshouka", "Shakshuka"),
        ("doughnut", "Donuts"),
    ]:
        page = browse(q=text)
        assert titles(page) == [title], text
        assertNotContains(page, "every word")
    assertContains(browse(q="shakshouka"), "“shakshouka” is read as “shakshuka”")


def test_a_food_is_no_slip_and_a_private_title_mends_nothing(browse, stranger):
    make_recipe("Beet salad", ["1 beetroot"])
    make_recipe("Zorblax stew", owner=stranger)
    assert titles(browse(q="beef")) == []
    assertNotContains(browse(q="zorblex"), "zorblax")


def test_the_api_is_forgiving_only_when_asked(api_for, owner):
    make_recipe("Aubergine pie")
    found = [
        api_for(owner).get(f"/api/v1/recipes/?search=eggplant+stew{near}") for near in ("", "&near=true")
    ]
    assert [len(each.json()["results"]) for each in found] == [0, 1]


def test_an_unknown_figure_passes_no_limit_and_is_sorted_last(browse):
    make_recipe("A mystery", ["100 g zorblax"])
    make_recipe("Light", nutrition={"energy_kcal": 300, "protein_g": 30})
    make_recipe("Rich", nutrition={"energy_kcal": 900, "protein_g": 40})
    page = browse(measure="energy_kcal", most="1,000")
    assert titles(page) == ["Light", "Rich"]
    assertContains(page, "Left out: 1 without a figure for energy")
    assert titles(browse(measure=["energy_kcal", "protein_g"], least=["", "30"], most=["300", ""])) == [
        "Light"
    ]
    assert titles(browse(sort="-protein_g")) == ["Rich", "Light", "A mystery"]
    assert titles(browse(sort="protein_g")) == ["Light", "Rich", "A mystery"]


def test_a_limit_on_energy_is_in_the_persons_own_unit(browse, owner):
    owner.energy_unit = "kJ"
    owner.save()
    for kcal in (200, 300):
        make_recipe(str(kcal), nutrition={"energy_kcal": kcal})
    assert titles(browse(measure="energy_kcal", most="1000")) == ["200"]


def test_a_cost_that_is_known_in_part_passes_no_maximum(browse):
    recipes = [
        make_recipe("Rice", ["100 g rice", "salt to taste"]),
        make_recipe("Salmon", ["400 g salmon"]),
        make_recipe("A mystery", ["10 g rice", "100 g zorblax"]),
        make_recipe("Bare", []),
    ]
    each = [serving_cost(recipe, Shop()) for recipe in recipes]
    expected = [cost.known if cost.is_complete else np.nan for cost in each]
    np.testing.assert_allclose(serving_costs(current_catalogue(), Shop()), expected)
    assert titles(browse(cost="1,50")) == ["Rice"]
    assert titles(browse(sort="cost")) == ["Rice", "Salmon", "A mystery", "Bare"]


def test_best_for_you_ends_with_what_is_dismissed_or_excluded(browse, owner):
    set_diet(owner, exclude=["egg"])
    feedback.rate(owner.pk, make_recipe("Omelette", ["2 eggs"]).pk, 5)
    feedback.rate(owner.pk, make_recipe("Gruel").pk, 1)
    feedback.rate(owner.pk, make_recipe("Saag", ["100 g spinach"]).pk, 5)
    assert titles(browse(sort="liking")) == ["Saag", "Gruel", "Omelette"]


def test_a_filter_that_cannot_be_read_is_named_and_not_used(browse):
    make_recipe()
    for given, problem in [
        ({"cost": "cheap"}, "is not a number"),
        ({"measure": "fat_g", "most": "-1"}, "cannot be below 0"),
        ({"measure": "love", "least": "1"}, "is not a measure"),
        ({"sort": "-"}, "cannot be sorted"),
    ]:
        page = browse(**given)
        assertContains(page, problem)
        assert len(titles(page)) == 1
