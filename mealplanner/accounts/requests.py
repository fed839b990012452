"""Request types for views that only signed-in people reach."""

from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails
from rest_framework.request import Request

from mealplanner.accounts.models import User


class UserRequest(HttpRequest):
    user: User
    htmx: HtmxDetails


def user_of(request: HttpRequest | Request) -> User:
    """For API views and class-based views, whose request type is fixed by the framework."""
    user = request.user
    assert isinstance(user, User)
    return user
