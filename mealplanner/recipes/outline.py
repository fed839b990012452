"""A recipe's words, made ready for the rules that judge how it is cooked and kept. Plain Python."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from mealplanner.foods.reading.lines import LineReading
from mealplanner.foods.reading.links import without_markup
from mealplanner.recipes.dishes import stem, stems
from mealplanner.recipes.words import fold, words_in

_SIDES = re.compile(r"\b(?:with|w|in|on|over|for|from|by|a la)\b|[(:]| [-–] ")
_NEGATED = re.compile(r"\b(?:no[ -]\w+|\w+[ -]free)\b")
_SECOND_NAME = stems("con carne makhani recipe")
_NOT_AN_EGG = stems(
    "noodle pasta tagliatelle pappardelle fettuccine roll wrapper replacer substitute powder dried liquid "
    "vegan flax chia free chocolate tofu plant"
)


class Ingredient(NamedTuple):
    reading: LineReading
    words: frozenset[str]  # the stems of its name, as written and as it was understood

    @property
    def family(self) -> str:
        return self.reading.food.family if self.reading.food else ""

    @property
    def is_egg(self) -> bool:
        if food := self.reading.food:
            return (food.family == "eggs" or food.base == "egg") and _stems_of(food.stable_name).isdisjoint(
                _NOT_AN_EGG
            )
        return not self.words.isdisjoint(("egg", "yolk")) and self.words.isdisjoint(_NOT_AN_EGG)


@dataclass(frozen=True)
class Outline:
    title: str  # folded, like `method`
    title_words: frozenset[str]  # stems
    name_words: frozenset[str]  # those of the dish itself, without what it is served with
    head: str  # the last of them, which says what it is: "soup" in "chilli bean soup with toast"
    ingredients: list[Ingredient]  # without linked recipes
    words: frozenset[str]  # of all of them
    method: str
    said: frozenset[str]  # the words of the title and the steps, as written

    @classmethod
    def of(cls, title: str, readings: Sequence[LineReading], steps: Sequence[str]) -> "Outline":
        title = _NEGATED.sub(" ", fold(title))
        name = [stem(word) for word in words_in(_SIDES.split(title)[0]) if not word.isdigit()]
        while len(name) > 1 and name[-1] in _SECOND_NAME:
            name.pop()
        ingredients = [
            Ingredient(item, _stems_of(f"{item.name or item.text} {item.food.name if item.food else ''}"))
            for line in readings
            for item in (line, *line.further)
            if not item.links and (item.name or item.matters or item.ignored)
        ]
        method = fold(without_markup(" \n ".join(steps)))
        return cls(
            title,
            _stems_of(title),
            frozenset(name),
            name[-1] if name else "",
            ingredients,
            frozenset[str]().union(*(each.words for each in ingredients)),
            method,
            frozenset(words_in(f"{title} {method}")),
        )

    def says(self, words: frozenset[str]) -> bool:
        """Whether the title or a step has one of these, as written."""
        return not words.isdisjoint(self.said)


@lru_cache(maxsize=20_000)
def _stems_of(text: str) -> frozenset[str]:
    return frozenset(map(stem, words_in(text)))
