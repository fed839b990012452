"""Giving housemates portions of a meal.

A portion is the housemate's own entry from the start. Whoever gave it can take it back only until the
housemate has changed it or its day has passed.
"""

import datetime as dt
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.diets.fitting import PORTIONS
from mealplanner.diets.store import current_version
from mealplanner.households.models import Member
from mealplanner.households.sharing import household_members, kitchen_of
from mealplanner.plans import entries, notices
from mealplanner.plans.cooking import add_leftover, added_by_request, portion_of
from mealplanner.plans.days import load_day
from mealplanner.plans.models import Entry, EntryQuerySet, portion_nutrition
from mealplanner.plans.pot_notes import objection_for
from mealplanner.plans.pots import pot_of
from mealplanner.plans.settling import settle

MAX_DAYS_SHARED_AT_ONCE = 31
_NO_MEAL_ALONE = ("side", "dessert", "drink", "basic")
# Beside a batch size, the servings to cook are auto-plan's word and not the owner's.
_UNTOUCHED = Q(edits=0, status=Entry.Status.PLANNED) & (Q(cooked_servings=None) | ~Q(batch_servings=None))

# For a housemate who has a meal of their own there
IfPlanned = Literal["ask", "replace", "add"]


class Occupied(NamedTuple):
    """A housemate who could have a portion of this entry in place of a meal of their own."""

    member: Member
    entry: Entry

    @property
    def reason(self) -> str:
        return f"{self.member.name} already has {self.entry.meal} planned on {self.entry.day:%A}."


@dataclass
class Shared:
    given: list[Entry] = field(default_factory=list)
    replaced: list[int] = field(default_factory=list)  # what made room for them
    refusals: list[str] = field(default_factory=list)
    occupied: list[Occupied] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(portion.user.username for portion in self.given))


def housemates_of(user_id: int) -> list[Member]:
    return [member for member in household_members(user_id) if member.user_id != user_id]


def obstacle(entry: Entry, member: Member) -> str:
    """Why this housemate cannot be given a portion; empty if they can."""
    if entry.is_calories_only:
        return f"{entry.title} is only calories, so there is nothing to share."
    if entry.off_plan or not entry.counts:
        return f"{entry.title} is not a planned meal."
    if not entry.food_key and entry.readable_recipe is None and not _eats_from(member, entry).exists():
        return f"Only the owner of the recipe for {entry.title} can share it."
    if entry.meal not in member.meals:
        return f"{member.name} does not eat {entry.meal} with the household."
    if entry.day < member.user.today():
        return f"That day has passed, so only {member.name} can add to it."
    return objection_for(member.user, current_version(member.user).exclusions, entry)


@transaction.atomic
def share(entry: Entry, member_ids: Collection[int] | None = None, if_planned: IfPlanned = "ask") -> Shared:
    """With these housemates, or all. This is also how the owner of a private recipe shares it."""
    housemates = _locked_housemates(entry.user_id)
    if member_ids is not None and set(member_ids) - {member.pk for member in housemates}:
        raise ValidationError("Choose among the other people in your household.")
    entry.refresh_from_db()
    shared = Shared()
    for member in housemates:
        if member_ids is None or member.pk in member_ids:
            _give(entry, member, shared, if_planned)
    return shared


@transaction.atomic
def plan_leftovers(
    entry: Entry, day: dt.date, meal: str, servings: float = 1, *, request_key: str = "", for_all: bool = True
) -> tuple[Entry, Shared]:
    """The person's own leftover, and one for each housemate who eats this dish with them."""
    entries.lock_plans(entry.user_id)
    shared = Shared()
    if earlier := added_by_request(entry.user_id, request_key):
        return earlier, Shared(followers(earlier))
    leftover = add_leftover(entry, day, meal, servings, request_key=request_key)
    for member in company_of(entry) if for_all else ():
        _give(leftover, member, shared)
    return leftover, shared


def company_of(entry: Entry) -> list[Member]:
    """The housemates who have a portion of this entry's pot, at any meal."""
    eating = {portion.user_id for portion in pot_of(entry).portions}
    return [member for member in housemates_of(entry.user_id) if member.user_id in eating]


def in_the_way(entry: Entry, member: Member) -> list[Entry]:
    """The dishes of a meal that the housemate has there already. Sides and single foods go beside any."""
    if entry.food_key or (entry.recipe and entry.recipe.course in _NO_MEAL_ALONE and entry.meal != "snack"):
        return []
    at_meal = Entry.objects.filter(day=entry.day, meal=entry.meal, removed_at=None)
    together = {own.pot_id for own in at_meal.filter(user=entry.user_id)}
    stranded = [portion.pk for portion in _stranded(entry.user_id, member)]
    theirs = (
        at_meal.filter(user=member.user_id, food_key="").exclude(pk__in=stranded).select_related("recipe")
    )
    # What they gave the sharer is still their meal; what the sharer gave them is part of this one.
    dishes = [
        e for e in theirs if e.counts and not (e.shared_by_id == entry.user_id and e.pot_id in together)
    ]
    is_a_meal = any(not each.recipe or each.recipe.course not in _NO_MEAL_ALONE for each in dishes)
    return dishes if is_a_meal or entry.meal == "snack" else []


