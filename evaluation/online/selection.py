"""Model selection recall: how often an offline metric picks the algorithm that wins online."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

_TIE = 1e-12


class Cell(NamedTuple):
    """One offline metric: popularity-stratified recall."""

    protocol: str
    k: int
    beta: float


@dataclass(frozen=True)
class Pick:
    leaders: list[str]
    credit: float  # 1 for the online winner, 0 for another, and the chance of drawing it from a tie


def picks(
    protocol: str, results: Iterable[Mapping[str, Any]], winner: str | None, user_normalised: bool = False
) -> dict[Cell, Pick]:
    """`results` are those of an offline report, for the algorithms that were compared online."""
    values: dict[Cell, dict[str, float]] = defaultdict(dict)
    for result in results:
        for cell in result["recall_by_k_and_beta"]:
            if cell["user_normalised"] == user_normalised and cell["value"] is not None:
                values[Cell(protocol, cell["k"], cell["beta"])][result["algorithm"]] = cell["value"]
    chosen = {}
    for cell, recalls in values.items():
        leaders = [name for name, recall in recalls.items() if recall >= max(recalls.values()) - _TIE]
        chosen[cell] = Pick(leaders, (winner in leaders) / len(leaders))
    return chosen


def selection_recall(experiments: Iterable[Mapping[Cell, Pick]]) -> dict[Cell, tuple[float, int]]:
    """For each offline metric, its recall and the number of experiments that it is over."""
    credits = defaultdict(list)
    for chosen in experiments:
        for cell, pick in chosen.items():
            credits[cell].append(pick.credit)
    return {cell: (sum(given) / len(given), len(given)) for cell, given in credits.items()}
