"""Changing a person's auto-plan settings."""

from typing import Any

from mealplanner.weeks.models import Habits


def change_habits(user_id: int, **values: Any) -> None:
    """Only the settings that are named change."""
    Habits.objects.update_or_create(user_id=user_id, defaults=values)


def locked_habits(user_id: int) -> Habits:
    """As they are now, and will stay until the transaction ends."""
    return Habits.objects.select_for_update().get_or_create(user_id=user_id)[0]
