from support.kitchen import energy, set_diet
from support.people import PRIVATE

from mealplanner.diets.models import DietVersion

TABLE = """
signed-in  GET,POST  /diet/
signed-in  GET,POST  /diet/preset/
signed-in  POST      /diet/preview/
signed-in  POST      /diet/own-brand/?product=stock&allergen=celery&free=0
signed-in  POST      /diet/exclude/
signed-in  POST      /diet/dislikes/
owner      POST      /diet/versions/{diet}/restore/
signed-in  GET,PUT   /api/v1/diet/
signed-in  GET       /api/v1/diet/dislikes/
signed-in  POST      /taste/undo/
signed-in  GET,POST  /welcome/
signed-in  GET,POST  /welcome/avoid/
signed-in  GET,POST  /welcome/table/
signed-in  GET,POST  /welcome/cooking/
signed-in  GET,POST  /welcome/taste/
signed-in  POST      /welcome/finish/
"""


def objects(people):
    set_diet(people.owner, energy(max=2000), dislikes=[PRIVATE])
    return {"diet": DietVersion.objects.filter(user=people.owner).last().pk}
