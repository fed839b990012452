import random
import string
import textwrap

import pytest
from django.urls import reverse
from support.recipe_files import node

from mealplanner.recipes.formats import limits
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import draft_of


def long_steps(size):
    """They hardly compress, as the copy that the editor carries in a hidden field otherwise would."""
    letters = "".join(random.Random(0).choices(string.ascii_letters, k=size))
    return {"recipeInstructions": textwrap.wrap(letters, limits.MAX_TEXT_CHARS)}


AT_THE_LIMITS = {
    "all its text": long_steps(limits.MAX_RECIPE_BYTES - 1000),
    "lines": {"recipeIngredient": [f"{grams + 1} g rice" for grams in range(limits.MAX_LINES)]},
    "steps": {"recipeInstructions": [f"Stir {times} times." for times in range(limits.MAX_STEPS)]},
    "a long step": {"recipeInstructions": ["x" * limits.MAX_TEXT_CHARS]},
    "a description of many lines": {"description": "\n".join(["x" * 99] * (limits.MAX_TEXT_CHARS // 100))},
    "a year": {"totalTime": "P365D"},
    "a sliver": {"recipeYield": "0.1 servings"},
}


@pytest.mark.parametrize("fields", AT_THE_LIMITS.values(), ids=AT_THE_LIMITS)
def test_whatever_an_import_accepts_can_be_renamed(fields, load, admin, client_for):
    assert load(node(**fields)) == (1, 0, 0, 0)
    site, recipe = client_for(admin), Recipe.objects.get()
    page, expected = reverse("recipes:edit", args=[recipe.pk]), draft_of(recipe)
    shown = site.get(page).context["form"]
    sent = {each.name: each.value() for each in shown if each.value() is not None}
    sent |= {"title": "Renamed", "description": sent["description"].replace("\n", "\r\n")}
    assert site.post(page, sent).status_code == 302
    expected.title = "Renamed"
    assert draft_of(Recipe.objects.get()) == expected


def test_more_text_than_the_editor_could_send_is_refused_by_the_import(run_on):
    [failure] = run_on("import_recipes", [node(), node(**long_steps(limits.MAX_RECIPE_BYTES + 1))])["failed"]
    assert "bytes of text; the limit is 1,000,000" in failure["reason"]
