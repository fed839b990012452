"""Reading stored recipes again after the food table has changed."""

import re
from collections.abc import Callable, Collection, Sequence

from mealplanner.foods.current import current_table
from mealplanner.jobs.queue import enqueue
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import recompute, save_recipes, writing
from mealplanner.recipes.words import fold

Progress = Callable[[int, int], None]

_SCAN_RECIPES = 2000
_WRITE_RECIPES = 25
_PLURAL_ENDING = re.compile(r"(?<=\w{3})(?:y|fe?)$")  # what "berries" and "loaves" lack


def touched_by(names: Collection[str], food_keys: Collection[str]) -> list[int]:
    """Recipes whose text holds one of these names, or with a line that was read as one of these foods."""
    wanted = {_PLURAL_ENDING.sub("", fold(name)) for name in names}
    touched, last = [], 0
    recipes = Recipe.objects.order_by("pk").values_list(
        "pk", "lines", "readings", "steps", "title", "description"
    )
    while batch := list(recipes.filter(pk__gt=last)[:_SCAN_RECIPES]):
        last = batch[-1][0]
        for pk, lines, readings, steps, *texts in batch:
            items = [item for reading in readings for item in (reading, *reading.get("further", ()))]
            words = fold("\n".join([*lines, *steps, *texts, *(item["name"] for item in items)]))
            if any(name in words for name in wanted) or any(item["food_key"] in food_keys for item in items):
                touched.append(pk)
    return touched


def follow_changed_foods(names: Sequence[str], food_keys: Sequence[str], owner_id: int | None) -> None:
    """A person's own recipes follow their own food at once: a new allergen must not wait behind a job."""
    if owner_id:
        corrected = Recipe.objects.filter(owner_id=owner_id).exclude(corrections={})
        rewrite(
            [
                pk
                for pk, corrections in corrected.values_list("pk", "corrections")
                if any(fix.get("food_key") in food_keys for fix in corrections.values())
            ]
        )
    # Someone who is or was an admin may have used it in recipes that belong to nobody.
    if not owner_id or _is_used_in_shared_recipes(food_keys):
        enqueue("recompute_recipes", {"names": list(names), "food_keys": list(food_keys)}, unique=True)


def _is_used_in_shared_recipes(food_keys: Sequence[str]) -> bool:
    shared = Recipe.objects.filter(owner=None)
    return any(shared.filter(corrections__icontains=f'"{key}"').exists() for key in food_keys)


def rewrite(
    pks: Sequence[int], change: Callable[[Recipe], None] | None = None, progress: Progress | None = None
) -> None:
    """Change and recompute a few recipes at a time, locked, so that nobody's edit in between is lost."""
    for start in range(0, len(pks), _WRITE_RECIPES):
        table = current_table()
        with writing():
            recipes = list(Recipe.objects.filter(pk__in=pks[start : start + _WRITE_RECIPES]))
            for recipe in recipes:
                if change:
                    change(recipe)
                recompute(recipe, table)
            save_recipes(recipes)
        if progress:
            progress(min(start + _WRITE_RECIPES, len(pks)), len(pks))
