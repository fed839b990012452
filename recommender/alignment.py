"""Laying today's catalogue out in the order that a model was trained on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from recommender.algorithms.data import Indexes, Items, Mask


@dataclass(frozen=True, eq=False)
class Alignment:
    """The model's items and features keep their numbers, new ones follow, and deleted items are empty."""

    catalogue: Items
    items: Items
    positions: Indexes  # in the catalogue, of each of the model's items; -1 for a deleted one
    rows: Indexes  # in the model, of each item of the catalogue
    feature_columns: dict[str, int]
    same_order: bool

    _latest: ClassVar["Alignment | None"] = None

    @classmethod
    def of(cls, item_ids: Indexes, feature_names: Sequence[str], catalogue: Items) -> "Alignment":
        ids = np.concatenate([item_ids, catalogue.ids[~np.isin(catalogue.ids, item_ids)]]).astype(np.int64)
        names = list(dict.fromkeys([*feature_names, *catalogue.feature_names]))
        # Models that are laid out alike share one, and so its content: a third of a large model's memory.
        latest = cls._latest
        if latest is None or not latest._is_of(ids, names, catalogue):
            latest = cls._latest = cls._laid_out(ids, names, catalogue)
        return latest

    def _is_of(self, ids: Indexes, names: list[str], catalogue: Items) -> bool:
        items = self.items
        return catalogue is self.catalogue and names == items.feature_names and np.array_equal(ids, items.ids)

    @classmethod
    def _laid_out(cls, ids: Indexes, names: list[str], catalogue: Items) -> "Alignment":
        positions = find(catalogue.ids, ids)
        present = np.flatnonzero(positions >= 0)
        rows = np.empty(len(catalogue), dtype=np.int64)
        rows[positions[present]] = present

        columns = {name: column for column, name in enumerate(names)}
        same_order = bool(np.array_equal(ids, catalogue.ids))
        if same_order and names == catalogue.feature_names:
            return cls(catalogue, catalogue, positions, rows, columns, same_order)

        renumbered = np.array([columns[name] for name in catalogue.feature_names], dtype=np.int32)
        source = catalogue.features
        # The last row is empty, and is what position -1 picks.
        padded = sparse.csr_array(
            (source.data, renumbered[source.indices], np.append(source.indptr, source.indptr[-1])),
            shape=(len(catalogue) + 1, len(columns)),
        )
        features = padded[positions]
        features.sort_indices()
        titles, measures, tags = catalogue.titles, catalogue.measures, catalogue.tags
        if not same_order:
            places = positions.tolist()
            titles = None if titles is None else [titles[place] if place >= 0 else "" for place in places]
            tags = None if tags is None else [tags[place] if place >= 0 else () for place in places]
            measures = {key: np.append(values, np.nan)[positions] for key, values in measures.items()}
        items = Items(ids, features, names, titles, measures, tags)
        return cls(catalogue, items, positions, rows, columns, same_order)

    def to_model(self, mask: Mask) -> Mask:
        return mask if self.same_order else np.append(mask, False)[self.positions]


def find(sorted_ids: Indexes, wanted: Indexes) -> Indexes:
    """Where each wanted id is, or -1."""
    if not len(sorted_ids):
        return np.full(len(wanted), -1, dtype=np.int64)
    places = np.searchsorted(sorted_ids, wanted).clip(max=len(sorted_ids) - 1)
    return np.where(sorted_ids[places] == wanted, places, -1).astype(np.int64)
