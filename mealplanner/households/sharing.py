"""Who eats with whom, and what a meal that they share must be free of."""

import json

from mealplanner.accounts.models import User
from mealplanner.households.models import Member
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.exclusions import Exclusions
from recommender.sql import rows

# Every request for suggestions runs this, and building it through the ORM takes longer than answering it.
_TABLE_COMPANIONS = """
    SELECT mine.meals, theirs.meals, diet."exclude", diet.own_brands
    FROM households_member mine
    JOIN households_member theirs ON theirs.household_id = mine.household_id AND theirs.id <> mine.id
    JOIN diets_dietversion diet
        ON diet.id = (SELECT MAX(id) FROM diets_dietversion WHERE user_id = theirs.user_id)
    WHERE mine.user_id = %s AND mine.left_at IS NULL AND theirs.left_at IS NULL
"""


def exclusions_by_meal(user: User) -> dict[str, Exclusions]:
    """For each meal, what the housemates who eat it with this person exclude. One query."""
    excluded = dict.fromkeys(MEALS, Exclusions())
    for row in rows(_TABLE_COMPANIONS, user.pk):
        mine, theirs, exclude, own_brands = map(json.loads, row)
        for meal in set(mine).intersection(theirs):
            excluded[meal] = Exclusions.together(excluded[meal], Exclusions(exclude, own_brands))
    return excluded


def exclusions_for(user: User, meal: str) -> Exclusions:
    """The housemates' alone: add the person's own with `Exclusions.together`."""
    return exclusions_by_meal(user)[meal]


def household_members(user_id: int) -> list[Member]:
    """Everyone in this person's household, with them, longest-standing first. Empty without a household."""
    household = Member.objects.filter(user_id=user_id, left_at=None).values("household_id")
    return list(Member.objects.present().filter(household__in=household).select_related("user", "household"))


def kitchen_of(user_id: int) -> list[int]:
    """The ids of those who cook and shop together with this person, their own among them."""
    return [member.user_id for member in household_members(user_id)] or [user_id]
