"""Accounts of real people: finding them, admitting them, and changing what they may do."""

from datetime import timedelta
from secrets import token_urlsafe
from typing import Any

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from mealplanner.accounts.models import Invitation, User, digest
from mealplanner.accounts.signals import access_withdrawn
from mealplanner.settings.environment import is_loopback

INVITATIONS_LAST = timedelta(days=7)
FIRST_ADMIN_NOTE = "First admin"
_ACCOUNTS_LOCK = 0x6D70_0001  # any number that no other advisory lock has
PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")


def people() -> QuerySet[User]:
    return User.objects.filter(origin=User.Origin.PERSON)


def admins() -> QuerySet[User]:
    return User.objects.filter(role=User.Role.ADMIN, is_active=True)


def find_user(name: str) -> User | None:
    return User.objects.filter(username=name).first() or people().filter(username__iexact=name).first()


def claims_first_admin(request: HttpRequest) -> bool:
    """Whether this visitor would open the site's first account, while sitting at its machine."""
    return (
        settings.LOCAL_INSTALL
        and is_loopback(request.META.get("REMOTE_ADDR", ""))
        and not any(header in request.headers for header in PROXY_HEADERS)
        and not people().exists()
    )


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(used_at=None, withdrawn=False, expires_at__gt=timezone.now())


def invite(role: str, note: str = "", code: str = "") -> str:
    """The path of a sign-up page that works once. The same `code` gives the same invitation again."""
    code = code or token_urlsafe(32)
    new = {"role": role, "note": note, "expires_at": timezone.now() + INVITATIONS_LAST}
    Invitation.objects.get_or_create(digest=digest(code), defaults=new)
    return reverse("accounts:invited", args=[code])


def invite_first_admin() -> str | None:
    """While the site has no admin, the path of an invitation that replaces any earlier one."""
    Invitation.objects.filter(note=FIRST_ADMIN_NOTE, role=User.Role.ADMIN).delete()
    return None if admins().exists() else invite(User.Role.ADMIN, FIRST_ADMIN_NOTE)


def use_invitation(invitation: Invitation) -> str:
    """Spends the invitation and gives its role."""
    if not open_invitations().filter(pk=invitation.pk).update(used_at=timezone.now()):
        raise ValidationError("This invitation has just been used.")
    return invitation.role


class _ResetTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        plain = super()._make_hash_value(user, timestamp)
        return f"{plain}:{user.times_withdrawn}" if user.times_withdrawn else plain

    def check_token(self, user: Any, token: str | None) -> bool:
        return super().check_token(user, token) and user.is_active


reset_tokens = _ResetTokens()


def password_reset_path(user: User) -> str:
    encoded_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("accounts:set_password", args=[encoded_id, reset_tokens.make_token(user)])


def lock_accounts() -> None:
    """Deletions and changes of access go one at a time, so that two admins cannot each remove the other.

    Take it first. It is on no row, since an admin's row is also a part of their kitchen's lock.
    """
    if connection.vendor == "postgresql":  # SQLite has one writer at a time
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_ACCOUNTS_LOCK])


def is_last_admin(user: User) -> bool:
    return list(admins().values_list("pk", flat=True)[:2]) == [user.pk]


@transaction.atomic
def change_access(user: User, role: str, is_active: bool) -> None:
    lock_accounts()
    stored = User.objects.select_for_update(no_key=True).filter(pk=user.pk).first()
    if stored is None:
        raise ValidationError(f"The account of {user} has just been deleted.")
    if (role != User.Role.ADMIN or not is_active) and is_last_admin(user):
        raise ValidationError("The site needs an admin. Make someone else an admin first.")
    # Also on the way back in: an earlier release deactivated people and withdrew nothing.
    withdraws = stored.is_active != is_active
    user.role, user.is_active, user.times_withdrawn = role, is_active, stored.times_withdrawn + withdraws
    user.save(update_fields=["role", "is_active", "times_withdrawn"])
    if withdraws:
        user.api_tokens.all().delete()  # not revoked, which can be undone
        access_withdrawn.send(User, user=user)
