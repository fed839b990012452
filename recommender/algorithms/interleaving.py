"""Team draft: one list from two rankers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recommender.algorithms.lineup import Pick


def team_draft(first: Sequence[Pick], second: Sequence[Pick], k: int, seed: int) -> list[Pick]:
    """The two take turns to place their best item that is not yet placed. A coin starts each round."""
    queues = iter(first), iter(second)
    placed: dict[int, Pick] = {}
    for starts in np.random.default_rng(seed % 2**64).integers(2, size=k).tolist():
        for team in (starts, 1 - starts):
            pick = next((pick for pick in queues[team] if pick.item not in placed), None)
            if pick is not None:
                placed[pick.item] = replace(pick, team=team)
    return list(placed.values())[:k]
