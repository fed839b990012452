"""Files that the first release imported, imported again now that their readers have changed."""

import json

import pytest
from support import app_exports as apps
from support.recipe_files import SAMPLES, draft

from mealplanner.imports.matching import fingerprint_of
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


def test_a_namesake_with_other_lines_is_another_recipe(load):
    load({"name": "Crème of leek", "ingredients": ["5 leeks", "1 l stock"]})
    assert load(apps.PAPRIKA_PAGE, name="leek.html") == (1, 0, 0, 0)


def test_the_report_counts_what_is_not_imported(run_on):
    rated = [{"name": name, "ingredients": ["1 egg"], "rating": 5} for name in ("One", "Two")]
    assert run_on("import_recipes", json.dumps(rated))["left_out"] == [{"what": "ratings", "recipes": 2}]
