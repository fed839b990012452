"""Files that the first release imported, imported again now that their readers have changed."""

import json

import pytest
from support import app_exports as apps
from support.recipe_files import JSON_SAMPLES, LINES, SAMPLES, draft, node

from mealplanner.imports.matching import fingerprint_of
from mealplanner.imports.models import Origin
from mealplanner.recipes.models import Recipe

# As that release computed them.
FINGERPRINTS = {
    "schema.org": -8747292224127095222,
    "plain names": -8747292224127095222,
    "mealie": -7239911893766918035,
    "tandoor": -8747292224127095222,
    "json-ld page": -8747292224127095222,
    "microdata page": -406954980890266828,
    "bare page": -8747292224127095222,
    "markdown": -8747292224127095222,
    "cooklang": 4717311980047031806,
    "mealmaster": -406954980890266828,
}


@pytest.mark.parametrize("name", FINGERPRINTS)
def test_what_was_read_rightly_is_read_the_same(name):
    assert fingerprint_of(draft(SAMPLES[name]), {}) == FINGERPRINTS[name]


def test_a_recipe_whose_source_is_now_found_is_updated_not_doubled(load):
    load({"name": "Crème of leek", "ingredients": ["3 leeks", "½ cup milk"], "servings": 2})
    assert load(apps.PAPRIKA_PAGE, name="leek.html") == (0, 1, 0, 0)
    assert list(Recipe.objects.values_list("servings", "source_url")) == [(3, "https://soup.example/leek")]
    assert load(apps.PAPRIKA_PAGE, name="leek.html") == (0, 0, 1, 0)


def test_amounts_that_are_now_read_update_the_recipe(load):
    crumb = JSON_SAMPLES["crouton"]
    load(crumb | {"ingredients": ["rolled oats", "honey"]})
    assert (load(crumb), Recipe.objects.get().lines) == ((0, 1, 0, 0), LINES)


@pytest.mark.parametrize("is_early", [True, False])
def test_vitamins_that_are_now_read_do_not_make_an_early_import_look_changed(load, is_early):
    load(node(nutrition={"calories": 300}))
    if is_early:
        Origin.objects.update(source=None)
    fuller = node(nutrition={"calories": 300, "cholesterolContent": "5 mg", "iron": "4%"})
    assert (load(fuller), load(fuller)) == ((0, 0, 1, 0) if is_early else (0, 1, 0, 0), (0, 0, 1, 0))


def test_a_namesake_with_other_lines_is_another_recipe(load):
    load({"name": "Crème of leek", "ingredients": ["5 leeks", "1 l stock"]})
    assert load(apps.PAPRIKA_PAGE, name="leek.html") == (1, 0, 0, 0)


def test_the_report_counts_what_is_not_imported(run_on):
    rated = [{"name": name, "ingredients": ["1 egg"], "rating": 5} for name in ("One", "Two")]
    assert run_on("import_recipes", json.dumps(rated))["left_out"] == [{"what": "ratings", "recipes": 2}]
