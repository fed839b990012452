"""Changing a person's auto-plan settings."""

from typing import Any

from mealplanner.weeks.models import Habits


def change_habits(user_id: int, **values: Any) -> None:
    """Only the settings that are named change."""
    Habits.objects.update_or_create(user_id=user_id, defaults=values)
