"""Earlier names for parts of `evidence`."""

from mealplanner.foods.reading.evidence import name_gaps
from mealplanner.foods.reading.vocabulary import Clause, Vocabulary
from mealplanner.foods.table import builtin_table


def names_a_dish(vocabulary: Vocabulary, clause: Clause) -> bool:
    return any(name_gaps(vocabulary, clause, weighed=False))


def is_a_shaped_product(clause: Clause, index: int) -> bool:
    gaps = name_gaps(builtin_table().vocabulary, clause, weighed=False)
    return any(gap.misleads and clause.words[index] in gap.words for gap in gaps)
