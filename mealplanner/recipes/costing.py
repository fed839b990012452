"""A recipe's cost depends on its reader's prices, which lie above recipes. `costs` supplies them here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from rest_framework import serializers

from mealplanner.recipes.models import Recipe

Provider = Callable[[Recipe], dict[str, Any]]
_provider: ContextVar[Provider | None] = ContextVar("cost_provider", default=None)


@contextmanager
def costed_by(provider: Provider) -> Iterator[None]:
    token = _provider.set(provider)
    try:
        yield
    finally:
        _provider.reset(token)


def cost_json(recipe: Recipe) -> dict[str, Any]:
    """Outside a request there is no reader, and so no cost."""
    provider = _provider.get()
    return provider(recipe) if provider else {"cost": None, "cost_details": None}


class CostDetailsSchema(serializers.Serializer[Any]):
    currency = serializers.CharField(help_text="Its ISO 4217 code.")
    priced = serializers.IntegerField(help_text="How many things the cost covers.")
    unpriced = serializers.IntegerField(help_text="How many it leaves out, for want of a price or an amount.")
    complete = serializers.BooleanField()
    estimate = serializers.BooleanField(help_text="Whether any of it is a model's estimate.")
    note = serializers.CharField(allow_blank=True, help_text="The same in words.")
