"""What a protocol hands to the metrics."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from recommender.algorithms.data import Floats, Indexes, Interactions, Mask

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
    beaten: Floats | None = None  # for each target, the share of the other candidates that it outscores
    list_scores: Floats | None = None  # shaped as `lists`; without it, the targets' predictions stand in
    list_times: Floats | None = None  # when each list was asked for
    diet_fits: Mask | None = None  # for each item, where the run has a diet
    diet_unknown: Mask | None = None  # the items that fail the diet only for want of a figure
    held_out: "Outcome | None" = None  # every rating of a test file, as the rating protocols would give it
    diet_fits_serving: Mask | None = None  # as `diet_fits`, but for one whole serving, not any portion
    candidates: Mask | None = None  # the items that a list may hold, where that is not all of them

    @property
    def catalogue(self) -> Mask:
        return np.ones(len(self.item_shares), dtype=bool) if self.candidates is None else self.candidates

    @property
    def list_users(self) -> Indexes:
        users = np.zeros(len(self.lists), dtype=np.int64)
        users[self.list_of_target] = self.targets.users
        return users

    @property
    def scores_in_lists(self) -> Floats:
        if self.list_scores is not None:
            return self.list_scores
        scores, shown = np.full(self.lists.shape, np.nan), self.ranks <= self.lists.shape[1]
        scores[self.list_of_target[shown], self.ranks[shown].astype(np.int64) - 1] = self.predictions[shown]
        return scores


def item_shares(training: Interactions, item_count: int) -> Floats:
    """Each item's share of the training interactions, its count floored at 1."""
    counts = np.bincount(training.items, minlength=item_count)
    return np.maximum(counts, 1) / max(len(training), 1)
