from collections.abc import Sequence
from typing import Any

from django.apps import AppConfig

from mealplanner.foods.signals import foods_changed


class ImportsConfig(AppConfig):
    name = "mealplanner.imports"

    def ready(self) -> None:
        foods_changed.connect(_recompute_touched_recipes)


def _recompute_touched_recipes(names: Sequence[str], food_keys: Sequence[str], **_signal: Any) -> None:
    from mealplanner.jobs.queue import enqueue

    enqueue("recompute_recipes", {"names": list(names), "food_keys": list(food_keys)}, unique=True)
