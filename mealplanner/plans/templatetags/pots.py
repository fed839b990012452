"""Parts of the planner and the week that fetch what they show, and so need no context."""

import datetime as dt
from typing import Any

from django import template

from mealplanner.accounts.models import User
from mealplanner.plans import freezer
from mealplanner.plans.notices import notices_for

register = template.Library()

register.simple_tag(notices_for, name="housemate_notices")


@register.simple_tag
def to_thaw(user: User, day: dt.date) -> list[Any]:
    return freezer.to_thaw(user, day)


@register.simple_tag
def spare_in_freezer(user: User) -> list[freezer.Stored]:
    return [each for each in freezer.in_freezer(user) if each.spare]
