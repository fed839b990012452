"""Every column that could name a recipe is in the table that drives merging, or is known to name none."""

import re

from django.apps import apps
from django.db import models
from django.test.utils import isolate_apps

from mealplanner.imports.references import REFERENCES
from mealplanner.recipes.models import Recipe

# JSON, and columns with "item" or "recipe" in their name, that hold no id of this site's recipes.
NAME_NO_RECIPE = """
accounts.Submission said
costs.PriceList foods
diary.PackagedFood nutrition
diets.DietVersion answers dislikes exclude own_brands rules
experiments.Experiment arms assumptions pauses
experiments.StoredReport document
foods.LoadedFood nutrients portions
foods.OwnFood aliases allergens brand_allergens nutrients
foods.ProductRequest label
foods.RememberedName weights
households.Eater dislikes exclude meals
households.Member meals
imports.Change left
imports.ImportRun mapping uploads
imports.Merge copied_ratings
imports.Origin source
off_policy.SiteEstimate report
plans.Change added followed notes removed resized
plans.Entry as_cooked base_nutrition before_correction brand_allergens last_seen
recipes.Recipe brand_allergens categories computed_nutrition corrections features groceries lines
recipes.Recipe link_problems mentions model_labelled not_in_dish nutrition published_nutrition readings
recipes.Recipe review_notes steps tags varieties doubts confirmed_doubts
recommender.Impression probabilities sources teams
recommender.ModelVersion item_count
runs.DataSet source summary
runs.Run algorithms files headline options report sweep
shopping.ShoppingList pantry settled_pots
shopping.StockNote already_cooked
shopping.Tick already_cooked
studies.Questionnaire questions
studies.Reply answers
weeks.Habits cook_days day_minutes frequencies leftover_days max_minutes unplanned_meals
weeks.Offer conflicts
weeks.Repeat weekdays
"""


def columns_of(*tables):
    return {
        f"{table._meta.label}.{field.name}": field
        for table in tables
        for field in table._meta.concrete_fields
    }


def may_name_a_recipe(field):
    if field.is_relation:
        return field.related_model is Recipe
    is_named_so = re.search("recipe|item|dish", field.name) and not isinstance(field, models.BooleanField)
    return isinstance(field, models.JSONField) or bool(is_named_so)


def cleared():
    rows = map(str.split, NAME_NO_RECIPE.strip().splitlines())
    return {f"{table}.{name}" for table, *names in rows for name in names}


def unlisted(*tables):
    suspects = (name for name, field in columns_of(*tables).items() if may_name_a_recipe(field))
    return sorted(set(suspects) - REFERENCES.keys() - cleared())


def test_every_column_that_may_name_a_recipe_is_accounted_for():
    advice = "Add each to `imports.references.REFERENCES` or, if it holds no recipe's id, to NAME_NO_RECIPE."
    assert unlisted(*apps.get_models(include_auto_created=True)) == [], advice


def test_both_lists_name_only_real_columns_and_no_foreign_key_is_cleared():
    columns = columns_of(*apps.get_models())
    assert (REFERENCES.keys() | cleared()) - columns.keys() == set()
    assert [name for name in cleared() if name in REFERENCES or columns[name].is_relation] == []


@isolate_apps("mealplanner.weeks")
def test_a_new_reference_is_noticed():
    class Wish(models.Model):  # noqa: DJ008
        wanted = models.ForeignKey(Recipe, models.CASCADE, related_name="+")
        others = models.JSONField()
        recipe_number = models.IntegerField()
        day = models.DateField()

        class Meta:
            app_label = "weeks"

    assert unlisted(Wish) == ["weeks.Wish.others", "weeks.Wish.recipe_number", "weeks.Wish.wanted"]
