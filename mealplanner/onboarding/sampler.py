"""The recipes that a newcomer is asked to rate."""

from collections import Counter
from itertools import accumulate

from mealplanner.accounts.models import User
from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.exclusions import avoided_by
from mealplanner.recipes.listing import RecipeList
from mealplanner.recipes.models import Recipe
from recommender.algorithms.live import items_to_rate
from recommender.live_algorithm import live_spec
from recommender.loaded import model_for

# Mostly main dishes, where tastes differ most. What one course lacks, the next makes up.
_COURSES = {"dinner": 7, "lunch": 3, "breakfast": 2}
_SHORTLIST = 20  # of the most informative, from which those with a new main ingredient are taken first


def recipes_to_rate(user: User) -> list[Recipe]:
    """A dozen varied ones, with nothing that the person excludes or dislikes."""
    catalogue = current_catalogue()
    allowed = catalogue.visible_to(user.pk) & avoided_by(user).acceptable(catalogue)
    with model_for(live_spec(), catalogue.items) as loaded:
        popularity = loaded.model.popularity()[loaded.alignment.rows]
    chosen: list[Recipe] = []
    for wanted, course in zip(accumulate(_COURSES.values()), _COURSES, strict=True):
        among = allowed & catalogue.of_course(course)
        informative = items_to_rate(catalogue.items, among, _SHORTLIST, popularity, user.pk)
        shortlist = RecipeList(user.pk, catalogue.ids[informative])[:]
        while shortlist and len(chosen) < wanted:
            asked = Counter(recipe.main_ingredient for recipe in chosen)
            chosen.append(min(shortlist, key=lambda recipe: asked[recipe.main_ingredient]))
            shortlist.remove(chosen[-1])
    return chosen
