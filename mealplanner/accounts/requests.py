"""Request types for views that only signed-in people reach."""

from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails
from rest_framework.request import Request

from mealplanner.accounts.models import User


class UserRequest(HttpRequest):
    user: User
    htmx: HtmxDetails


class ApiRequest(Request):
    user: User


def user_of(request: HttpRequest | Request) -> User:
    """For methods of class-based views, whose request type is fixed by their base class."""
    user = request.user
    assert isinstance(user, User)
    return user
