from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from support.kitchen import make_recipe
from support.people import PRIVATE

from mealplanner.imports.models import BulkEdit, ImportRun
from mealplanner.recipes.models import Collection, Recipe
from mealplanner.recipes.store import update_recipes

TABLE = """
admin          GET,POST  /imports/
signed-in      GET,POST  /imports/mine/
signed-in      POST      /imports/mine/pasted/
signed-in      POST      /imports/mine/pasted/readings/
owner          GET       /imports/{own_import}/
owner          GET       /imports/{own_import}/never-offered/
owner          GET,POST  /imports/{own_import}/columns/
owner          POST      /imports/{own_import}/confirm/
owner          POST      /imports/{own_import}/undo/
owner          POST      /imports/{own_import}/redo/
owner          GET       /imports/{own_import}/report/
owner          POST      /imports/{own_import}/discard/
admins-object  GET       /imports/{site_import}/
admin          GET       /imports/collections/
admin          GET       /imports/collections/{collection}/
admin          POST      /imports/collections/{collection}/hide/
admin          POST      /imports/collections/{collection}/show/
admin          GET       /imports/collections/{collection}/export/
admin          POST      /imports/collections/{collection}/edit/
admin          POST      /imports/collections/edits/{bulk_edit}/undo/
admin          GET       /imports/collections/duplicates/
admin          POST      /imports/collections/duplicates/merge/
admin          POST      /imports/collections/duplicates/{collected}/undo/
admin          POST      /imports/collections/{collection}/recompute/
admin          GET       /imports/review/
admin          POST      /imports/review/preview/
admin          POST      /imports/review/remember/
admin          POST      /imports/review/take-back/
admin          GET,POST  /imports/review/answer/?name=basmatti
admin          GET,POST  /imports/review/recipes/
"""


def objects(people):
    collection, recipe = Collection.objects.create(name="Grains"), make_recipe()
    update_recipes(Recipe.objects.filter(pk=recipe.pk), collection=collection)
    make_recipe("A line for the review queue", [f"2 {PRIVATE} pods"], owner=people.owner)
    report = default_storage.save("imports/report.csv", ContentFile(PRIVATE.encode()))
    return {
        "own_import": ImportRun.objects.create(name=PRIVATE, owner=people.owner, report=report).pk,
        "site_import": ImportRun.objects.create(name="Grains", collection_name="Grains").pk,
        "collection": collection.pk,
        "collected": recipe.pk,
        "bulk_edit": BulkEdit.objects.create(collection=collection, action="course", value="lunch").pk,
    }
