from support.people import PRIVATE

from mealplanner.foods.models import OwnFood, RememberedName
from mealplanner.foods.packaged.personal import save_label

TABLE = """
signed-in  GET       /api/v1/foods/?search=rice
signed-in  GET       /api/v1/search/?search=flapjack
admin      GET       /foods/
admin      GET,POST  /foods/new/
admin      GET,POST  /foods/food/rice/
admin      POST      /foods/food/{own_food}/remove/
admin      POST      /foods/food/{own_food}/restore/
admin      GET       /foods/names/
admin      POST      /foods/names/remember/
admin      POST      /foods/names/{remembered_name}/forget/
admin      GET,POST  /foods/load/
signed-in  GET       /foods/mine/
signed-in  GET,POST  /foods/mine/new/?name=Bar
owner      GET,POST  /foods/mine/{personal_food}/
owner      POST      /foods/mine/{personal_food}/remove/
owner      POST      /foods/mine/{personal_food}/restore/
signed-in  GET       /api/v1/foods/?search=flapjack
"""


def objects(people):
    label = {"name": f"{PRIVATE} flapjack", "per": "100g", "energy_kcal": 400}
    return {
        "personal_food": save_label(people.owner, label).pk,
        "own_food": OwnFood.objects.create(key="fonio", name="fonio", aisle="other").key,
        "remembered_name": RememberedName.objects.create(name="basmatti", food_key="rice").pk,
    }
