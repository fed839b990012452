"""Who eats with whom, and what a meal that they share must be free of."""

import json
from dataclasses import dataclass

from mealplanner.accounts.models import User
from mealplanner.households.models import Eater, Member
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.exclusions import Exclusions
from mealplanner.web.quick_select import quick_rows

# Every request for suggestions runs this, and building it through the ORM takes longer than answering it.
# A row counts at the meals that are in both of its lists.
_TABLE_COMPANIONS = """
    WITH housemate AS (
        SELECT theirs.user_id, theirs.meals, mine.meals AS my_meals
        FROM households_member mine
        JOIN households_member theirs ON theirs.household_id = mine.household_id AND theirs.id <> mine.id
        WHERE mine.user_id = %s AND mine.left_at IS NULL AND theirs.left_at IS NULL
    )
    SELECT 0, account.id, account.username, housemate.my_meals, housemate.meals, diet."exclude",
        diet.own_brands
    FROM housemate
    JOIN accounts_user account ON account.id = housemate.user_id
    JOIN diets_dietversion diet
        ON diet.id = (SELECT MAX(id) FROM diets_dietversion WHERE user_id = housemate.user_id)
    UNION ALL
    SELECT 1, eater.id, eater.name, housemate.my_meals, eater.meals, eater."exclude", '[]'
    FROM housemate JOIN households_eater eater ON eater.user_id = housemate.user_id
    WHERE eater.removed_at IS NULL
    UNION ALL
    SELECT 1, id, name, meals, meals, "exclude", '[]' FROM households_eater
    WHERE user_id = %s AND removed_at IS NULL
    ORDER BY 1, 2
"""
HOUSEHOLD_USER_IDS = """
    SELECT theirs.user_id
    FROM households_member mine JOIN households_member theirs ON theirs.household_id = mine.household_id
    WHERE mine.user_id = %s AND mine.left_at IS NULL AND theirs.left_at IS NULL
"""


@dataclass(frozen=True)
class Companion:
    """A housemate or an eater who excludes something, and the meals that they eat with a person."""

    name: str
    meals: tuple[str, ...]
    exclusions: Exclusions


def companions_of(user_id: int) -> list[Companion]:
    """Housemates first. One query."""
    companions = []
    for _, _, name, *lists in quick_rows(_TABLE_COMPANIONS, user_id, user_id):
        mine, theirs, exclude, own_brands = map(json.loads, lists)
        meals = tuple(meal for meal in MEALS if meal in mine and meal in theirs)
        if meals and exclude:
            companions.append(Companion(name, meals, Exclusions(exclude, own_brands)))
    return companions


def exclusions_by_meal(user: User) -> dict[str, Exclusions]:
    """For each meal, what the housemates and eaters who eat it with this person exclude. One query."""
    companions = companions_of(user.pk)
    return {
        meal: Exclusions.together(*(each.exclusions for each in companions if meal in each.meals))
        for meal in MEALS
    }


def exclusions_for(user: User, meal: str) -> Exclusions:
    """The others' alone: add the person's own with `Exclusions.together`."""
    return exclusions_by_meal(user)[meal]


def eaters_by_meal(user_id: int) -> dict[str, list[Eater]]:
    """For each meal, those without an account whom this person cooks for."""
    members = household_members(user_id)
    shared: list[str] = next((member.meals for member in members if member.user_id == user_id), [])
    eaters = Eater.objects.present().filter(user__in={user_id, *(member.user_id for member in members)})
    return {meal: [each for each in eaters if meal in each.eats_with(user_id, shared)] for meal in MEALS}


def household_members(user_id: int) -> list[Member]:
    """Everyone in this person's household, with them, longest-standing first. Empty without a household."""
    household = Member.objects.filter(user_id=user_id, left_at=None).values("household_id")
    return list(Member.objects.present().filter(household__in=household).select_related("user", "household"))


def kitchen_of(user_id: int) -> list[int]:
    """The ids of those who cook and shop together with this person, their own among them."""
    return [pk for (pk,) in quick_rows(f"{HOUSEHOLD_USER_IDS} ORDER BY theirs.id", user_id)] or [user_id]


def eats_alone(user_id: int) -> bool:
    return len(kitchen_of(user_id)) == 1 and not Eater.objects.present().filter(user=user_id).exists()
