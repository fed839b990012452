"""Allergenic foods that a recipe's title or steps name, and that no line accounts for."""

from collections.abc import Sequence
from typing import NamedTuple

from mealplanner.foods.lines import LineReading
from mealplanner.foods.table import FoodTable
from mealplanner.foods.words import words_of


class Mention(NamedTuple):
    name: str
    step: int  # counted from 1; 0 is the title
    allergens: frozenset[str]


def unlisted_foods(
    title: str, steps: Sequence[str], lines: Sequence[LineReading], table: FoodTable
) -> list[Mention]:
    listed = frozenset[str]().union(*(line.findings.contained for line in lines))
    found: dict[str, Mention] = {}
    for step, text in enumerate((title, *steps)):
        for phrase in table.vocabulary.phrases(words_of(text)):
            food = phrase.term.food
            if food and food.family == "nuts" and (allergens := food.findings.contained - listed):
                found.setdefault(food.name, Mention(food.name, step, allergens))
    return list(found.values())
