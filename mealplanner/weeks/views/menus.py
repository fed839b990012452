"""Saved menus, each with the dishes that picture it."""

from mealplanner.accounts.models import User
from mealplanner.recipes.models import Recipe
from mealplanner.weeks.models import Menu

_PICTURES = 4
_MOST_TELLING_FIRST = ("dinner", "lunch", "breakfast", "snack")


def saved_menus(user: User) -> list[tuple[Menu, list[Recipe]]]:
    wanted = {menu: _recipe_ids(menu) for menu in user.menus.filter(deleted_at=None).order_by("name")}
    readable = Recipe.objects.readable_by(user.pk).only("photo", "drawing", "replaced_by")
    recipes = readable.in_bulk({pk for ids in wanted.values() for pk in ids})
    return [(menu, [recipes[pk] for pk in ids if pk in recipes]) for menu, ids in wanted.items()]


def _recipe_ids(menu: Menu) -> list[int]:
    ids = (
        item.get("recipe_id") for meal in _MOST_TELLING_FIRST for item in menu.items if item["meal"] == meal
    )
    return list(dict.fromkeys(filter(None, ids)))[:_PICTURES]
