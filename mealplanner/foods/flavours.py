"""An earlier name for a part of `evidence`."""

from mealplanner.foods.amounts import Quantity
from mealplanner.foods.evidence import unit_gaps
from mealplanner.foods.food import Food
from mealplanner.foods.parsing import ParsedLine
from mealplanner.foods.vocabulary import Vocabulary
from mealplanner.foods.words import words_of


def is_only_a_flavour(vocabulary: Vocabulary, food: Food, quantity: Quantity, line: str) -> bool:
    parsed = ParsedLine(line, quantity, vocabulary.clauses(words_of(quantity.description)))
    return any(unit_gaps(vocabulary, parsed, food))
