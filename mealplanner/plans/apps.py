from typing import Any

from django.apps import AppConfig

from mealplanner.foods.signals import foods_changed
from mealplanner.households.signals import eaters_changing, joined, left
from mealplanner.recipes.signals import recipes_changed


class PlansConfig(AppConfig):
    name = "mealplanner.plans"

    def ready(self) -> None:
        left.connect(_on_leaving)
        joined.connect(_on_joining)
        eaters_changing.connect(_on_eaters_changing)
        recipes_changed.connect(_on_recipes_changed)
        foods_changed.connect(_on_foods_changed)


def _on_recipes_changed(recipe_ids: list[int], **_signal: Any) -> None:
    from mealplanner.plans.following import follow_recipes

    follow_recipes(recipe_ids)


def _on_foods_changed(food_keys: list[str], **_signal: Any) -> None:
    from mealplanner.plans.following import follow_foods

    follow_foods(food_keys)


def _on_joining(member: Any, **_signal: Any) -> None:
    from mealplanner.plans.leaving import rejoin_household

    rejoin_household(member.user)


def _on_leaving(member: Any, **_signal: Any) -> None:
    from mealplanner.plans.leaving import part_from_household

    part_from_household(member.user)


def _on_eaters_changing(user_id: int, **_signal: Any) -> None:
    from mealplanner.plans.settling import settle_kitchen

    settle_kitchen(user_id)
