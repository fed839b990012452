import json

from support.kitchen import make_recipe
from support.recipe_files import LINES, node

from mealplanner.imports.exporting import export_json
from mealplanner.recipes.editing import edit_recipe
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.personal_data import own_recipes


def stated(recipe):
    return recipe.stated_keeps_days, recipe.stated_freezes, recipe.model_labelled


def test_it_outlives_a_new_version_of_the_file(load):
    load(node(identifier="1"))
    edit_recipe(Recipe.objects.get(), keeps_days=0, freezes=False)
    assert load(node(identifier="1")) == (0, 0, 1, 0)
    assert load(node(identifier="1", recipeIngredient=[*LINES, "1 apple"])) == (0, 1, 0, 0)
    assert stated(Recipe.objects.get()) == (0, False, [])


def test_it_travels_in_an_export_and_in_a_persons_download(load, owner):
    make_recipe(keeps_days=0, freezes=True, model_labelled=["freezes"], owner=owner)
    exported = json.loads("".join(export_json(Recipe.objects.all())))
    for content in (exported, own_recipes(owner)):
        assert load([content[0] | {"name": f"Copy {Recipe.objects.count()}"}])[3] == 0
        assert stated(Recipe.objects.filter(owner=None).latest("pk")) == (0, True, ["freezes"])


def test_a_value_of_the_wrong_kind_is_refused(load):
    assert load([node(), node(mealplanner={"keeps_days": "a week"})]) == (1, 0, 0, 1)
