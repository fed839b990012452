"""A recipe's cost depends on its reader's prices, which `costs.middleware` supplies for each request."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rest_framework import serializers

from mealplanner.recipes.models import Recipe

if TYPE_CHECKING:  # every command imports this module, and few need scipy
    from mealplanner.recipes.catalogue import Catalogue
    from recommender.algorithms.data import Floats


@dataclass(frozen=True)
class Prices:
    symbol: str
    money: Callable[[float], str]
    of_servings: Callable[["Catalogue"], "Floats"]  # NaN unless everything in the recipe has a price
    of_recipe: Callable[[Recipe], dict[str, Any]]  # as JSON


_prices: ContextVar[Callable[[], Prices]] = ContextVar("prices")


@contextmanager
def priced_by(prices: Callable[[], Prices]) -> Iterator[None]:
    token = _prices.set(prices)
    try:
        yield
    finally:
        _prices.reset(token)


def readers_prices() -> Prices:
    """Only in a request."""
    return _prices.get()()


def cost_json(recipe: Recipe) -> dict[str, Any]:
    """Outside a request there is no reader, and so no cost."""
    prices = _prices.get(None)
    return prices().of_recipe(recipe) if prices else {"cost": None, "cost_details": None}


class CostDetailsSchema(serializers.Serializer[Any]):
    currency = serializers.CharField(help_text="Its ISO 4217 code.")
    priced = serializers.IntegerField(help_text="How many things the cost covers.")
    unpriced = serializers.IntegerField(help_text="How many it leaves out, for want of a price or an amount.")
    complete = serializers.BooleanField()
    estimate = serializers.BooleanField(help_text="Whether any of it is a model's estimate.")
    note = serializers.CharField(allow_blank=True, help_text="The same in words.")
