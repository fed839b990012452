from collections.abc import Callable
from typing import TypeVar, cast

from django import forms
from django.contrib import messages
from django.core.cache import cache
from django.http import HttpRequest

from mealplanner.recipes.models import CatalogueState

_Value = TypeVar("_Value")
_CACHE_SECONDS = 3600


def until_recipes_change(name: str, compute: Callable[[], _Value]) -> _Value:
    stamp = CatalogueState.objects.values_list("stamp", flat=True).first()
    return cast(_Value, cache.get_or_set(f"imports:{name}:{stamp}", compute, _CACHE_SECONDS))


def ids_in(values: list[str]) -> list[int]:
    return [int(value) for value in values if value.isascii() and value.isdigit() and len(value) < 10]


def show_errors(request: HttpRequest, form: forms.Form) -> None:
    for errors in form.errors.values():
        messages.error(request, " ".join(map(str, errors)))
