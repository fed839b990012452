from support.households import plan
from support.people import PRIVATE

from mealplanner.plans import entries
from mealplanner.shopping.changes import add_own_item
from mealplanner.shopping.reading import list_of

TABLE = """
signed-in  GET           /shopping/
signed-in  GET           /shopping/text/
owner      POST          /shopping/change/  {"action": "remove", "key": "{own_item}", "on": "true"}
signed-in  GET,POST      /shopping/pantry/
signed-in  GET,POST      /shopping/kitchen/
signed-in  GET,POST      /shopping/check/
signed-in  GET,POST      /make/
signed-in  GET           /api/v1/days/2031-03-12/makeable/
owner      GET,POST      /shopping/cooking/{cooked}/
owner      POST          /shopping/cooking/{cooked}/leftovers/{cooked}/drop/
signed-in  POST          /shopping/share/
signed-in  POST          /shopping/share/undo/
signed-in  GET           /api/v1/shopping-list/
signed-in  POST          /api/v1/shopping-list/items/  {"text": "candles"}
owner      PATCH,DELETE  /api/v1/shopping-list/items/{own_item}/  {"checked": True}
signed-in  GET,POST      /api/v1/kitchen/  {"text": "6 eggs"}
signed-in  PUT,DELETE    /api/v1/kitchen/rice/  {"grams": 500}
signed-in  GET           /api/v1/pantry/
signed-in  PUT,DELETE    /api/v1/pantry/rice/
owner      POST          /api/v1/entries/{cooked}/leftovers/
owner      POST          /api/v1/entries/{cooked}/share/
"""


def objects(people):
    cooked = plan(people.owner, f"1 {PRIVATE}", title=f"{PRIVATE} pie", owner=people.owner)
    entries.change(cooked, day=people.owner.today())
    return {"cooked": cooked.pk, "own_item": add_own_item(list_of(people.owner), PRIVATE).key}
