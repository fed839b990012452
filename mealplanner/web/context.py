"""Values that an app adds to every page, such as a count in the navigation."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from django.http import HttpRequest
from django.utils.module_loading import autodiscover_modules

Provider = TypeVar("Provider", bound=Callable[[Any], dict[str, Any]])
_providers: list[Callable[[Any], dict[str, Any]]] = []


def page_context(provider: Provider) -> Provider:
    """Registers a function of a signed-in request, from an app's `page_context.py`.

    It runs for every rendered template, so a value that needs a query should be a callable.
    """
    _providers.append(provider)
    return provider


@cache
def _discover() -> None:
    autodiscover_modules("page_context")


def from_apps(request: HttpRequest) -> dict[str, Any]:
    _discover()
    if not (hasattr(request, "user") and request.user.is_authenticated):
        return {}
    return {name: value for provider in _providers for name, value in provider(request).items()}
