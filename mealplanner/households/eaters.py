"""Adding, changing and removing those who eat without an account. Anyone in their household may.

Refusals are `ValidationError`s, by field where there is one.
"""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.diets.dislikes import checked_dislikes
from mealplanner.diets.merging import merged, without
from mealplanner.diets.rules import DietError
from mealplanner.households import membership, signals
from mealplanner.households.locks import lock_kitchens
from mealplanner.households.models import Eater, EaterQuerySet
from mealplanner.households.moving import absorb
from mealplanner.households.sharing import kitchen_of
from mealplanner.measures import ALLERGENS
from mealplanner.recipes.courses import MEALS

MAX_EATERS = 12
MIN_PORTION, MAX_PORTION = 0.1, 10
UNDO_TIME = dt.timedelta(days=30)
LISTS = ("meals", "exclude", "dislikes")
FIELDS = ("name", "portion", *LISTS)

Fields = Mapping[str, Any]


@dataclass(frozen=True)
class Changed:
    eater: Eater
    gained: list[str]  # exclusions
    dropped: list[str]
    kept_from_elsewhere: list[str]  # fields that differ from what was sent, by someone else's change


def eaters_of(user_id: int) -> EaterQuerySet:
    """Those in this person's kitchen, with any whose removal can still be undone."""
    eaters = Eater.objects.filter(user__in=kitchen_of(user_id)).order_by("pk")
    return eaters.exclude(removed_at__lt=timezone.now() - UNDO_TIME)


def fields_of(eater: Eater) -> dict[str, Any]:
    return {name: getattr(eater, name) for name in FIELDS}


def locked(user: User, pk: int) -> Eater:
    """As they are now, and stay until the transaction ends."""
    lock_kitchens(user.pk)
    eater = eaters_of(user.pk).filter(pk=pk).first()
    if eater is None:
        raise ValidationError("That person is no longer in your household.")
    return eater


@transaction.atomic
def add(user: User, **fields: Any) -> Eater:
    """Starts a household if there is none. Unless `meals` are given, they eat them all."""
    lock_kitchens(user.pk)
    eater = Eater(user=user, meals=list(MEALS))
    _check_room(user)
    _set(eater, fields)
    if membership.member_of(user) is None:
        membership.start(user, membership.USUAL_NAME)
    _save(eater)
    return eater


@transaction.atomic
def change(user: User, pk: int, seen: Fields, fields: Fields) -> Changed:
    """Apply how `fields` differ from those that the person had `seen`, so that others' changes stay."""
    eater = locked(user, pk)
    before = fields_of(eater)
    after = merged(seen, fields, before, LISTS)
    _set(eater, after)
    eater.is_left_behind = False
    _save(eater)
    kept = [name for name in fields if not _same(after[name], fields[name])]
    return Changed(
        eater, without(eater.exclude, before["exclude"]), without(before["exclude"], eater.exclude), kept
    )


@transaction.atomic
def remove(user: User, pk: int) -> Eater:
    eater = locked(user, pk)
    eater.removed_at = eater.removed_at or timezone.now()
    _save(eater)
    return eater


@transaction.atomic
def restore(user: User, pk: int) -> Eater:
    """Also the answer that someone who was left behind still eats here."""
    eater = locked(user, pk)
    if eater.removed_at:
        _check_room(user)
    eater.removed_at, eater.is_left_behind = None, False
    _save(eater)
    return eater


@transaction.atomic
def merge_into_namesake(user: User, pk: int) -> Eater:
    """For a child whom each parent had added before they joined. Gives the one who stays."""
    double = locked(user, pk)
    eater = None if double.removed_at else _namesake(double)
    if eater is None:
        raise ValidationError(f"There is only one {double.name} now.")
    remove(user, pk)
    absorb(eater, double)
    return eater


def forget_removed() -> None:
    Eater.objects.filter(removed_at__lt=timezone.now() - UNDO_TIME).delete()


def _save(eater: Eater) -> None:
    signals.eaters_changing.send(Eater, user_id=eater.user_id)
    eater.save()


def _set(eater: Eater, fields: Fields) -> None:
    old_name, given = eater.name, fields_of(eater) | dict(fields)
    eater.name, eater.portion = " ".join(given["name"].split()), given["portion"]
    eater.meals = [meal for meal in MEALS if meal in given["meals"]]
    eater.exclude = [name for name in ALLERGENS if name in given["exclude"]]
    errors = {}
    if eater.name.casefold() != old_name.casefold() and (other := _namesake(eater)):
        errors["name"] = f"{other.name} is already at your table. Change them, or use another name."
    if not MIN_PORTION <= eater.portion <= MAX_PORTION:
        errors["portion"] = f"A portion is from {MIN_PORTION} to {MAX_PORTION} servings."
    if not eater.meals:
        errors["meals"] = "Choose at least one meal: exclusions count only at a person’s meals."
    try:
        eater.dislikes = checked_dislikes([text.lower() for text in given["dislikes"]], eater.dislikes)
    except DietError as error:
        errors["dislikes"] = str(error)
    if errors:
        raise ValidationError(errors)


def _namesake(eater: Eater) -> Eater | None:
    others = eaters_of(eater.user_id).present().exclude(pk=eater.pk)
    return next((other for other in others if other.name.casefold() == eater.name.casefold()), None)


def _check_room(user: User) -> None:
    if eaters_of(user.pk).present().count() >= MAX_EATERS:
        raise ValidationError(f"A household has room for {MAX_EATERS} people without an account.")


def _same(one: Any, other: Any) -> bool:
    return set(one) == set(other) if isinstance(one, list) else bool(one == other)
