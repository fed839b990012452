import logging
from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from mealplanner.accounts.models import User
from mealplanner.web.collisions import names_a_deleted_row
from mealplanner.web.errors import error_response
from mealplanner.web.middleware import Handler

logger = logging.getLogger(__name__)


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        # htmx would otherwise swap the sign-in page into a corner of the current one.
        if request.headers.get("HX-Request"):
            return HttpResponseClientRedirect(reverse("accounts:sign_in"))
        return super().handle_no_permission(request, view_func)


class DeletedMeanwhileMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return deleted_meanwhile(request, error)


def deleted_meanwhile(request: HttpRequest, error: Exception) -> HttpResponse | None:
    """The answer to a request that failed because an account, or something of it, went while it ran."""
    if isinstance(error, OperationalError | InterfaceError | Http404 | PermissionDenied):
        return None
    if request.user.is_authenticated and not User.objects.filter(pk=request.user.pk).exists():
        request.user = AnonymousUser()
        response = error_response(request, 401, "This account has been deleted.")
        response["WWW-Authenticate"] = "Token"
        return response
    if names_a_deleted_row(error):
        logger.warning("A change named a row that had been deleted: %s", error)
        return error_response(
            request, 409, "Something that this needs has just been deleted. Reload and try again."
        )
    return None


def own_time_zone(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with timezone.override(request.user.zone if request.user.is_authenticated else None):
            return get_response(request)

    return middleware
