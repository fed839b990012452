"""A log beside a target policy, as arrays. People, items and positions are numbered from 0."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from evaluation.online.logs import Floats, Ints


@dataclass(frozen=True, eq=False)
class Sample:
    """One row for each logged item that has a probability.

    A slot is a position, or a position in one person's lists.
    """

    users: Ints | None
    items: Ints
    positions: Ints
    clicks: Floats  # 0 or 1
    propensities: Floats  # the logged probability of this item at this position
    chances: Floats  # the target's probability of the same
    slots: Ints  # each row's row in `target`
    target: sparse.csr_array  # slots × items: the target's probabilities, averaged over a slot's rows
    unsupported: float  # the share of the target's probability that the log could never have shown
    lists: int | None = None  # how many the rows came in, where that is known

    def __len__(self) -> int:
        return len(self.items)

    @cached_property
    def weights(self) -> Floats:
        return np.asarray(self.chances / self.propensities)

    @cached_property
    def filled(self) -> float:
        """The share of the logged places for which the target has an item. The weights should average it."""
        return float(self.target.sum(axis=1)[self.slots].mean())

    @cached_property
    def user_count(self) -> int | None:
        return None if self.users is None else len(np.unique(self.users))

    @cached_property
    def units(self) -> Ints:
        """What is resampled: people, or rows where there are not two. Numbered in a seeded random order."""
        if self.users is None or self.user_count == 1:
            units = np.arange(len(self))
        else:
            units = np.unique(self.users, return_inverse=True)[1]
        return np.asarray(np.random.default_rng(0).permutation(int(units.max()) + 1)[units])
