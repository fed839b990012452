"""The week at a glance: its work, its shopping, and what auto-plan could not do."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mealplanner.accounts.models import User
from mealplanner.costs.cost import Cost
from mealplanner.costs.shop import Shop
from mealplanner.plans.days import Day
from mealplanner.plans.pots import Pot
from mealplanner.weeks.origins import takes_little


@dataclass(frozen=True)
class Work:
    """A day's cooking."""

    cookings: int
    minutes: int
    is_known: bool  # every cooking states its time
    is_light: bool  # nothing takes more than a few minutes


def work_on(date: dt.date, cookings: Sequence[Pot]) -> Work:
    recipes = [pot.first.recipe for pot in cookings if pot.first.day == date]
    minutes = [recipe.minutes if recipe else None for recipe in recipes]
    return Work(len(minutes), sum(filter(None, minutes)), all(minutes), all(map(takes_little, minutes)))


def spending(user: User, cost: Cost, budget: float | None) -> dict[str, Any]:
    shop = Shop.of(user)
    if not budget:
        return {"shop": shop}
    over = round(cost.amount - budget, 2)
    return {"shop": shop, "budget": shop.money(budget), "over_budget": shop.money(over) if over > 0 else ""}


def unmet_wishes(week: Sequence[Day]) -> list[str]:
    """Of the last auto-plan while any of it stands, and of earlier ones while most of them does."""
    standing = {entry.pk for day in week for entry in day.entries}
    plans = week[0].user.plan_changes.filter(autoplan_of=week[0].date, undone_at=None).order_by("-pk")
    notes: list[str] = []
    for age, (added, own) in enumerate(plans.values_list("added", "notes")):
        if len(standing.intersection(added)) > (len(added) / 2 if age else 0):
            notes += own
    return list(dict.fromkeys(notes))
