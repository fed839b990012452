"""The food table: everyday foods, which lines are matched to, over all of USDA's, which people can pick."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from copy import copy
from dataclasses import replace
from functools import cache, cached_property
from typing import TypeVar, cast

from mealplanner.foods.allergens import stated_allergens
from mealplanner.foods.everyday import UNDRAINED, everyday_foods, undrained
from mealplanner.foods.food import Food, Portion
from mealplanner.foods.spelling import Speller
from mealplanner.foods.usda import KEY_PREFIX, usda_descriptions, usda_food, usda_row
from mealplanner.foods.vocabulary import Vocabulary
from mealplanner.foods.words import BREAK, words_of

__all__ = ["Food", "FoodTable", "Portion", "builtin_table", "search_text"]

Reading = TypeVar("Reading")

_LONGEST_SEARCH = 200
_CACHED_READINGS = 30_000


class FoodTable:
    """`foods` add to the built-in ones, or replace those with the same key.

    `names` are remembered corrections: a line's name, the key of its food and perhaps the weight of a piece.
    `weights` are remembered too: by a line's name, the grams of one package, large bunch and so on.
    """

    def __init__(
        self,
        foods: Iterable[Food] = (),
        names: Mapping[str, tuple[str, float | None]] | None = None,
        weights: Mapping[str, Mapping[str, float]] | None = None,
    ) -> None:
        self.foods = {food.key: food for food in everyday_foods()}
        for food in foods:
            # A corrected food keeps its place, which settles words that fit two foods in either order.
            self.foods[food.key] = food
        self._names, self._weights = names or {}, weights or {}
        # The line reader's cache, kept here so that it ends with the table that it was read from.
        self.readings: dict[Hashable, object] = {}

    def cached(self, key: Hashable, read: Callable[[], Reading]) -> Reading:
        found = self.readings.get(key)
        if found is None:
            if len(self.readings) >= _CACHED_READINGS:
                self.readings.clear()
            found = self.readings[key] = read()
        return cast(Reading, found)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        built_in = {(food.key, name) for food in everyday_foods() for name in (food.name, *food.aliases)}
        return Vocabulary(self.foods.values(), lambda food, name: (food.key, name) not in built_in)

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.vocabulary)

    def get(self, key: str) -> Food | None:
        if key in self.foods:
            return self.foods[key]
        if key.endswith(UNDRAINED) and (drained := self.foods.get(key.removesuffix(UNDRAINED))):
            return undrained(drained)
        row = usda_row(key.removeprefix(KEY_PREFIX)) if key.startswith(KEY_PREFIX) else None
        return row and self.with_allergens(usda_food(key, row, "USDA SR28"))

    def product_name(self, product: str) -> str:
        """In words, a product of `Findings.by_brand`."""
        food = self.get(product)
        return food.name if food else product.replace("-", " ")

    def remembered(self, name: str) -> Food | None:
        key, piece_grams = self._names.get(name, ("", None))
        food = self.get(key) if key else None
        if food and piece_grams:
            return replace(
                food, piece_grams=piece_grams, unit_grams={**food.unit_grams, "piece": piece_grams}
            )
        return food

    def remembered_weights(self, name: str) -> Mapping[str, float]:
        return self._weights.get(name, {})

    def remembering(
        self, name: str, food_key: str, piece_grams: float | None, weights: Mapping[str, float]
    ) -> "FoodTable":
        """The table as it would be with this answer."""
        table = copy(self)
        table._names = {**self._names, name: (food_key, piece_grams)}
        table._weights, table.readings = {**self._weights, name: weights}, {}
        table.vocabulary = self.vocabulary
        return table

    def with_allergens(self, food: Food) -> Food:
        """Only a raw, single food holds no more than its description says."""
        words = words_of(food.name)
        if "raw" not in words or food.group not in ("fruit", "vegetable", "protein") or "sausage" in words:
            return food
        stated = stated_allergens(self.vocabulary, self.vocabulary.clauses(words))
        return food if stated.unknown_words else replace(food, allergens=stated.allergens)

    def search(self, text: str, limit: int = 20) -> list[Food]:
        """Foods with a name in which each word of the text starts a word. Everyday foods come first."""
        wanted = search_text(text[:_LONGEST_SEARCH])
        if not wanted:
            return []
        keys = _ranked(self._everyday_names, wanted)
        if len(keys) < limit:
            keys += [key for key in _ranked(_usda_names(), wanted) if key not in self.foods]
        return [food for key in keys[: max(limit, 0)] if (food := self.get(key))]

    @cached_property
    def _everyday_names(self) -> list[tuple[str, str, bool]]:
        return [
            (food.key, search_text(name), name != food.name)
            for food in self.foods.values()
            for name in (food.name, *food.aliases)
        ]


def search_text(name: str) -> str:
    """Normalised words, each after a space, so that a substring test finds the starts of words."""
    return "".join(f" {word}" for word in words_of(name) if word != BREAK)


@cache
def _usda_names() -> list[tuple[str, str, bool]]:
    return [(key, search_text(description), False) for key, description in usda_descriptions().items()]


def _ranked(names: list[tuple[str, str, bool]], wanted: str) -> list[str]:
    for word in wanted.split():
        start = f" {word}"
        names = [entry for entry in names if start in entry[1]]
    ranked = sorted(names, key=lambda e: (e[1] != wanted, e[2], not e[1].startswith(wanted), len(e[1])))
    return list(dict.fromkeys(key for key, _, _ in ranked))


@cache
def builtin_table() -> FoodTable:
    return FoodTable()
