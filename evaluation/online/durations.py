"""How long each kind of test would take with the people that a site has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from evaluation.online.interleaving import people_needed
from evaluation.online.sample_size import Assumptions, sample_size

# No test is shorter than a week, since people plan by the week.
WEEKS = (1, 2, 3, 4, 6, 8, 12, 16, 26)
_LARGER_LIFTS = (0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2)


@dataclass(frozen=True)
class Duration:
    kind: str
    weeks: int | None  # None where even the longest of `WEEKS` would not do
    people: int  # needed in that time, or in the longest
    larger_lift: float | None = None  # one that the longest would find instead


def durations(
    assumed: Assumptions, people: int, per_week: float, weights: Sequence[float] = (1, 1)
) -> list[Duration]:
    """`per_week` is a person's lists, or whatever else the rate is over. It replaces `assumed.per_person`."""

    def shortest(kind: str, needed: Callable[[Assumptions], int], fewest_weeks: int = 1) -> Duration:
        for weeks in (weeks for weeks in WEEKS if weeks >= fewest_weeks):
            given = replace(assumed, per_person=min(max(per_week * weeks, 1), 100_000))
            if (size := needed(given)) <= people:
                return Duration(kind, weeks, size)
        lifts = (lift for lift in _LARGER_LIFTS if lift > assumed.lift and assumed.baseline * (1 + lift) < 1)
        findable = (lift for lift in lifts if needed(replace(given, lift=lift)) <= people)
        return Duration(kind, None, size, next(findable, None))

    return [
        shortest("A/B test", lambda given: sample_size(given, weights).people),
        shortest("Crossover", lambda given: sample_size(given, weights, True).people, len(weights)),
        shortest("Interleaving", people_needed),
    ]
