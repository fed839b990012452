from typing import Any

from django.apps import AppConfig

from mealplanner.households.signals import joined, left


class ShoppingConfig(AppConfig):
    name = "mealplanner.shopping"

    def ready(self) -> None:
        joined.connect(_carry_list)
        left.connect(_carry_list)


def _carry_list(member: Any, **_signal: Any) -> None:
    from mealplanner.shopping.moving import carry_in, carry_out

    (carry_out if member.left_at else carry_in)(member)
