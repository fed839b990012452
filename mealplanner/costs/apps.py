from typing import Any

from django.apps import AppConfig

from mealplanner.households.signals import joined, left


class CostsConfig(AppConfig):
    name = "mealplanner.costs"

    def ready(self) -> None:
        joined.connect(_carry_prices)
        left.connect(_carry_prices)


def _carry_prices(member: Any, **_signal: Any) -> None:
    from mealplanner.costs import moving

    (moving.carry_out if member.left_at else moving.carry_in)(member)
