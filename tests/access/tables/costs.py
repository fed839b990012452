from support.people import PRIVATE

from mealplanner.costs.changes import set_own
from mealplanner.foods.models import PackagedFood

TABLE = """
signed-in  GET,POST          /prices/
signed-in  GET,POST          /prices/rice/
owner      GET,POST          /prices/{priced_food}/
signed-in  GET,PATCH         /api/v1/prices/
signed-in  GET,PATCH,DELETE  /api/v1/prices/rice/
owner      GET,PATCH,DELETE  /api/v1/prices/{priced_food}/
"""


def objects(people):
    label = PackagedFood.objects.create(user=people.owner, name=f"{PRIVATE} bar", per="100g", nutrition={})
    set_own(people.owner, label.food, {"price": 2.0})
    return {"priced_food": label.key}
