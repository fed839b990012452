"""Households, meals and shopping lists for tests."""

import datetime as dt

import pytest

from mealplanner.diets.compliance import monday_of
from mealplanner.households import membership
from mealplanner.plans import entries
from mealplanner.recipes.models import Recipe
from mealplanner.shopping.dates import Span
from mealplanner.shopping.reading import Shopping
from support.clock import START
from support.kitchen import make_recipe
from support.people import make_user

# Ahead in every time zone, since nothing can be shared into the past.
MONDAY = monday_of(START.date()) + dt.timedelta(days=14)
WEEK = Span.week_from(MONDAY)
NEXT_WEEK = Span.week_from(MONDAY + dt.timedelta(days=7))


def day(offset):
    return MONDAY + dt.timedelta(days=offset)


def move_in(host, user, meals=("dinner",)):
    member = membership.member_of(host) or membership.start(host, "Home", meals)
    return membership.join(user, membership.invite(member)[1], meals)


@pytest.fixture
def housemate(owner):
    """Shares dinners with the owner."""
    return move_in(owner, make_user("housemate")).user


def plan(user, *lines, on=0, meal="dinner", servings=1, serves=1, title="Stew", **recipe):
    dish = make_recipe(title, lines, servings=serves, **recipe)
    return entries.add_recipe(user, day(on), meal, dish, servings)


def listed(user, span=WEEK):
    """What the list says, and whether each is ticked."""
    return {item.display: item.checked for item in Shopping.load(user, span).items}


def keeping(entry, days, freezes=False):
    """Says how long the entry's recipe keeps."""
    Recipe.objects.filter(pk=entry.recipe_id).update(keeps_days=days, freezes=freezes)
    entry.recipe.refresh_from_db()
    return entry


@pytest.fixture
def go_to(time_machine):
    """Lets it be noon on a day of `WEEK`, or after it."""

    def travel(offset):
        time_machine.move_to(dt.datetime.combine(day(offset), dt.time(12), dt.UTC), tick=False)

    return travel
