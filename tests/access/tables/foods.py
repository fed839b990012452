from mealplanner.foods.models import OwnFood, RememberedName

TABLE = """
signed-in  GET       /api/v1/foods/?search=rice
admin      GET       /foods/
admin      GET,POST  /foods/new/
admin      GET,POST  /foods/food/rice/
admin      POST      /foods/food/{own_food}/remove/
admin      POST      /foods/food/{own_food}/restore/
admin      GET       /foods/names/
admin      POST      /foods/names/remember/
admin      POST      /foods/names/{remembered_name}/forget/
admin      GET,POST  /foods/load/
"""


def objects(people):
    return {
        "own_food": OwnFood.objects.create(key="fonio", name="fonio", aisle="other").key,
        "remembered_name": RememberedName.objects.create(name="basmatti", food_key="rice").pk,
    }
