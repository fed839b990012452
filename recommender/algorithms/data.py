"""What algorithms learn from. Users, items and features are row and column numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Indexes = NDArray[np.int64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Items:
    """The catalogue. `features` is a binary items × features matrix, with no columns where none are known."""

    ids: NDArray[Any]
    features: sparse.csr_array
    feature_names: Sequence[str]
    titles: Sequence[str] | None = None
    # A number for each item, NaN where unknown: "minutes", and nutrients for a serving such as "energy_kcal".
    measures: Mapping[str, Floats] = field(default_factory=dict)
    tags: Sequence[Sequence[str]] | None = None  # for each item, in lower case: its cuisine, method and so on

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Indexes) -> "Items":
        """These items, with only the features that they hold."""
        features = sparse.csr_array(self.features[rows])
        used, places = np.unique(features.indices), rows.tolist()
        return Items(
            self.ids[rows],
            sparse.csr_array(features[:, used]).sorted_indices(),
            [self.feature_names[column] for column in used],
            None if self.titles is None else [self.titles[row] for row in places],
            {key: values[rows] for key, values in self.measures.items()},
            None if self.tags is None else [self.tags[row] for row in places],
        )


@dataclass(frozen=True, eq=False)
class Interactions:
    """Parallel arrays, one row per user and item. Values are 1–5; times are seconds since the epoch."""

    users: Indexes
    items: Indexes
    values: Floats
    times: Floats | None = None

    def __len__(self) -> int:
        return len(self.users)

    def take(self, rows: Indexes | Mask | slice) -> "Interactions":
        times = None if self.times is None else self.times[rows]
        return Interactions(self.users[rows], self.items[rows], self.values[rows], times)


@dataclass(frozen=True, eq=False)
class Dataset:
    """`user_ids` is sorted (as numbers where all are numbers), so the smaller row is the smaller id."""

    user_ids: NDArray[Any]
    items: Items
    interactions: Interactions


@dataclass(frozen=True, eq=False)
class Profile:
    """One person's history as it is now. It replaces whatever the training data held for them."""

    items: Indexes
    values: Floats
    times: Floats | None = None
    user: int | None = None  # their row in the training data, so that they are not their own neighbour
    now: float | None = None
    taste: Mapping[int, float] = field(default_factory=dict)  # feature -> their own correction, -1 to 1
