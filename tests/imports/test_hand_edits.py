"""No import, undo or bulk edit takes back what a person changed, or does so without a word."""

import json

import pytest
from django.urls import reverse
from support.kitchen import make_recipe
from support.linked_files import SAUCE_ALLERGENS, mealie, mealie_dish, mealie_sauce
from support.recipe_files import LINES, STEPS, draft, node, picture, zipped

from mealplanner.imports import importing
from mealplanner.imports.exporting import export_json
from mealplanner.imports.matching import fingerprint_of
from mealplanner.imports.models import BulkEdit, Change, ImportRun, Origin
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.editing import edit_recipe, set_deleted
from mealplanner.recipes.models import Recipe

PEANUTS = "50 g peanuts"
FIRST, SECOND = (
    node(identifier="1"),
    node(identifier="1", recipeIngredient=[*LINES, "1 apple"], recipeYield=3),
)


def stored(**where):
    return Recipe.objects.get(**where)


def add_peanuts(**where):
    recipe = stored(**where)
    edit_recipe(recipe, lines=[*recipe.lines, PEANUTS])


def as_the_first_release_left_it():
    Origin.objects.update(source=None, names={}, references={}, address=0, bundle=0)
    for change in Change.objects.exclude(other_state__isnull=True):
        state = change.other_state
        old = {name: state[name] for name in ("photo", "corrections", "fingerprint")}
        change.other_state, change.left = old | {"draft": vars(RecipeDraft(**state["draft"]))}, None
        change.save()


@pytest.fixture
def press(client_for, admin):
    def press_(action):
        address = reverse(f"imports:{action}", args=[ImportRun.objects.latest("pk").pk])
        return client_for(admin).post(address, follow=True).text

    return press_


def test_fingerprints_are_those_of_the_first_release():
    assert fingerprint_of(draft(FIRST), {}) == 8899265015202461890


@pytest.mark.parametrize("is_old", [False, True])
def test_an_undo_and_a_restore_keep_later_edits_and_say_so(load, press, is_old):
    load(FIRST), load(SECOND), add_peanuts()
    if is_old:
        as_the_first_release_left_it()
    assert "Edits were kept in 1 recipe" in press("undo")
    assert "peanut" in stored().allergens
    assert is_old or (stored().lines, stored().servings) == ([*LINES, PEANUTS], 2)
    edit_recipe(stored(), steps=["Shake."])
    assert "Edits were kept in 1 recipe" in press("redo")
    assert (stored().lines, stored().steps, stored().servings) == (
        [*LINES, "1 apple", PEANUTS],
        ["Shake."],
        3,
    )


@pytest.mark.parametrize("is_old", [False, True])
def test_without_an_edit_an_undo_is_exact(load, press, is_old):
    load(FIRST), load(SECOND)
    if is_old:
        as_the_first_release_left_it()
    assert "Edits were kept" not in press("undo")
    assert (stored().lines, stored().servings, load(FIRST)) == (LINES, 2, (0, 0, 1, 0))
    assert "Edits were kept" not in press("redo")
    assert (stored().servings, load(SECOND)) == (3, (0, 0, 1, 0))


def test_an_undo_leaves_a_new_recipe_that_was_edited_and_a_restore_one_that_was_deleted(load, press):
    load([node(name=name) for name in ("Edited", "Deleted", "Tagged")])
    add_peanuts(title="Edited"), set_deleted(stored(title="Deleted"), True)
    edit_recipe(stored(title="Tagged"), tags=["quick"])
    assert "so it is still listed" in press("undo")
    assert stored(listed=True).title == "Edited"
    press("redo")
    assert stored(listed=False).title == "Deleted"


@pytest.mark.parametrize("is_old", [False, True])
def test_a_changed_source_keeps_an_edit_and_the_preview_and_report_name_it(run_on, is_old):
    run_on("import_recipes", FIRST), add_peanuts()
    if is_old:
        as_the_first_release_left_it()
    for options in (["--dry-run"], []):
        (warning,) = run_on("import_recipes", SECOND, *options)["warnings"]
        assert (warning["title"], PEANUTS in warning["reason"]) == (stored().title, True)
    assert sorted(stored().lines) == sorted([*LINES, "1 apple", PEANUTS])


@pytest.mark.parametrize(
    ("ours", "theirs", "joined"),
    [
        (["150 g rolled oats", LINES[1]], ["120 g rolled oats", "1 egg"], ["150 g rolled oats", "1 egg"]),
        ([LINES[0]], [*LINES, "1 egg"], [LINES[0], "1 egg"]),
        ([*LINES, "1 egg"], ["1 egg", *LINES, "1 pear"], [*LINES, "1 egg", "1 pear"]),
        ([LINES[0], "1 tbsp tahini"], [LINES[0], "1 tbsp jam"], [LINES[0], "1 tbsp tahini", "1 tbsp jam"]),
    ],
)
def test_lines_that_both_changed(load, ours, theirs, joined):
    load(FIRST), edit_recipe(stored(), lines=ours)
    load(FIRST | {"recipeIngredient": theirs, "nutrition": {"calories": 5}})
    assert (sorted(stored().lines), stored().published_nutrition) == (sorted(joined), {})