def has_eaten(dishes: Collection[Entry]) -> bool:
    return any(dish.status == Entry.Status.EATEN for dish in dishes)


@transaction.atomic
def share_days(user: User, first: dt.date, last: dt.date) -> Shared:
    """Fill the meals that housemates eat with the household and have left empty."""
    if (last - first).days >= MAX_DAYS_SHARED_AT_ONCE:
        raise ValidationError(f"Share at most {MAX_DAYS_SHARED_AT_ONCE} days at once.")
    housemates = _locked_housemates(user.pk)
    meals = Member.objects.present().get(user=user).meals
    planned = Entry.objects.of(user.pk).filter(status=Entry.Status.PLANNED, off_plan=False, meal__in=meals)
    offered = list(
        planned.filter(day__range=(first, last)).select_related("recipe").order_by("day", "meal", "pk")
    )
    shared = Shared()
    for member in housemates:
        declined = _declined(member, {entry.pot_id for entry in offered})
        coming = (
            entry for entry in offered if entry.meal in member.meals and entry.day >= member.user.today()
        )
        for _, meal in groupby(coming, lambda entry: (entry.day, entry.meal)):
            dishes = [entry for entry in meal if (entry.pot_id, *entry.place.values()) not in declined]
            _share_meal(dishes, member, shared)
    shared.refusals = list(dict.fromkeys(shared.refusals))
    return shared


def _declined(member: Member, pot_ids: Collection[int]) -> set[tuple[int, str, str]]:
    """The meals of these pots whose portion the housemate has removed or moved away."""
    edited = Entry.objects.filter(user=member.user, cooked_with__in=pot_ids, edits__gt=0)
    return {
        (portion.pot_id, place["day"], place["meal"])
        for portion in edited
        for place in (portion.place, portion.last_seen or portion.place)
    }


def _share_meal(dishes: list[Entry], member: Member, shared: Shared) -> None:
    """Whoever has a meal of their own there gets no side dish either."""
    wanted = [entry for entry in dishes if not _has_portion(member, entry)]
    if clash := next((entry for entry in wanted if in_the_way(entry, member)), None):
        if not obstacle(clash, member) and not has_eaten(in_the_way(clash, member)):
            shared.occupied.append(Occupied(member, clash))
        return
    if not wanted or _has_other_plans(member, dishes):
        return
    for entry in wanted:
        if entry.recipe and entry.recipe.is_private and not _eats_from(member, entry).exists():
            shared.refusals.append(f"{entry.title} is a private recipe: share it from its own menu.")
        else:
            _give(entry, member, shared)


def _has_other_plans(member: Member, dishes: list[Entry]) -> bool:
    first, pots = dishes[0], {entry.pot_id for entry in dishes}
    stranded = [portion.pk for portion in _stranded(first.user_id, member)]
    theirs = Entry.objects.of(member.user_id).filter(day=first.day, meal=first.meal).exclude(pk__in=stranded)
    return any(entry.pot_id not in pots or not entry.counts for entry in theirs)


def followers(entry: Entry) -> list[Entry]:
    """Housemates' untouched portions at the same sitting, which go where this entry goes."""
    beside = Entry.objects.filter(cooked_with=entry.pot_id, day=entry.day, meal=entry.meal, removed_at=None)
    given = beside.filter(_UNTOUCHED, shared_by=entry.user_id).select_related("user").order_by("pk")
    coming = [portion for portion in given if portion.day >= portion.user.today()]
    kitchen = kitchen_of(entry.user_id) if coming else ()
    return [portion for portion in coming if portion.user_id in kitchen]


def can_follow(portion: Entry, day: dt.date, meal: str) -> bool:
    """Only to a meal that its owner eats with the household, has no dish of their own for, and has ahead."""
    member = Member.objects.present().filter(user=portion.user_id).first()
    if member is None or meal not in member.meals or day < portion.user.today():
        return False
    there = Entry.objects.of(portion.user_id).filter(day=day, meal=meal, food_key="")
    return not any(each.counts and each.shared_by_id != portion.shared_by_id for each in there)


def give_as(giver: User, housemate_id: int, unsaved: Entry) -> Entry:
    """Makes an unsaved entry of the giver's into this housemate's portion, or says why they can have none."""
    member = next((each for each in housemates_of(giver.pk) if each.user_id == housemate_id), None)
    if member is None:
        raise ValidationError(f"A portion of {unsaved.title} is for someone who has left your household.")
    if reason := obstacle(unsaved, member):
        raise ValidationError(reason)
    return _hand_over(unsaved, giver.pk, member)


