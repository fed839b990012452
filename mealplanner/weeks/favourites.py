"""The recipes that a person reaches for: those they have marked, and those they had lately."""

from mealplanner.accounts.models import User
from mealplanner.plans.models import Entry
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.representation import SUMMARY_FIELDS

MOST_FAVOURITES_SHOWN = 200
RECENTS_SHOWN = 12

_RECENT_ENTRIES = 100


def set_favourite(user: User, recipe: Recipe, wanted: bool) -> None:
    pk = recipe.replaced_by_id or recipe.pk
    if wanted:
        user.favourites.get_or_create(recipe_id=pk)
    else:
        user.favourites.filter(recipe=pk).delete()


def favourite_recipes(user: User) -> list[Recipe]:
    marked = Recipe.objects.visible_to(user.pk).filter(favourites__user=user).only(*SUMMARY_FIELDS)
    return list(marked.order_by("-favourites__created_at")[:MOST_FAVOURITES_SHOWN])


def recent_recipes(user: User) -> list[Recipe]:
    """From today backwards."""
    had = Entry.objects.of(user.pk).filter(day__lte=user.today(), recipe__isnull=False)
    latest = had.exclude(status=Entry.Status.SKIPPED).order_by("-day", "-pk")[:_RECENT_ENTRIES]
    ids = list(
        dict.fromkeys(shown or pk for pk, shown in latest.values_list("recipe", "recipe__replaced_by"))
    )
    recipes = Recipe.objects.visible_to(user.pk).only(*SUMMARY_FIELDS).in_bulk(ids)
    return [recipes[pk] for pk in ids if pk in recipes][:RECENTS_SHOWN]
