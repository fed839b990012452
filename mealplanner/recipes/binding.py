"""Which recipe a title in a link stands for. Where several could be meant, none is chosen."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import QuerySet

from mealplanner.foods.reading.links import link_key
from mealplanner.recipes.models import Recipe, title_key


def candidates(dish: Recipe, keys: Collection[str], user_id: int) -> dict[str, list[Recipe]]:
    """For each key, the nearest recipes with that title that this person can see.

    Those kept with the dish come first, then the person's own, then anyone's.
    """
    titled = _titled(Recipe.objects.visible_to(user_id).select_related("collection", "owner"), keys)
    nearest = {}
    for key in keys:
        found = [recipe for recipe in titled[key] if recipe.pk != dish.pk]
        nearest[key] = (
            [recipe for recipe in found if _home(recipe) == _home(dish)]
            or [recipe for recipe in found if recipe.owner_id == user_id]
            or found
        )
    return nearest


def bind_typed(dish: Recipe, keys: Iterable[str], user_id: int) -> None:
    """Bind those of these links that have no recipe yet, and only one candidate. Nothing is saved."""
    if unbound := [key for key in keys if key not in dish.links]:
        found = candidates(dish, unbound, user_id)
        dish.links = dish.links | {key: only[0].pk for key, only in found.items() if len(only) == 1}


def _titled(among: QuerySet[Recipe], keys: Collection[str]) -> defaultdict[str, list[Recipe]]:
    titled = defaultdict(list)
    for recipe in among.filter(title_key__in=[title_key(key) for key in keys]).order_by("pk"):
        titled[link_key(recipe.title)].append(recipe)
    return titled


def _home(recipe: Recipe) -> tuple[int | None, int | None]:
    return (recipe.owner_id, None) if recipe.owner_id else (None, recipe.collection_id)
