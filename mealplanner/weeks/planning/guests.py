"""Housemates for whom auto-plan plans too: where they sit, what their diets leave, and what they like."""

import datetime as dt
import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from mealplanner.accounts.models import User
from mealplanner.diets.eligibility import disliked
from mealplanner.diets.fitting import MEAL_SHARES, PORTIONS, Floats, Mask, Opening
from mealplanner.diets.presets import USUAL_KCAL
from mealplanner.households.models import Member
from mealplanner.households.sharing import household_members
from mealplanner.panel.candidates import Candidates
from mealplanner.plans.days import Day, load_days
from mealplanner.plans.models import Entry
from mealplanner.recipes.catalogue import Catalogue
from mealplanner.weeks.models import Habits
from mealplanner.weeks.planning.wishes import Meal
from mealplanner.weeks.solver.household import Band, Guest
from recommender.serving import liking


@dataclass(frozen=True, eq=False)
class Housemate:
    member: Member
    guest: Guest
    days: list[Day]  # without the portions that are being replaced
    welcome: Mask  # of the catalogue
    liking: Floats


def housemates_at(
    user: User, meals: Collection[Meal], leaving: Sequence[Entry], habits: Habits, catalogue: Catalogue
) -> list[Housemate]:
    """Those whose portions are `leaving` these meals; and all who share them, if the person wants that."""
    if not meals or not (leaving or habits.for_housemates):
        return []
    members = household_members(user.pk)
    shared: list[str] = next((member.meals for member in members if member.user_id == user.pk), [])
    first, last = min(meals)[0], max(meals)[0]
    housemates = []
    for member in (member for member in members if member.user_id != user.pk):
        days = [day.without(leaving) for day in load_days(member.user, first, last)]
        seats = {(entry.day, entry.meal) for entry in leaving if entry.user_id == member.user_id}
        if habits.for_housemates:
            seats |= {
                (day.date, meal)
                for day in days
                for meal in set(shared).intersection(member.meals)
                if not day.meals[meal] and day.date >= member.user.today()
            }
        if seats := seats.intersection(meals):
            housemates.append(_housemate(member, days, seats, habits, catalogue))
    return housemates


def _housemate(
    member: Member, days: list[Day], seats: set[Meal], habits: Habits, catalogue: Catalogue
) -> Housemate:
    aims: dict[Meal, float] = {}
    bands: dict[dt.date | None, tuple[Band, ...]] = {}
    for day in days:
        if meals := [meal for meal in MEAL_SHARES if (day.date, meal) in seats]:
            aims |= {(day.date, meal): aim for meal, aim in _aims(day, meals).items()}
            bands[day.date] = tuple(dict.fromkeys(_bands(day, meals)))
    weekly = (status for status in days[0].statuses if status.rule.per == "week" and status.room is not None)
    bands[None] = tuple(Band(status.rule.measure, None, 0, status.room or 0) for status in weekly)

    candidates = Candidates.load(member.user_id, days[0].exclude, days[0].preferences, catalogue)
    welcome = candidates.welcome
    # A private recipe is shared only by someone who has asked for their own recipes alone.
    if habits.own_recipes_only:
        welcome = welcome | (catalogue.private_to == habits.user_id) & ~disliked(
            catalogue, days[0].preferences.dislikes
        )
    guest = Guest(member.user_id, aims, bands, (member.servings,) if member.servings else PORTIONS)
    return Housemate(member, guest, days, welcome, liking(candidates.history))


def _aims(day: Day, meals: Sequence[str]) -> dict[str, float]:
    """Each meal's share of the energy that their day has left."""
    daily = [each for each in day.statuses if (each.rule.measure, each.rule.per) == ("energy_kcal", "day")]
    bounds = [bound for each in daily for bound in (each.rule.min, each.rule.max) if bound is not None]
    target = sum(bounds) / len(bounds) if bounds else USUAL_KCAL
    empty = sum(share for meal, share in MEAL_SHARES.items() if meal in meals or not day.meals[meal])
    whole = min(max((target - daily[0].total) / empty, target / 2), target * 1.5) if daily else target
    return {meal: max(whole * MEAL_SHARES[meal], 1) for meal in meals}


def _bands(day: Day, meals: Sequence[str]) -> Iterator[Band]:
    """Maximums keep room for their other meals. Daily minimums count only if these meals are their last."""
    filled = {*meals, *(entry.meal for entry in day.entries)}
    for meal in meals:
        opening = Opening.of(meal, day.statuses, filled, {})
        room = {limit.status.rule: limit.spare for limit in opening.limits}
        for status in (each for each in opening.statuses if each.rule.per != "week"):
            rule = status.rule
            is_last_chance = rule.meal or filled >= set(MEAL_SHARES)
            yield Band(
                rule.measure, rule.meal, status.short if is_last_chance else 0, room.get(rule, math.inf)
            )
