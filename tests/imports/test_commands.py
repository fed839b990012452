import io
import json
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command
from PIL import Image
from support.recipe_files import LINES, SAMPLES, node, picture, zipped

from mealplanner.accounts.models import User
from mealplanner.imports import importing
from mealplanner.imports.importing import stored_photo
from mealplanner.imports.management.commands.analyse import Command as Analyse
from mealplanner.recipes.models import Collection, Recipe
from mealplanner.recipes.store import apply_draft, draft_of, save_recipes
from recommender.models import Feedback

RATINGS = "user_id,recipe_id,rating,date\n"


def test_one_broken_recipe_among_fifty_is_reported_and_the_rest_stored(run_on):
    result = run_on("import_recipes", [node(name=f"Oats {n}" if n else "") for n in range(50)])
    assert Collection.objects.get(name="kitchen").recipes.count() == result["created"] == 49
    assert result["failed"][0]["where"].endswith("recipes.json, recipe 1 (line 2)")


@pytest.mark.parametrize("name", ["schema.org", "csv", "markdown", "paprika export", "tandoor export"])
def test_importing_twice_makes_no_duplicates(load, name):
    assert load(SAMPLES[name]) == (1, 0, 0, 0)
    assert load(SAMPLES[name], name="renamed") == (0, 0, 1, 0)


@pytest.mark.parametrize("identity", [{"identifier": "7"}, {"url": "https://recipes.example/oats"}, {}])
def test_a_changed_recipe_is_updated_in_place(load, identity):
    load(node(**identity))
    assert load(node(recipeIngredient=[*LINES, "1 apple"], **identity)) == (0, 1, 0, 0)
    assert len(Recipe.objects.get().readings) == 3


def test_different_recipes_with_one_title_are_both_kept(load):
    other = node(recipeIngredient=["2 eggs"])
    assert load([node(), other, node()]) == (2, 0, 1, 0)
    assert load([other, node()]) == (0, 0, 2, 0)
    assert load(node(recipeIngredient=["1 pear"]), name="more.json") == (1, 0, 0, 0)


def test_ids_hold_only_within_their_collection_and_only_once(load):
    assert load([node(identifier="1"), node(identifier="1", name="Other")]) == (1, 0, 0, 1)
    assert load(node(identifier="1", name="Other"), "--collection", "Second") == (1, 0, 0, 0)


def test_the_same_file_again_keeps_an_admins_edits(load):
    load(node())
    recipe = Recipe.objects.get()
    save_recipes([apply_draft(recipe, replace(draft_of(recipe), servings=5))])
    assert load(node()) == (0, 0, 1, 0)


def test_a_dry_run_counts_the_same_and_stores_nothing(load):
    assert load([node(), node(), 1], "--dry-run") == (1, 0, 1, 1)
    assert not Collection.objects.exists()


def test_an_interrupted_import_can_be_run_again(load, monkeypatch):
    recipes = [node(name=f"Oats {n}") for n in range(5)]
    monkeypatch.setattr(importing, "_BATCH_RECIPES", 2)

    def save_then_stop(batch):
        save_recipes(batch)
        if Recipe.objects.count() > 2:
            raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr(importing, "save_recipes", save_then_stop)
        with pytest.raises(CommandError, match="Interrupted"):
            load(recipes)
    assert load(recipes) == (3, 0, 2, 0)


def test_a_file_with_nothing_to_import_ends_in_failure(load):
    with pytest.raises(SystemExit, match="1"):
        load("{")


def test_photos_are_resized_and_a_broken_one_costs_only_itself(load):
    load(
        zipped(
            {
                "a/recipe.json": node(),
                "a/full.jpg": picture((3000, 1500)),
                "b/recipe.json": node(name="B"),
                "b/full.jpg": b"x",
            }
        )
    )
    large, broken = Recipe.objects.order_by("pk")
    assert Image.open(io.BytesIO(stored_photo(large))).size == (1400, 700)
    assert (broken.photo.name, broken.review_notes[0][:22]) == ("", "The photo was left out")


def test_an_export_imports_again_without_loss(load, tmp_path):
    load(SAMPLES["paprika export"])
    recipe = Recipe.objects.get()
    recipe.corrections = {LINES[0]: {"food_key": "oats", "grams": 80.0}}
    awkward = {
        "title": "A <b> &amp; B",
        "servings": 3.5,
        "tags": ["a, b"],
        "steps": ["1. Stir\nwell"],
        "minutes": 7,
    }
    save_recipes(
        [apply_draft(recipe, replace(draft_of(recipe), **awkward, published_nutrition={"fat_g": 1 / 3}))]
    )
    call_command("export_recipes", tmp_path / "out.json", "--collection", "kitchen", stdout=io.StringIO())
    exported = (tmp_path / "out.json").read_text()
    assert json.loads(exported)[0]["recipeIngredient"] == LINES
    assert load(exported) == (0, 0, 1, 0)
    load(exported, "--collection", "Copy")
    copy = Recipe.objects.get(collection__name="Copy")
    assert (draft_of(copy), copy.corrections) == (draft_of(recipe), recipe.corrections)
    assert stored_photo(copy) == stored_photo(recipe)


def test_analyse_computes_per_serving_from_the_lines_and_stores_nothing(run_on):
    two, one = run_on("analyse", [node(nutrition={"calories": 5}), node(recipeYield=1)])
    assert two["nutrition"]["energy_kcal"] == pytest.approx(one["nutrition"]["energy_kcal"] / 2, abs=0.01)
    assert two["lines"][0] == {"text": LINES[0], "food": "oats", "grams": 100, "allergens": ["gluten"]}
    assert not Recipe.objects.exists()


def test_raters_cannot_sign_in_and_a_second_import_changes_nothing(load, run_on):
    load(node(identifier="7"))
    rows = RATINGS + "a,7,2,2020-02-01\na,7,5,2020-01-01\nb,7,0,2020-01-01\nc,8,4,2020-01-01\n"
    result = run_on("import_ratings", rows, name="ratings.csv")
    assert (result["created"], result["skipped"], result["failed"][0]["where"][-5:]) == (1, 2, "row 5")
    rater = User.objects.get()
    assert (rater.can_sign_in, rater.has_usable_password(), Feedback.objects.get().stars) == (False, False, 2)
    assert run_on("import_ratings", rows, name="ratings.csv")["unchanged"] == 1


def test_the_same_rater_id_in_two_collections_is_two_people(load, run_on):
    for name in ("One", "Two"):
        load(node(identifier="7"), "--collection", name)
        run_on("import_ratings", RATINGS + "a,7,2,\n", "--collection", name)
    assert User.objects.count() == 2


def test_ratings_need_their_collection(run_on):
    with pytest.raises(CommandError, match="No collection is named 'kitchen'"):
        run_on("import_ratings", RATINGS + "a,7,2,\n")


def test_analyse_shows_every_food_of_a_line(run_on):
    [recipe] = run_on("analyse", [node(recipeIngredient=["2 eggs, 100 g rice"])])
    assert recipe["lines"][0]["further"] == [{"food": "rice", "grams": 100, "allergens": []}]
    assert "100 g  rice" in Analyse().describe([recipe])


def test_a_terminal_without_accents_still_gets_the_answer(new_site, tmp_path):
    path = tmp_path / "toast.csv"
    path.write_text("title,ingredients\nCrème toast,2 slices bread\n", encoding="utf-8")
    assert new_site(PYTHONIOENCODING="ascii").run("analyse", path).stdout.startswith("Cr\\xe8me toast")