def test_a_source_that_drops_an_allergen_is_named(run_on):
    run_on("import_recipes", FIRST | {"recipeIngredient": [*LINES, PEANUTS]})
    assert run_on("import_recipes", FIRST)["warnings"][0]["reason"] == "It no longer holds peanuts."


def test_a_correction_follows_its_line_or_is_named(run_on):
    def with_lines(*lines):
        return run_on("import_recipes", FIRST | {"recipeIngredient": lines})["warnings"]

    with_lines("5 g zorblax")
    edit_recipe(stored(), corrections={"5 g zorblax": {"food_key": "oats", "grams": 6}})
    with_lines("9 g zorblax")
    assert (stored().readings[0]["food"], stored().readings[0]["grams"]) == ("oats", 9)
    assert "its correction went too" in with_lines("1 apple")[0]["reason"]


def test_a_ruling_does_not_cover_a_step_that_the_source_adds(run_on):
    steps = [*STEPS, "Top with the peanuts."]
    run_on("import_recipes", FIRST | {"recipeInstructions": steps})
    edit_recipe(stored(), not_in_dish=[mention["name"] for mention in stored().mentions])
    run_on("import_recipes", SECOND | {"recipeInstructions": steps})
    assert "peanut" not in stored().allergens
    result = run_on("import_recipes", SECOND | {"recipeInstructions": [*steps, "Stir in the peanuts."]})
    assert ("peanut" in stored().allergens, "ruled out" in result["warnings"][0]["reason"]) == (True, True)


def test_a_photo_of_ones_own_stays_and_the_sources_follows(load):
    def with_photo(recipe, width):
        return load(zipped({"a/recipe.json": recipe, "a/full.jpg": picture((width, 40))}))

    with_photo(FIRST, 50)
    first = stored().photo.name
    assert (with_photo(FIRST, 60), stored().photo.name != first) == ((0, 1, 0, 0), True)
    edit_recipe(stored(), photo=first)
    with_photo(SECOND, 70)
    assert (stored().photo.name, stored().servings) == (first, 3)


@pytest.mark.parametrize("is_edited", [False, True])
def test_importing_again_mends_a_dropped_reference(load, is_edited):
    load([mealie("Rice", "100 g rice", "0.5 Red sauce"), mealie_sauce()])
    if is_edited:
        edit_recipe(stored(title="Rice"), lines=["150 g rice", "0.5 Red sauce", PEANUTS], servings=7)
    as_the_first_release_left_it()
    assert load([mealie_dish(mealie_sauce()), mealie_sauce()]) == (0, 1, 1, 0)
    dish = stored(title="Rice")
    assert set(dish.allergens) == {*SAUCE_ALLERGENS, *["peanut"] * is_edited}
    assert not is_edited or (dish.lines, dish.servings) == (
        ["150 g rice", "0.5 [recipe:Red sauce]", PEANUTS],
        7,
    )


def test_an_export_of_an_edited_recipe_does_not_make_the_edit_the_sources(load):
    load(FIRST), add_peanuts()
    (exported,) = json.loads("".join(export_json(Recipe.objects.all())))
    assert load(exported) == (0, 0, 1, 0)
    load(SECOND)
    assert PEANUTS in stored().lines


def test_a_recipe_that_no_import_made_keeps_its_lines(load):
    load(node(identifier="other", name="Other"))
    made = make_recipe(lines=[PEANUTS, "50 g rolled oats"], external_id="1")
    edit_recipe(made, collection=stored(title="Other").collection)
    load(FIRST)
    assert sorted(stored(pk=made.pk).lines) == sorted([PEANUTS, *LINES])


def test_an_edit_made_while_the_import_computes_is_kept(load, monkeypatch):
    load(FIRST)
    lock = importing.writing
    monkeypatch.setattr(importing, "writing", lambda: add_peanuts() or lock())
    load(SECOND)
    assert sorted(stored().lines) == sorted([*LINES, "1 apple", PEANUTS])


def test_undoing_a_bulk_edit_spares_what_was_changed_since(load, client_for, admin):
    load([node(name="One"), node(name="Two")])
    edit = {"action": "reviewed", "servings": 4, "all_matching": True}
    client_for(admin).post(reverse("imports:edit", args=[stored(title="One").collection_id]), edit)
    edit_recipe(stored(title="Two"), servings=6)
    page = client_for(admin).post(reverse("imports:undo_edit", args=[BulkEdit.objects.get().pk]), follow=True)
    assert "except for 1 recipe" in page.text
    assert [recipe.servings for recipe in Recipe.objects.order_by("title")] == [2, 6]


def test_a_stale_review_page_does_not_put_the_servings_back(load, client_for, admin):
    load(node(recipeYield="2 loaves"))
    edit_recipe(stored(), servings=16)
    stale = {"action": "reviewed", "servings": 2, "recipe": stored().pk, "in_doubt": 1}
    page = client_for(admin).post(reverse("imports:edit", args=[stored().collection_id]), stale, follow=True)
    assert ("nothing was changed" in page.text, stored().servings) == (True, 16)