def _hand_over(portion: Entry, giver_id: int, member: Member) -> Entry:
    portion.user, portion.shared_by_id = member.user, giver_id
    portion.last_seen = notices.first_seen(portion)
    is_givers = portion.recipe is not None and portion.recipe.owner_id == giver_id
    portion.recipe_shared = is_givers or (
        portion.recipe_shared and _eats_from(member, portion).filter(recipe_shared=True).exists()
    )
    portion.cooked_servings = None  # the cook's word, not theirs
    return portion


def can_take_back(giver: User, portion: Entry) -> bool:
    return _untouched(giver.pk, portion.user).filter(pk=portion.pk, removed_at=None).exists()


@transaction.atomic
def revise(giver: User, *, take_back: Collection[int] = (), give_again: Collection[int] = ()) -> int:
    """Withdraw portions, or bring withdrawn ones back. Gives how many could still be changed."""
    changed = 0
    for member in _locked_housemates(giver.pk):
        untouched = _untouched(giver.pk, member.user)
        for portion in untouched.filter(pk__in=take_back, removed_at=None):
            _set_removed(portion, True)
            changed += 1
        for portion in untouched.filter(pk__in=give_again).exclude(removed_at=None):
            if _is_safe(portion, member) and not _has_portion(member, portion):
                _set_removed(portion, False)
                changed += 1
    return changed


def _locked_housemates(user_id: int) -> list[Member]:
    entries.lock_plans(user_id)
    housemates = housemates_of(user_id)
    if not housemates:
        raise ValidationError("There is nobody to share with. Invite someone to your household first.")
    return housemates


def _give(entry: Entry, member: Member, shared: Shared, if_planned: IfPlanned = "ask") -> None:
    if _has_portion(member, entry):
        return
    if reason := obstacle(entry, member):
        shared.refusals.append(reason)
        return
    theirs = [] if if_planned == "add" else in_the_way(entry, member)
    if has_eaten(theirs):
        shared.refusals.append(f"{member.name} has already eaten {entry.meal} on {entry.day:%A}.")
        return
    if theirs and if_planned == "ask":
        shared.occupied.append(Occupied(member, entry))
        return
    _make_room(theirs, entry.user_id)
    outdated = [
        portion
        for portion in _stranded(entry.user_id, member)
        if portion.pot_id == entry.pot_id or (portion.day, portion.meal) == (entry.day, entry.meal)
    ]
    for portion in outdated:
        _set_removed(portion, True)
    shared.replaced += [gone.pk for gone in (*theirs, *outdated)]
    portion = portion_of(
        entry, member.user, entry.day, entry.meal, member.servings or _fitting(entry, member)
    )
    shared.given.append(entries.add(_hand_over(portion, entry.user_id, member)))


def _set_removed(theirs: Entry, is_removed: bool) -> None:
    settle(theirs)
    entries.rewrite(theirs, removed_at=timezone.now() if is_removed else None)


def _make_room(theirs: list[Entry], giver_id: int) -> None:
    from mealplanner.plans.along import pass_amount_on  # it builds on this module

    for entry in theirs:
        _set_removed(entry, True)
        pass_amount_on(entry)
        notices.mark_replaced(entry, giver_id)


def _eats_from(member: Member, entry: Entry) -> EntryQuerySet:
    pot = Q(pk=entry.pot_id) | Q(cooked_with=entry.pot_id) if entry.pot_id else Q(pk__in=[])
    return Entry.objects.of(member.user_id).filter(pot)


def _has_portion(member: Member, entry: Entry) -> bool:
    return _eats_from(member, entry).filter(day=entry.day, meal=entry.meal).exists()


def _is_safe(portion: Entry, member: Member) -> bool:
    return current_version(member.user).exclusions.allows(portion.findings)


def _untouched(giver_id: int, housemate: User) -> EntryQuerySet:
    return Entry.objects.filter(_UNTOUCHED, user=housemate, shared_by=giver_id, day__gte=housemate.today())


def _stranded(giver_id: int, member: Member) -> list[Entry]:
    """Untouched portions of meals that the giver has since moved or removed."""
    own = Entry.objects.of(giver_id).filter(day__gte=member.user.today()).only("day", "meal", "cooked_with")
    standing = {(entry.pot_id, entry.day, entry.meal) for entry in own}
    given = _untouched(giver_id, member.user).filter(removed_at=None)
    return [portion for portion in given if (portion.pot_id, portion.day, portion.meal) not in standing]


def _fitting(entry: Entry, member: Member) -> float:
    """The portion that suits the housemate's own day, as their suggestions would size it."""
    opening = load_day(member.user, entry.day).opening(entry.meal)
    serving = portion_nutrition(entry.base_nutrition, 1, entry.grams)
    amounts = np.array(serving.column)[:, None]
    if opening.fits(amounts)[0]:
        return float(opening.best_portions(amounts)[0])
    # An unknown amount fits no maximum, which is no reason to go hungry.
    return 1.0 if opening.fits(np.nan_to_num(amounts))[0] else PORTIONS[0]
