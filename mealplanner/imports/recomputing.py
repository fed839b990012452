"""Reading stored recipes again after the food table has changed."""

from collections.abc import Callable, Collection, Sequence

from django.db import transaction

from mealplanner.foods.current import current_table
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import recompute, save_recipes

Progress = Callable[[int, int], None]

_SCAN_RECIPES = 2000
_WRITE_RECIPES = 25


def touched_by(names: Collection[str], food_keys: Collection[str]) -> list[int]:
    """Recipes with a line that holds one of these names, or that was read as one of these foods."""
    wanted = {name.lower() for name in names}
    touched, last = [], 0
    recipes = Recipe.objects.order_by("pk").values_list("pk", "lines", "readings")
    while batch := list(recipes.filter(pk__gt=last)[:_SCAN_RECIPES]):
        last = batch[-1][0]
        for pk, lines, readings in batch:
            words = "\n".join([*lines, *(reading["name"] for reading in readings)]).lower()
            if any(name in words for name in wanted) or any(r["food_key"] in food_keys for r in readings):
                touched.append(pk)
    return touched


def rewrite(
    pks: Sequence[int], change: Callable[[Recipe], None] | None = None, progress: Progress | None = None
) -> None:
    """Change and recompute a few recipes at a time, locked, so that nobody's edit in between is lost."""
    for start in range(0, len(pks), _WRITE_RECIPES):
        table = current_table()
        with transaction.atomic():
            recipes = list(
                Recipe.objects.select_for_update().filter(pk__in=pks[start : start + _WRITE_RECIPES])
            )
            for recipe in recipes:
                if change:
                    change(recipe)
                recompute(recipe, table)
            save_recipes(recipes)
        if progress:
            progress(min(start + _WRITE_RECIPES, len(pks)), len(pks))
