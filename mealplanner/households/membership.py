"""Starting, joining and leaving a household. Refusals are `ValidationError`s, in words for the person."""

import datetime as dt
import secrets
from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from mealplanner.accounts.models import User, digest
from mealplanner.households import moving, signals
from mealplanner.households.locks import lock_kitchens
from mealplanner.households.models import Eater, Household, Invitation, Member

MAX_MEMBERS = 12
MAX_OPEN_INVITATIONS = 20
MIN_SERVINGS, MAX_SERVINGS = 0.25, 10
INVITATION_LIFE = dt.timedelta(days=7)
UNDO_TIME = dt.timedelta(hours=1)
USUAL_NAME = "Home"
USUAL_MEALS = ("dinner",)
INVITATION_GONE = "This invitation has been used, was revoked or has expired. Ask for a new one."


def member_of(user: User) -> Member | None:
    return Member.objects.present().filter(user=user).select_related("household", "user").first()


def is_host(member: Member) -> bool:
    """Whoever has been in the household longest. Only they can remove others."""
    return member.household.members.present().first() == member


@transaction.atomic
def start(user: User, name: str, meals: Collection[str] = USUAL_MEALS) -> Member:
    return _admit(Member(household=Household.objects.create(name=name), user=user, meals=list(meals)))


@transaction.atomic
def change(member: Member, *, name: str, meals: Collection[str], servings: float | None) -> None:
    """The household's name, and this person's own place in it."""
    _lock(member)
    if set(meals) != set(member.meals):
        signals.eaters_changing.send(Eater, user_id=member.user_id)
    member.household.name, member.meals, member.servings = name, list(meals), servings
    member.save(update_fields=["meals", "servings"])
    member.household.save(update_fields=["name"])


def invite(member: Member, note: str = "") -> tuple[Invitation, str]:
    """The new invitation and its secret, which is not stored."""
    if open_invitations(member.household).count() >= MAX_OPEN_INVITATIONS:
        raise ValidationError(f"At most {MAX_OPEN_INVITATIONS} invitations can be open. Revoke one first.")
    secret = secrets.token_urlsafe(32)
    expires_at = timezone.now() + INVITATION_LIFE
    return member.invitations.create(digest=digest(secret), note=note, expires_at=expires_at), secret


def open_invitations(household: Household) -> QuerySet[Invitation]:
    return Invitation.objects.open().filter(inviter__household=household).order_by("pk")


def invitation_for(secret: str) -> Invitation | None:
    return Invitation.objects.open().filter(digest=digest(secret)).first()


def has_joined_by(user: User, secret: str) -> bool:
    """Whether this is a used invitation to the household that the person is now in."""
    own = member_of(user)
    used = Invitation.objects.filter(digest=digest(secret), used_at__isnull=False)
    return own is not None and used.filter(inviter__household=own.household).exists()


def is_only_for_eaters(member: Member) -> bool:
    """Such a household need not be left before joining another: it moves there whole."""
    alone = member.household.members.present().count() == 1
    return alone and Eater.objects.present().filter(user=member.user_id).exists()


@transaction.atomic
def join(user: User, secret: str, meals: Collection[str] = USUAL_MEALS) -> Member:
    """The person's eaters come with them."""
    if invitation := invitation_for(secret):
        lock_kitchens(user.pk, household_ids=[invitation.inviter.household_id])
        invitation = invitation_for(secret)  # its maker may have left during the wait
    unused = Invitation.objects.filter(digest=digest(secret), used_at=None)
    if invitation is None or not unused.update(used_at=timezone.now()):
        raise ValidationError(INVITATION_GONE)
    household, own = invitation.inviter.household, member_of(user)
    if own and own.household != household and is_only_for_eaters(own):
        leave(own)
    return _admit(Member(household=household, user=user, meals=list(meals)))


@transaction.atomic
def leave(member: Member, *, removed: bool = False) -> None:
    """Everyone keeps their own entries, portions of shared meals included."""
    _lock(member)
    present = Member.objects.present().filter(pk=member.pk)
    if present.exists():
        signals.eaters_changing.send(Eater, user_id=member.user_id)
        present.update(left_at=timezone.now(), was_removed=removed)
        member.refresh_from_db()
        moving.leave_copies(member)
        signals.left.send(Member, member=member)


def remove(host: Member, member: Member) -> None:
    if not is_host(host) or member == host or member.household_id != host.household_id:
        raise ValidationError("Only the host can remove someone else from the household.")
    leave(member, removed=True)


@transaction.atomic
def undo_leaving(user: User, member: Member) -> Member:
    """Leaving is undone by whoever left, and a removal by the host."""
    if member.left_at is None:
        return member
    if member.was_removed:
        host = member.household.members.present().first()
        allowed = host is not None and host.user_id == user.pk
    else:
        allowed = member.user_id == user.pk
    if not allowed or timezone.now() - member.left_at > UNDO_TIME:
        raise ValidationError("That can no longer be undone. It takes a new invitation.")
    member.left_at, member.was_removed = None, False
    return _admit(member)


def _admit(member: Member) -> Member:
    _lock(member)
    if member_of(member.user):
        raise ValidationError(f"{member.name} is already in a household, and must leave it first.")
    if member.household.members.present().count() >= MAX_MEMBERS:
        raise ValidationError(f"A household has room for {MAX_MEMBERS} people.")
    for each in filter(None, [member, member.household.members.present().first()]):
        signals.eaters_changing.send(Eater, user_id=each.user_id)
    member.save()
    moving.reunite(member)
    signals.joined.send(Member, member=member)
    return member


def _lock(member: Member) -> None:
    lock_kitchens(member.user_id, household_ids=[member.household_id])
