from typing import Any

from django.core.exceptions import ValidationError

from mealplanner.accounts.models import User
from mealplanner.costs import changes
from mealplanner.costs.models import PriceList
from mealplanner.plans import undoing


@undoing.step("market")
def restore_market(user: User, pk: int, before: list[Any], after: list[Any], relabelled: list[str]) -> None:
    stored = _still_in_use(user, pk)
    if [stored.currency, stored.level] != after:
        raise ValidationError("The currency or the price level has been changed since.")
    changes.write_market(stored, before, relabelled)


@undoing.step("own buying")
def restore_own(user: User, pk: int, key: str, before: dict[str, Any], after: dict[str, Any]) -> None:
    stored = _still_in_use(user, pk)
    if stored.foods.get(key, {}) != after:
        raise ValidationError("That food’s pack, time or price has been changed since.")
    changes.write_own(stored, key, before)


def _still_in_use(user: User, pk: int) -> PriceList:
    stored = changes.settle_currency(user)
    if stored.pk != pk:
        raise ValidationError("You have joined or left a household since.")
    return stored
