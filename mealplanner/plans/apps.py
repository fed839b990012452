from typing import Any

from django.apps import AppConfig

from mealplanner.households.signals import left


class PlansConfig(AppConfig):
    name = "mealplanner.plans"

    def ready(self) -> None:
        left.connect(_on_leaving)


def _on_leaving(member: Any, **_signal: Any) -> None:
    from mealplanner.plans.parting import part_from_household

    part_from_household(member.user)
