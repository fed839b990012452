"""Samplers: the chance in a list, with the exact probability of each pick."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from recommender.algorithms.lineup import Pick
from recommender.algorithms.stage import ListStage

Pooling = Callable[[int], list[Pick]]  # the best so many that may change places; they begin as the list does


@dataclass(frozen=True)
class Draw:
    picks: list[Pick]
    pool: Sequence[int] = ()  # what it was drawn from, best first
    share: float | None = None  # None: this pipeline leaves nothing to chance


class Sampler(ListStage, ABC):
    @abstractmethod
    def draw(self, ordered: list[Pick], pooling: Pooling, seed: int) -> Draw:
        """The list to show in place of `ordered`."""


class Top(Sampler):
    """The reranker's list as it is."""

    name = "top"
    label = "No sampling"

    def draw(self, ordered: list[Pick], pooling: Pooling, seed: int) -> Draw:
        return Draw(ordered)


class Sampled(Sampler):
    """Each place goes, with the probability `share`, to another of the best `pool` items, all alike.

    The pool is paired off at random, and some pairs change places. So nothing is shown twice, and `chance`
    is exact for every item at every place.
    """

    name = "sampled"
    label = "Sampling among the best"

    @dataclass(frozen=True)
    class Parameters:
        share: float = field(default=0.1, metadata={"min": 0.001, "max": 0.5})
        pool: int = field(default=30, metadata={"min": 2, "max": 200})

    parameters: Parameters

    def draw(self, ordered: list[Pick], pooling: Pooling, seed: int) -> Draw:
        share, pool = self.parameters.share, pooling(self.parameters.pool)
        size, items = len(pool), [pick.item for pick in pool]
        # The draw holds still while the pool does. A pool that the last draw changed gets a fresh one.
        rng = np.random.default_rng([seed % 2**64, *items])
        pairs = rng.permutation(size)[: size // 2 * 2].reshape(-1, 2)
        # One of an odd number has no partner, so the others change places a little more often.
        swapped = pairs[rng.random(len(pairs)) * pairs.size < share * size]
        ranks = np.arange(size)
        ranks[swapped] = swapped[:, ::-1]
        drawn = [
            replace(pool[rank], probability=chance(rank, place, size, share))
            for place, rank in enumerate(ranks[: len(ordered)].tolist())
        ]
        return Draw(drawn + ordered[size:], items, share)


def chance(rank: int, place: int, size: int, share: float) -> float:
    """That the item at `rank` of a pool of `size` is shown at `place`. Both count from 0."""
    if size < 2 or max(rank, place) >= size:
        return float(rank == place)
    return 1 - share if rank == place else share / (size - 1)


SAMPLERS: dict[str, type[Sampler]] = {cls.name: cls for cls in (Top, Sampled)}
