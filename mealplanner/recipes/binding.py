"""Which recipe a title in a link stands for. Where several could be meant, none is chosen."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Q, QuerySet

from mealplanner.foods.links import link_key
from mealplanner.recipes.models import Link, Recipe, title_key
from mealplanner.recipes.store import save_recipes, writing

_AT_ONCE = 200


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


def bind_waiting(owner_id: int | None, collection_id: int | None, title: str | None = None) -> None:
    """Bind the missing links of a collection, or of a person's own recipes, to recipes kept with them.

    A stranger's recipe of the same title is another dish, so it is never taken unasked. Call it when recipes
    have arrived; with `title`, it looks only at links to that one.
    """
    home = Q(owner=owner_id) if owner_id else Q(owner=None, collection=collection_id)
    at_home = Recipe.objects.filter(home, archived=False)
    waiting = Link.objects.filter(part=None, **({} if title is None else {"title_key": title_key(title)}))
    dishes = Recipe.objects.filter(home, pk__in=waiting.values("dish"))
    pks = list(dishes.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(pks), _AT_ONCE):
        with writing():
            batch = list(Recipe.objects.filter(pk__in=pks[start : start + _AT_ONCE]))
            titled = _titled(at_home, {key for dish in batch for key in dish.link_keys})
            bound = []
            for dish in batch:
                found = {
                    key: others[0].pk
                    for key in dish.link_keys
                    if key not in dish.links
                    and len(others := [recipe for recipe in titled[key] if recipe.pk != dish.pk]) == 1
                }
                if found:
                    dish.links = dish.links | found
                    bound.append(dish)
            if bound:
                save_recipes(bound)


def _titled(among: QuerySet[Recipe], keys: Collection[str]) -> defaultdict[str, list[Recipe]]:
    titled = defaultdict(list)
    for recipe in among.filter(title_key__in=[title_key(key) for key in keys]).order_by("pk"):
        titled[link_key(recipe.title)].append(recipe)
    return titled


def _home(recipe: Recipe) -> tuple[int | None, int | None]:
    return (recipe.owner_id, None) if recipe.owner_id else (None, recipe.collection_id)
