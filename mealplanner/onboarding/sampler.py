"""The recipes that a newcomer is asked to rate."""

from collections.abc import Sequence

from mealplanner.accounts.models import User
from mealplanner.recipes.catalogue import Catalogue, current_catalogue
from mealplanner.recipes.exclusions import avoided_by
from mealplanner.recipes.listing import RecipeList, facet
from mealplanner.recipes.models import Recipe
from recommender.algorithms.data import Mask, Profile
from recommender.algorithms.discovery import items_to_rate
from recommender.history import History
from recommender.live_algorithm import live_spec
from recommender.loaded import model_for

# The course of each question. Mostly main dishes, where tastes differ most.
_TURNS = "dinner lunch dinner breakfast dinner dinner lunch dinner breakfast dinner lunch dinner".split()  # noqa: SIM905
DOZEN = len(_TURNS)


def course_turns(catalogue: Catalogue, asked: int) -> list[Mask]:
    """The recipes of each coming question's course, after `asked` questions."""
    courses = {course: catalogue.of_course(course) for course in set(_TURNS)}
    return [courses[_TURNS[(asked + turn) % DOZEN]] for turn in range(DOZEN)]


def acceptable_to(user: User, catalogue: Catalogue) -> Mask:
    """Nothing that the person excludes or dislikes."""
    return catalogue.visible_to(user.pk) & avoided_by(user).acceptable(catalogue)


def meals(catalogue: Catalogue) -> Mask:
    return catalogue.of_course("dinner") | catalogue.of_course("lunch") | catalogue.of_course("breakfast")


def recipes_to_rate(user: User, count: int = DOZEN, skipped: Sequence[int] = ()) -> list[Recipe]:
    """The next questions, given all that the person has rated and the recipe ids that they skipped."""
    catalogue = current_catalogue()
    history = History.load(user.pk, catalogue.items, catalogue.readable_by(user.pk))
    with model_for(live_spec(), catalogue.items, user.pk) as loaded:
        popularity = loaded.model.popularity()[loaded.alignment.rows]
    chosen = items_to_rate(
        catalogue.items,
        acceptable_to(user, catalogue) & meals(catalogue),
        count,
        popularity,
        user.pk,
        answers=Profile(history.positions, history.values, history.times),
        skipped=catalogue.positions(skipped).tolist(),
        turns=course_turns(catalogue, len(history.positions) + len(skipped)),
        kinds=facet(catalogue, "main_ingredient").codes,
    )
    return RecipeList(user.pk, catalogue.ids[chosen])[:]
