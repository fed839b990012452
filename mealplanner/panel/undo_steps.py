import datetime as dt
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404

from mealplanner.accounts.models import User
from mealplanner.panel.views.actions import run_action
from mealplanner.plans import undoing


@undoing.step("page_action")
def run_opposite(user: User, date: str, fields: dict[str, Any]) -> None:
    try:
        run_action(user, dt.date.fromisoformat(date), fields)
    except Http404 as error:
        raise ValidationError(str(error)) from None
