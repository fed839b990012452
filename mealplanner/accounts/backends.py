"""Signing in with a password, and the hooks of django-axes, which throttles it."""

import unicodedata
from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest, HttpResponse

from mealplanner.accounts.models import User
from mealplanner.accounts.people import find_user
from mealplanner.web.limits import too_many


class PasswordBackend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        # Phones capitalise the first letter of a name.
        user = find_user(username or "")
        return super().authenticate(request, user.username if user else username, password, **kwargs)

    def user_can_authenticate(self, user: Any) -> bool:
        return bool(user.can_sign_in)


def attempted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Every spelling of a name shares one count of failures."""
    name = (credentials or {}).get("username") or request.POST.get("username", "")
    return unicodedata.normalize("NFKC", name).strip().upper().casefold()[:150]


def locked_out(request: HttpRequest, *details: Any) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    return too_many(request, seconds, "There were too many wrong passwords for this name.")
