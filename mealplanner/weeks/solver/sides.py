"""Which row of amounts a rule is counted on.

A vitamin or mineral may be known only as a range. Its low end counts towards a minimum, and its high end
under a maximum, so the solver takes a band on one as two rules.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from mealplanner.diets.rules import Rule
from mealplanner.measures import MEASURE_INDEX, MOST_INDEX


def high_end(measure: str) -> str:
    """The name of the row that counts under a maximum. A measure's own name is that of its low end."""
    return measure if MOST_INDEX[measure] == MEASURE_INDEX[measure] else f"{measure} at most"


ROW_INDEX = MEASURE_INDEX | {high_end(measure): row for measure, row in MOST_INDEX.items()}


def counted_on(rule: Rule) -> str:
    """For one of `with_one_row_each`."""
    return rule.measure if rule.max is None else high_end(rule.measure)


def with_one_row_each(rules: Iterable[Rule]) -> Iterator[Rule]:
    for rule in rules:
        if rule.min and counted_on(rule) != rule.measure:
            yield from (replace(rule, max=None), replace(rule, min=None))
        else:
            yield rule
