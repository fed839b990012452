"""How much work and shopping a week is."""

import datetime as dt
from dataclasses import dataclass

from mealplanner.accounts.models import User
from mealplanner.costs.cost import Cost
from mealplanner.plans.models import Entry
from mealplanner.plans.pots import Pot
from mealplanner.shopping.dates import Span
from mealplanner.shopping.reading import Shopping
from mealplanner.shopping.used_up import uses_up


@dataclass(frozen=True)
class Totals:
    cookings: list[Pot]  # of recipes that this person eats from, in order
    recipes: int  # that they eat, from the freezer too
    minutes: int  # the stated time of each cooking
    unknown_minutes: int  # cookings that state none
    things: int  # on the household's list, from the plan
    cost: Cost
    uses_up: str = ""  # of the kitchen's stock, in words


def week_totals(user: User, monday: dt.date) -> Totals:
    span = Span.week_from(monday)
    shopping = Shopping.load(user, span)
    own = (pot for pot in shopping.pots.values() if any(each.user_id == user.pk for each in pot.portions))
    cookings = sorted(
        (pot for pot in own if pot.first.recipe_id), key=lambda pot: (*min(pot.sittings), pot.id)
    )
    minutes = [pot.first.recipe.minutes if pot.first.recipe else None for pot in cookings]
    eaten = Entry.objects.of(user.pk).filter(day__range=(span.first, span.last), off_plan=False)
    recipes = eaten.exclude(status=Entry.Status.SKIPPED).exclude(recipe=None).values("recipe").distinct()
    planned = [item for item in shopping.items if not item.is_own]
    return Totals(
        cookings,
        recipes.count(),
        sum(filter(None, minutes)),
        sum(not each for each in minutes),
        len(planned),
        Cost.total(item.cost for item in planned),
        uses_up(shopping),
    )
