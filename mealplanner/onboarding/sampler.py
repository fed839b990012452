"""The recipes that a newcomer is asked to rate."""

from mealplanner.accounts.models import User
from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.exclusions import avoided_by
from mealplanner.recipes.listing import RecipeList
from mealplanner.recipes.models import Recipe
from recommender.algorithms.live import items_to_rate
from recommender.live_algorithm import live_spec
from recommender.loaded import model_for

# Mostly main dishes, where tastes differ most. What one course lacks, the next makes up.
_COURSES = {"breakfast": 2, "lunch": 3, "dinner": 7}


def recipes_to_rate(user: User) -> list[Recipe]:
    """A dozen varied ones, with nothing that the person excludes or dislikes."""
    catalogue = current_catalogue()
    allowed = catalogue.visible_to(user.pk) & avoided_by(user).acceptable(catalogue)
    with model_for(live_spec(), catalogue.items) as loaded:
        popularity = loaded.model.popularity()[loaded.alignment.rows]
    chosen: list[int] = []
    wanted = 0
    for course, count in _COURSES.items():
        wanted += count
        among = allowed & catalogue.of_course(course)
        chosen[:0] = items_to_rate(catalogue.items, among, wanted - len(chosen), popularity, user.pk).tolist()
    return RecipeList(user.pk, catalogue.ids[chosen])[:]
