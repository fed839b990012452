from django.core.files.base import ContentFile
from support.kitchen import make_recipe
from support.people import PRIVATE
from support.recipe_files import PHOTO

from mealplanner.recipes.models import Recipe
from mealplanner.recipes.own_photos import set_photo
from mealplanner.recipes.store import update_recipes
from recommender import feedback

TABLE = """
signed-in  GET                   /recipes/
signed-in  GET                   /recipes/?q=stew
signed-in  GET,POST              /recipes/new/
signed-in  POST                  /recipes/readings/
signed-in  GET                   /recipes/foods/?q=rice
signed-in  GET                   /recipes/parts/
signed-in  GET                   /recipes/parts/?part_search=stew
owner      POST                  /recipes/{recipe}/readings/
owner      POST                  /recipes/{recipe}/correct/
owner      POST                  /recipes/{recipe}/settle/
owner      POST                  /recipes/{recipe}/copy/
owner      POST                  /recipes/{shared_recipe}/readings/
owner      POST                  /recipes/{shared_recipe}/correct/
signed-in  POST                  /recipes/{shared_recipe}/copy/
owner      GET                   /recipes/{recipe}/
owner      GET                   /recipes/{recipe}/scaled/
owner      GET                   /recipes/{recipe}/print/
owner      GET                   /recipes/{recipe}/similar/
owner      GET                   /recipes/{recipe}/photo/
owner      GET                   /recipes/own-photos/{own_photo}/
owner      POST                  /recipes/{recipe}/photo/add/
owner      POST                  /recipes/{recipe}/photo/remove/
signed-in  POST                  /recipes/{shared_recipe}/photo/add/
signed-in  POST                  /recipes/{shared_recipe}/photo/remove/
owner      POST                  /recipes/{photographed_recipe}/photo/undo/{photo_change}/
owner      POST                  /recipes/{recipe}/rate/  {"value": 4}
owner      GET,POST              /recipes/{recipe}/edit/
owner      POST                  /recipes/{recipe}/delete/
owner      POST                  /recipes/{recipe}/restore/
signed-in  GET                   /recipes/{shared_recipe}/
signed-in  GET                   /recipes/{shared_recipe}/similar/
owner      GET,POST              /recipes/{shared_recipe}/edit/
owner      POST                  /recipes/{shared_recipe}/delete/
signed-in  GET,POST              /api/v1/recipes/
signed-in  GET                   /api/v1/recipes/?search=stew
owner      GET,PUT,PATCH,DELETE  /api/v1/recipes/{recipe}/
owner      PUT,PATCH,DELETE      /api/v1/recipes/{shared_recipe}/
owner      GET,DELETE            /api/v1/recipes/{recipe}/rating/
owner      PUT                   /api/v1/recipes/{recipe}/rating/  {"value": 4}
"""


def objects(people):
    private, shared = (make_recipe(f"{word} stew", owner=people.owner) for word in (PRIVATE, "Shared"))
    photo = PHOTO + PRIVATE.encode()
    private.photo.save("stew.jpg", ContentFile(photo))
    update_recipes(Recipe.objects.filter(pk=shared.pk), is_private=False)
    feedback.rate(people.owner.pk, private.pk, 5)
    photographed = make_recipe("Photographed stew")
    change = set_photo(people.owner, photographed, photo)
    return {
        "recipe": private.pk,
        "shared_recipe": shared.pk,
        "photographed_recipe": photographed.pk,
        "photo_change": change.pk,
        "own_photo": people.owner.own_photos.get().pk,
    }
