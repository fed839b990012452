"""Which foods a name most likely means, among those that it matches alike. Plain Python."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from mealplanner.foods.food import Food
from mealplanner.foods.lookup.helpings import common_foods, is_uncooked
from mealplanner.foods.lookup.name_index import Match, NameIndex, Query
from mealplanner.foods.sources.everyday import variants
from mealplanner.foods.sources.ready import ready_rows
from mealplanner.foods.sources.usda import usda_descriptions

# By the kind of name. An everyday food's other names are those of recipes, where "pizza" is a pizza base.
_AS_INGREDIENT = {"own": 8.0, "other": 4.0, "as eaten": 2.0, "ready": 5.0, "ready other": 5.0}
_AS_EATEN = {"own": 2.0, "other": -2.0, "as eaten": 5.0, "ready": 10.0, "ready other": 8.0}
_COMMON, _VARIANT, _USDA, _PRODUCT = 7.0, -1.0, -26.0, -8.0
_UNSCORED_PRODUCT = 40.0


def index_of_foods(foods: Iterable[Food]) -> NameIndex:
    """With the ready foods."""

    def names() -> Iterator[tuple[str, str, str]]:
        for key, row in ready_rows().items():
            yield key, row.names[0], "ready"
            yield from ((key, name, "ready other") for name in row.names[1:])
        for food in foods:
            yield food.key, food.name, "own"
            yield from ((food.key, name, "other") for name in food.aliases)
            yield from ((food.key, name, "as eaten") for name in common_foods().get(food.key, ()))
            if food.key not in variants():
                yield from ((food.key, f"{state} {food.name}", "other") for state in _states_of(food))

    return NameIndex(names())


def best_foods(index: NameIndex, query: Query, limit: int, *, as_eaten: bool) -> list[Match]:
    common, under, place = common_foods(), variants(), _places()

    def weighted(match: Match) -> Match:
        is_common = match.key in common and (as_eaten or match.tag != "as eaten")
        bonus = (_COMMON if as_eaten else 0.5) * is_common + _VARIANT * (match.key in under)
        # Of equals, the one that the table of ready foods lists first.
        return match._replace(score=match.score + bonus - place.get(match.key, 0) / 10_000)

    found = map(weighted, index.matches(query, _AS_EATEN if as_eaten else _AS_INGREDIENT))
    return _best(found, limit + 2)  # a ready food and an everyday one may share a name


def best_usda_foods(query: Query, limit: int) -> list[Match]:
    return _best(_usda_index().matches(replace(query, whole_only=True), {"": _USDA}), limit)


def matched_products(products: list[Food], query: Query) -> list[tuple[Food, Match]]:
    """The database has found these, by rules of its own."""
    index = NameIndex((food.key, food.name, "") for food in products)
    found = {match.key: match for match in index.matches(query, {"": _PRODUCT}) if match.is_whole}
    return [(food, found.get(food.key, Match(food.key, _UNSCORED_PRODUCT))) for food in products]


def _states_of(food: Food) -> tuple[str, ...]:
    """What people add to a name, where the table takes it for granted."""
    if is_uncooked(food):
        return ("raw", "uncooked", "dry") if food.group == "bread" else ("raw", "uncooked")
    return ("raw",) if food.aisle == "Fruit and vegetables" and ", raw" in food.source else ()


def _best(matches: Iterable[Match], limit: int) -> list[Match]:
    return heapq.nsmallest(limit, matches, key=lambda match: (-match.score, len(match.key), match.key))


@cache
def _places() -> dict[str, int]:
    return {key: place for place, key in enumerate(ready_rows())}


@cache
def _usda_index() -> NameIndex:
    return NameIndex((key, description, "") for key, description in usda_descriptions().items())
