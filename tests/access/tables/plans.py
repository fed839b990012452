from support.kitchen import make_recipe
from support.people import PRIVATE

from mealplanner.plans import entries

TABLE = """
signed-in  GET               /
signed-in  GET               /days/?date={day}
signed-in  GET               /days/{day}/
owner      POST              /days/{day}/change/  {"action": "remove", "entry": {entry}}
owner      POST              /days/{day}/change/  {"action": "add", "meal": "lunch", "recipe": {planned}}
signed-in  GET               /planner/tree/
signed-in  GET               /planner/search/?q=soup
signed-in  GET               /planner/foods/
signed-in  GET               /taste/
signed-in  POST              /taste/correct/  {"feature": "rice", "strength": 1}
owner      POST              /taste/dismissed/?recipe={planned}
admin      GET,POST          /recommender/
admin      POST              /recommender/retrain/
signed-in  GET               /freezer/
owner      POST              /freezer/{entry}/  {"freeze": "false"}
signed-in  POST              /notices/
signed-in  GET               /api/v1/freezer/
signed-in  GET,DELETE        /api/v1/notices/
signed-in  GET               /api/v1/days/{day}/
signed-in  GET               /api/v1/days/{day}/suggestions/
owner      POST              /api/v1/days/{day}/entries/  {"meal": "lunch", "recipe": {planned}}
owner      GET,PATCH,DELETE  /api/v1/entries/{entry}/
owner      POST              /api/v1/entries/{entry}/restore/
owner      POST              /api/v1/events/  {"kind": "view", "recipe": {planned}}
"""


def objects(people):
    recipe = make_recipe(f"{PRIVATE} soup", owner=people.owner)
    entry = entries.add_recipe(people.owner, people.owner.today(), "dinner", recipe, 1)
    return {"planned": recipe.pk, "entry": entry.pk}
