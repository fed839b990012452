"""An earlier name for a part of `evidence`."""

from mealplanner.foods.food import Food
from mealplanner.foods.language.words import words_of
from mealplanner.foods.reading.amounts import Quantity
from mealplanner.foods.reading.evidence import unit_gaps
from mealplanner.foods.reading.parsing import ParsedLine
from mealplanner.foods.reading.vocabulary import Vocabulary


def is_only_a_flavour(vocabulary: Vocabulary, food: Food, quantity: Quantity, line: str) -> bool:
    parsed = ParsedLine(line, quantity, vocabulary.clauses(words_of(quantity.description)))
    return any(unit_gaps(vocabulary, parsed, food))
