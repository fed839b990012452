"""What a protocol hands to the metrics."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from recommender.algorithms.data import Floats, Indexes, Interactions

PADDING = -1

# Told the share of the work that is done. It may raise to stop the run.
Advance = Callable[[float], None]


@dataclass(frozen=True, eq=False)
class Outcome:
    """One algorithm's answers. The first five fields have one entry per target.

    Each target competes for a place in one list. Under the rating protocols a list orders a user's held-out
    items; under the top-K protocols every target has a list of its own, drawn from the whole catalogue.
    """

    targets: Interactions
    predictions: Floats  # NaN where there is none
    ranks: Floats  # 1 is the top; infinite without a prediction, since such an item is never listed
    profile_sizes: Indexes
    list_of_target: Indexes
    lists: NDArray[np.int32]  # lists × positions: item rows, then PADDING
    item_shares: Floats  # p(i): each item's share of the training interactions

    @property
    def list_users(self) -> Indexes:
        users = np.zeros(len(self.lists), dtype=np.int64)
        users[self.list_of_target] = self.targets.users
        return users


def item_shares(training: Interactions, item_count: int) -> Floats:
    """Each item's share of the training interactions, its count floored at 1."""
    counts = np.bincount(training.items, minlength=item_count)
    return np.maximum(counts, 1) / max(len(training), 1)
