"""The food table: everyday foods, which lines are matched to, and ready and USDA foods, which people pick."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from copy import copy
from dataclasses import replace
from functools import cache, cached_property
from typing import TypeVar, cast

from mealplanner.foods.food import Food, Portion
from mealplanner.foods.language.words import BREAK, words_of
from mealplanner.foods.lookup.name_index import Match, NameIndex, Query
from mealplanner.foods.lookup.ranking import best_foods, best_usda_foods, index_of_foods, matched_products
from mealplanner.foods.reading.allergens import stated_allergens
from mealplanner.foods.reading.spelling import Speller
from mealplanner.foods.reading.vocabulary import Vocabulary
from mealplanner.foods.sources.everyday import UNDRAINED, everyday_foods, undrained
from mealplanner.foods.sources.ready import READY_PREFIX, ready_food
from mealplanner.foods.sources.usda import KEY_PREFIX, usda_food, usda_row

__all__ = ["Food", "FoodTable", "Portion", "builtin_table", "search_text"]

Reading = TypeVar("Reading")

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
        if key.startswith(READY_PREFIX):
            return ready_food(key)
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
        """Foods whose names hold every word of the text, the likeliest ingredient first."""
        return [food for food, _ in self.matches(replace(self.query(text), whole_only=True), limit)]

    def query(self, text: str) -> Query:
        return Query.of(text, self.names)

    def matches(self, query: Query, limit: int, *, as_eaten: bool = False) -> list[tuple[Food, Match]]:
        """Best first. `as_eaten` takes "rice" for cooked rice, and prefers ready foods to ingredients."""
        found = best_foods(self.names, query, limit, as_eaten=as_eaten)
        if sum(match.is_whole for match in found) < limit:
            found += [match for match in best_usda_foods(query, limit) if match.key not in self.foods]
        pairs = [(food, match) for match in found if (food := self.get(match.key))]
        if (room := limit - sum(match.is_whole for match in found)) > 0:
            # FoodData Central repeats most of the built-in USDA foods.
            shown = {name for food, _ in pairs for name in (food.name, food.key)}
            loaded = [
                food for food in self.loaded(query.text, limit) if shown.isdisjoint({food.name, food.key})
            ]
            pairs += matched_products(loaded[:room], query)
        distinct: dict[str, tuple[Food, Match]] = {}
        for food, match in sorted(pairs, key=lambda pair: -pair[1].score):
            is_built_in = food.key in self.foods or food.key.startswith(READY_PREFIX)
            distinct.setdefault(food.name if is_built_in else food.key, (food, match))
        return list(distinct.values())[: max(limit, 0)]

    def loaded(self, text: str, limit: int) -> list[Food]:
        """Products that an admin has loaded, in whose names each word of the text starts a word."""
        return []

    @cached_property
    def names(self) -> NameIndex:
        return index_of_foods(self.foods.values())


def search_text(name: str) -> str:
    """Normalised words, each after a space, so that a substring test finds the starts of words."""
    return "".join(f" {word}" for word in words_of(name) if word != BREAK)


@cache
def builtin_table() -> FoodTable:
    return FoodTable()
