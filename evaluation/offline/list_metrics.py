"""Metrics of what the lists hold, whether or not it was sought: spread, fit to taste, health and diet."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from evaluation.offline.data import Data
from evaluation.offline.metrics import Metrics, Ratio
from evaluation.offline.outcome import PADDING, Outcome
from recommender.algorithms.data import Floats, Items, Mask

HEAD_SHARE = 0.2
# Above these a portion gets a red light on the UK's front-of-pack label (Department of Health and Food
# Standards Agency). 1.8 g of salt is 720 mg of sodium. Its green and amber bands are per 100 g, and a
# serving's weight is seldom known, so they are not used.
RED_LIGHTS = {"fat_g": 21.0, "saturated_fat_g": 6.0, "sugar_g": 27.0, "sodium_mg": 720.0}
_SMOOTHING = 0.01
_LISTS_AT_ONCE = 5000


def mean_of_items(metrics: Metrics, k: int, values: Floats | Mask) -> Ratio:
    """The mean of a value over a list's items, as the mean over lists. NaN is passed over, not taken as 0."""
    head = metrics.outcome.lists[:, :k]
    listed = np.asarray(values, dtype=np.float64)[head]
    known = (head != PADDING) & ~np.isnan(listed)
    means = np.where(known, listed, 0).sum(axis=1) / np.maximum(known.sum(axis=1), 1)
    return metrics.mean_over_lists(means, known.any(axis=1))


def gini(outcome: Outcome, k: int) -> float:
    """Σ (2j − n − 1) · x(j) / ((n − 1) Σ x), with x(j) the j-th smallest number of lists that hold an item.

    It is 0 where all n items are listed equally often, and 1 where one item has every place.
    """
    head, catalogue = outcome.lists[:, :k], outcome.catalogue
    counts = np.sort(np.bincount(head[head != PADDING], minlength=len(catalogue))[catalogue])
    size = len(counts)
    if size < 2 or not counts.any():
        return np.nan
    return float((2 * np.arange(1, size + 1) - size - 1) @ counts / ((size - 1) * counts.sum()))


def long_tail(outcome: Outcome) -> Mask:
    """The items outside the most rated fifth. Those that tie across its edge are all in the tail."""
    falling = np.sort(outcome.item_shares[outcome.catalogue])[::-1]
    return np.asarray(outcome.item_shares <= falling[int(HEAD_SHARE * len(falling))])


def healthiness(measures: Mapping[str, Floats]) -> Floats | None:
    """Each item's share of the four lights that are not red, or NaN unless all four are known."""
    if not RED_LIGHTS.keys() & measures.keys():
        return None
    amounts = np.array(np.broadcast_arrays(*(measures.get(name, np.nan) for name in RED_LIGHTS)))
    under = amounts <= np.array(list(RED_LIGHTS.values()))[:, None]
    return np.where(np.isnan(amounts).any(axis=0), np.nan, under.mean(axis=0))


class Calibration:
    """Steck's KL(p ‖ 0.99 q + 0.01 p) in bits: p is the mix of kinds that a user likes, q that of a list.

    A recipe's weight is split evenly among its kinds. A recipe of no kind is passed over, and so is a list
    whose p or q is then empty.
    """

    def __init__(self, data: Data, relevant: float) -> None:
        self._kinds = _rows_summing_to_one(_kinds_of(data.items))
        liked = data.ratings.take(data.ratings.values >= relevant)
        shape = (len(data.user_ids), len(data.items))
        likes = sparse.csr_array((np.ones(len(liked)), (liked.users, liked.items)), shape=shape)
        self._tastes = _rows_summing_to_one(likes @ self._kinds).sorted_indices()

    @property
    def possible(self) -> bool:
        return bool(self._tastes.nnz)

    def error(self, metrics: Metrics, k: int) -> Ratio:
        head, users = metrics.outcome.lists[:, :k], metrics.outcome.list_users
        errors, counted = np.zeros(len(head)), np.diff(self._tastes.indptr)[users] > 0
        for start in range(0, len(head), _LISTS_AT_ONCE):
            block = slice(start, start + _LISTS_AT_ONCE)
            rows, places = np.nonzero(head[block] != PADDING)
            shape = (len(head[block]), self._kinds.shape[0])
            members = sparse.csr_array((np.ones(len(rows)), (rows, head[block][rows, places])), shape=shape)
            q = _rows_summing_to_one(members @ self._kinds).tocoo()
            counted[block] &= np.bincount(q.row, minlength=shape[0]) > 0
            if q.nnz:
                p = np.asarray(self._tastes[users[block][q.row], q.col]).ravel()
                # A list with none of the user's kinds scores −log 0.01, so only the shared ones need summing.
                gain = p * np.log2(1 + (1 / _SMOOTHING - 1) * q.data / np.where(p > 0, p, 1))
                errors[block] = -np.log2(_SMOOTHING) - np.bincount(q.row, gain, shape[0])
        return metrics.mean_over_lists(np.maximum(errors, 0), counted)


def _kinds_of(items: Items) -> sparse.csr_array:
    """Items × tags, or items × ingredients where the data has no tags."""
    if not items.tags or not any(items.tags):
        return items.features
    columns: dict[str, int] = {}
    held = [{columns.setdefault(tag, len(columns)) for tag in tags} for tags in items.tags]
    starts, flat = np.cumsum([0, *map(len, held)]), [column for row in held for column in row]
    return sparse.csr_array((np.ones(len(flat)), flat, starts), shape=(len(items), len(columns)))


def _rows_summing_to_one(matrix: sparse.csr_array) -> sparse.csr_array:
    sums = np.asarray(matrix.sum(axis=1), dtype=np.float64)
    return sparse.csr_array(sparse.diags_array(1 / np.where(sums > 0, sums, 1)) @ matrix)
