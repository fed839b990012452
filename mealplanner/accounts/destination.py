"""The page that a visitor came for, kept through signing up, signing in and resetting a password."""

from django.http import HttpRequest

_KEY = "destination"


def remember(request: HttpRequest, path: str) -> None:
    request.session[_KEY] = path


def of(request: HttpRequest) -> str:
    return str(request.session.get(_KEY, ""))


def take(request: HttpRequest) -> str:
    return str(request.session.pop(_KEY, ""))
