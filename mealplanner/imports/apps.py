from collections.abc import Callable, Sequence
from typing import Any

from django.apps import AppConfig

from mealplanner.foods.signals import foods_changed
from mealplanner.recipes.signals import availability_changed, recipe_arrived, recipe_restored
from mealplanner.web.commands import command_finished


class ImportsConfig(AppConfig):
    name = "mealplanner.imports"

    def ready(self) -> None:
        foods_changed.connect(_recompute_touched_recipes)
        recipe_arrived.connect(_bind_waiting_links)
        availability_changed.connect(_show_the_right_copies)
        recipe_restored.connect(_take_out_of_its_merge)
        command_finished.connect(_say_if_readings_are_old)


def _recompute_touched_recipes(
    names: Sequence[str], food_keys: Sequence[str], owner_id: int | None = None, **_signal: Any
) -> None:
    from mealplanner.imports.recomputing import follow_changed_foods

    follow_changed_foods(names, food_keys, owner_id)


def _bind_waiting_links(recipe: Any, **_signal: Any) -> None:
    from mealplanner.imports.binding import bind_waiting_for

    bind_waiting_for(recipe)


def _show_the_right_copies(recipes: Any, **_signal: Any) -> None:
    from mealplanner.imports.merged import follow

    follow(recipes)


def _take_out_of_its_merge(recipe: Any, **_signal: Any) -> None:
    from mealplanner.imports.merged import bring_back

    bring_back(recipe.pk)


def _say_if_readings_are_old(sender: type, note: Callable[[str], None], **_signal: Any) -> None:
    from mealplanner.imports.upgrading import advice

    if not sender.__module__.endswith(".reread_recipes") and (said := advice()):
        note(said)
