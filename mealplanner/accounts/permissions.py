from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from mealplanner.accounts.models import User

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


def _has_role(request: HttpRequest | Request, role: str) -> bool:
    return isinstance(request.user, User) and request.user.has_role(role)


def role_required(role: str) -> Callable[[View], View]:
    """Answers 403 to anyone below the role."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not _has_role(request, role):
                raise PermissionDenied(f"This needs the {role} role, which an admin can give you.")
            return view(request, *args, **kwargs)

        return cast(View, checked)

    return decorate


class IsResearcher(BasePermission):
    message = "This needs the researcher role."

    def has_permission(self, request: Request, view: object) -> bool:
        return _has_role(request, User.Role.RESEARCHER)


class IsAdmin(BasePermission):
    message = "This needs the admin role."

    def has_permission(self, request: Request, view: object) -> bool:
        return _has_role(request, User.Role.ADMIN)
