"""What an admin does to collections, and what a dieter can then find."""

import json
from unittest.mock import Mock

from mealplanner.imports import undoing
from mealplanner.imports.importing import import_recipes
from mealplanner.imports.models import ImportRun
from mealplanner.imports.report import Report
from mealplanner.recipes.formats import read_source
from mealplanner.recipes.models import Recipe
from mealplanner.tabular import Source

SOUP = ["200 g carrots", "100 g red lentils", "1 onion", "1 tbsp olive oil"]


def dish(title="Soup", lines=SOUP, **more):
    return {"@type": "Recipe", "name": title, "recipeYield": 2, "recipeIngredient": list(lines), **more}


def bring(collection, *dishes):
    """Imports them as the command does. The run has no pk if it changed nothing."""
    run, report = ImportRun(collection_name=collection, stage=ImportRun.Stage.IMPORTED), Report()
    import_recipes(run, read_source(Source.of_bytes("a.json", json.dumps(dishes).encode())), report, Mock())
    run.summary = report.summary()
    if run.pk:
        run.save()
    return run


def undo(run):
    undoing.set_undone(run, True, Mock())


def redo(run):
    undoing.set_undone(run, False, Mock())


def copy_in(collection, title="Soup"):
    return Recipe.objects.get(collection__name=collection, title=title)


def listed(title="Soup"):
    """The names of the collections in which it can be found."""
    return sorted(Recipe.objects.filter(listed=True, title=title).values_list("collection__name", flat=True))
