"""Two editors on one recipe."""

import json

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from pytest_django.asserts import assertContains
from support.kitchen import make_recipe

from mealplanner.recipes.merging import merge
from mealplanner.recipes.models import Recipe


class Tab:
    """Sends back what the page's form held, with some fields changed."""

    def __init__(self, client, recipe, page="edit", action="edit"):
        self.client, self.url = client, reverse(f"recipes:{action}", args=[recipe.pk])
        self.form = client.get(reverse(f"recipes:{page}", args=[recipe.pk])).context["form"]

    def save(self, **changes):
        fields = {field.name: field.value() for field in self.form} | changes
        sent = {name: value for name, value in fields.items() if value not in (None, False)}
        page = self.client.post(self.url, sent, follow=True)
        self.form = page.context["form"]
        return page


@pytest.fixture
def recipe(owner):
    return make_recipe("Bowl", ["100 g rice", "1 carrot"], steps=["Boil."], owner=owner)


@pytest.fixture
def tabs(recipe, owner, client_for):
    return [Tab(client_for(owner), recipe) for _ in range(2)]


def test_a_stale_editor_keeps_the_other_tabs_changes_and_says_so(tabs):
    tabs[0].save(lines="100 g rice\n1 carrot\n50 g peanuts", shared="on", courses=["lunch"])
    page = tabs[1].save(minutes=20, lines="150 g rice\n1 carrot")
    saved = Recipe.objects.get()
    assert saved.lines == ["150 g rice", "1 carrot", "50 g peanuts"]
    assert (saved.allergens, saved.minutes, saved.is_private, saved.course) == (
        ["peanut"],
        20,
        False,
        "lunch",
    )
    assertContains(page, "Those changes were kept too")


def test_a_clash_saves_nothing_shows_both_and_can_then_be_saved(tabs):
    tabs[0].save(title="Peanut bowl", lines="100 g rice\n50 g peanuts")
    page = tabs[1].save(title="Leek bowl", lines="100 g rice\n1 leek", description="Typed at length")
    assert Recipe.objects.values_list("title", "description").get() == ("Peanut bowl", "")
    for text in ("saved “Peanut bowl”", "added “50 g peanuts”", "Leek bowl", "Typed at length"):
        assertContains(page, text)
    tabs[1].save()
    saved = Recipe.objects.get()
    assert (saved.title, saved.description) == ("Leek bowl", "Typed at length")
    assert set(saved.lines) == {"100 g rice", "50 g peanuts", "1 leek"}


def test_a_form_that_was_refused_once_still_knows_what_it_started_from(tabs):
    tabs[1].save(servings="0")
    tabs[0].save(lines="100 g rice\n1 carrot\n50 g peanuts")
    tabs[1].save(servings="3")
    assert (Recipe.objects.get().servings, Recipe.objects.get().allergens) == (3, ["peanut"])


def test_saving_the_same_edit_twice_is_no_clash(recipe, tabs):
    for tab in tabs:
        assert tab.save(title="Leek bowl", lines="100 g rice\n1 leek").redirect_chain
    assert Recipe.objects.get().lines == ["100 g rice", "1 leek"]


def test_after_the_sites_key_changed_nothing_is_overwritten_unseen(tabs):
    tabs[0].save(lines="100 g rice\n1 carrot\n50 g peanuts")
    tabs[1].save(opened="signed:with:another key", minutes=5)
    assert "50 g peanuts" in Recipe.objects.get().lines


def test_corrections_from_two_pages_are_joined_unless_they_are_of_one_line(recipe, owner, client_for):
    pages = [Tab(client_for(owner), recipe, "detail", "correct") for _ in range(3)]
    pages[0].save(corrections=json.dumps({"1 carrot": {"food_key": "egg"}}))
    pages[1].save(corrections=json.dumps({"100 g rice": {"grams": 80}}))
    assertContains(
        pages[2].save(corrections=json.dumps({"1 carrot": {"ignored": True}})), "Nothing was saved"
    )
    saved = Recipe.objects.get()
    assert (saved.allergens, saved.readings[0]["grams"]) == (["egg"], 80)


def test_a_correction_of_a_line_that_has_gone_is_not_called_saved(tabs):
    tabs[0].save(lines="100 g rice")
    assertContains(tabs[1].save(corrections=json.dumps({"1 carrot": {"grams": 5}})), "removed “1 carrot”")


def test_untouched_text_keeps_its_spacing_and_its_correction(owner, client_for):
    recipe = make_recipe(lines=["1  zorblax"], steps=["Stir.\nWait."], description="A\nB", owner=owner)
    Tab(client_for(owner), recipe).save(corrections=json.dumps({"1 zorblax": {"food_key": "egg"}}))
    Tab(client_for(owner), recipe).save(
        lines="1 zorblax\n1 leek", steps="Stir. Wait.\nEat.", description="A\r\nB"
    )
    saved = Recipe.objects.get()
    assert (saved.allergens, saved.steps, saved.description) == (["egg"], ["Stir.\nWait.", "Eat."], "A\nB")


LINES = st.lists(st.sampled_from("abcdef"), max_size=6)


@given(LINES, LINES, LINES)
def test_a_merge_keeps_every_line_that_either_side_added_and_no_other(old, mine, theirs):
    joined = merge({"lines": old}, {"lines": mine}, {"lines": theirs}).values["lines"]
    for line in "abcdef":
        before, counts = old.count(line), (mine.count(line), theirs.count(line))
        assert joined.count(line) == min(before, *counts) + max(0, max(counts) - before)
