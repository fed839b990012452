"""The metrics. Each is a ratio of two sums over users, so that one bootstrap of users serves them all."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from evaluation.offline.outcome import PADDING, Outcome
from recommender.algorithms.arrays import round_predictions
from recommender.algorithms.data import Floats, Indexes, Mask

ACCURACY_CUTOFFS = (3, 4)
_LISTS_AT_ONCE = 5000


@dataclass(frozen=True, eq=False)
class Ratio:
    """Σ numerator / Σ denominator over users, or its square root. It is NaN with nothing to count."""

    numerator: Floats
    denominator: Floats
    root: bool = False

    @property
    def value(self) -> float:
        total = self.denominator.sum()
        ratio = float(self.numerator.sum() / total) if total else np.nan
        return ratio**0.5 if self.root else ratio

    @property
    def by_user(self) -> Floats:
        """Each user's own value, or NaN."""
        own = self.user_normalised()
        return np.where(own.denominator > 0, own.numerator, np.nan)

    def user_normalised(self) -> "Ratio":
        """The mean of each user's own value, over the users who have one."""
        counted = self.denominator > 0
        own = np.divide(self.numerator, self.denominator, out=np.zeros(len(counted)), where=counted)
        return Ratio(np.sqrt(own) if self.root else own, counted.astype(np.float64))


class Metrics:
    """The metrics of one outcome. A target is relevant when its rating is `relevant` or more.

    Each ratio has one entry for each of `users`, sorted rows that default to the users with a target.
    """

    def __init__(self, outcome: Outcome, relevant: float, users: Indexes | None = None) -> None:
        self.outcome = outcome
        users = np.unique(outcome.targets.users) if users is None else users
        self._target_users = np.searchsorted(users, outcome.targets.users)
        self._list_users = np.searchsorted(users, outcome.list_users)
        self.user_count = len(users)
        self._predicted = ~np.isnan(outcome.predictions)
        self.relevant = outcome.targets.values >= relevant
        self._relevant_in_list = self._sum_by_list(self.relevant)
        self._errors = np.where(self._predicted, outcome.predictions - outcome.targets.values, 0.0)

    def mae(self, among: Mask | bool = True, scale: float = 1.0) -> Ratio:
        """Mean |prediction − rating| over the predicted ratings. With the scale's range as `scale`, NMAE."""
        return self._mean_over_targets(np.abs(self._errors) / scale, self._predicted & among)

    def mse(self, root: bool = False) -> Ratio:
        """Mean (prediction − rating)² over the predicted ratings. With `root`, RMSE."""
        squared = self._mean_over_targets(self._errors**2, self._predicted)
        return Ratio(squared.numerator, squared.denominator, root)

    def accuracy(self, cutoff: float) -> Ratio:
        """The share of predicted ratings that fall on the same side of the cut-off as the rating."""
        agree = (round_predictions(self.outcome.predictions) >= cutoff) == (
            self.outcome.targets.values >= cutoff
        )
        return self._mean_over_targets(agree, self._predicted)

    def coverage(self, among: Mask | bool = True) -> Ratio:
        """The share of targets with a prediction."""
        return self._mean_over_targets(self._predicted, np.ones_like(self._predicted) & among)

    def user_coverage(self) -> Ratio:
        """The share of users with a prediction for at least one of their targets."""
        covered = self.coverage()
        return Ratio(np.sign(covered.numerator), np.sign(covered.denominator))

    def item_coverage(self) -> float:
        """The share of target items with at least one prediction."""
        items = self.outcome.targets.items
        return len(np.unique(items[self._predicted])) / len(np.unique(items))

    def recall(self, k: int, beta: float = 0.0, among: Mask | bool = True) -> Ratio:
        """Σ hit · p(i)^−β / Σ p(i)^−β over the relevant targets. β = 0 gives plain recall."""
        rarity = self.outcome.item_shares[self.outcome.targets.items] ** -beta
        return self._mean_over_targets(self.outcome.ranks <= k, rarity * (self.relevant & among))

    def precision(self, k: int) -> Ratio:
        """Hits / K, as the mean over lists. A short or empty list still divides by K."""
        return self.mean_over_lists(self._hits(k) / k)

    def f_score(self, k: int, gamma: float = 1.0) -> Ratio:
        """(1 + γ²)PR / (γ²P + R) for each list, which is 0 without a hit, as the mean over lists."""
        return self.mean_over_lists((1 + gamma**2) * self._hits(k) / (gamma**2 * self._relevant_in_list + k))

    def ndcg(self, k: int, of_predicted: bool = False) -> Ratio:
        """Σ 1 / log₂(rank + 1) over the hits, divided by that of the best list of K that could be made.

        `of_predicted` judges order alone: the best list is made of the predicted targets, and only the
        lists with both a like and a dislike among those count.
        """
        ranks = self.outcome.ranks
        gain = self._sum_by_list(np.where(self.relevant & (ranks <= k), 1 / np.log2(ranks + 1), 0.0))
        sought = (
            self._sum_by_list(self.relevant & self._predicted) if of_predicted else self._relevant_in_list
        )
        possible = np.clip(sought, 1, k).astype(np.int64)
        best = np.cumsum(1 / np.log2(np.arange(possible.max()) + 2))
        return self.mean_over_lists(
            gain / best[possible - 1], self._mixed(self._predicted) if of_predicted else None
        )

    def mrr(self, k: float = np.inf, of_predicted: bool = False) -> Ratio:
        """1 / the rank of a list's first relevant item, or 0 where none is in the top K."""
        first = np.full(len(self.outcome.lists), np.inf)
        np.minimum.at(first, self.outcome.list_of_target[self.relevant], self.outcome.ranks[self.relevant])
        counted = self._mixed(self._predicted) if of_predicted else None
        return self.mean_over_lists(np.where(first <= k, 1 / first, 0.0), counted)

    def auc(self) -> Ratio:
        """The share of a list's other candidates that a relevant target outscores, with ties as half.

        Where the protocol does not give that, the others are the list's dislikes, and only what was
        predicted counts.
        """
        if self.outcome.beaten is not None:
            known = self.relevant & ~np.isnan(self.outcome.beaten)
            return self._mean_over_targets(np.nan_to_num(self.outcome.beaten), known)
        lists, liked = self.outcome.list_of_target[self._predicted], self.relevant[self._predicted]
        scores = round_predictions(self.outcome.predictions[self._predicted])
        dislikes = np.maximum(_sum_by(lists, ~liked, len(self.outcome.lists))[lists[liked]], 1)
        # A like's rank among all, less its rank among the likes, counts the dislikes under it.
        under = _centred_ranks(scores, lists)[liked] - _centred_ranks(scores[liked], lists[liked])
        beaten, counted = np.zeros(len(self.relevant)), self.relevant & self._predicted
        beaten[counted] = 0.5 + under / dislikes
        return self._mean_over_targets(
            beaten, counted & self._mixed(self._predicted)[self.outcome.list_of_target]
        )

    def ordering_coverage(self) -> Ratio:
        """Of the lists with a like and a dislike, the share that has a prediction for one of each."""
        return self.mean_over_lists(self._mixed(self._predicted), self._mixed(True))

    def spearman(self) -> Ratio:
        """Spearman's ρ between the predictions and the ratings of a list, with mean ranks for ties.

        It counts the lists whose predicted items differ in rating. Equal predictions order nothing: ρ = 0.
        """
        outcome, count = self.outcome, len(self.outcome.lists)
        lists = outcome.list_of_target[self._predicted]
        x = _centred_ranks(round_predictions(outcome.predictions[self._predicted]), lists)
        y = _centred_ranks(outcome.targets.values[self._predicted], lists)
        xy, xx, yy = (np.bincount(lists, product, count) for product in (x * y, x * x, y * y))
        rho = np.divide(xy, np.sqrt(xx * yy), out=np.zeros(count), where=xx * yy > 0)
        return self.mean_over_lists(rho, yy > 0)

    def catalogue_coverage(self, k: int) -> float:
        """The share of the catalogue that appears in at least one top K."""
        head = self.outcome.lists[:, :k]
        return len(np.unique(head[head != PADDING])) / int(self.outcome.catalogue.sum())

    def novelty(self, k: int) -> Ratio:
        """The mean of −log₂ p(i) over a list's items, in bits, as the mean over the lists that have any."""
        head = self.outcome.lists[:, :k]
        listed = head != PADDING
        bits = (-np.log2(self.outcome.item_shares)[head] * listed).sum(axis=1)
        return self.mean_over_lists(bits / np.maximum(listed.sum(axis=1), 1), listed.any(axis=1))

    def diversity(self, k: int, features: sparse.csr_array) -> Ratio:
        """1 − the mean cosine between the ingredient sets of two items of a list.

        Items without ingredients are passed over, and so are lists left with fewer than two.
        """
        sizes = np.diff(features.indptr)
        unit = sparse.diags_array(1 / np.sqrt(np.maximum(sizes, 1))) @ features
        head = self.outcome.lists[:, :k]
        known = (head != PADDING) & (sizes[head] > 0)
        counts = known.sum(axis=1)
        members = sparse.csr_array(
            (np.ones(counts.sum()), head[known], np.r_[0, np.cumsum(counts)]), shape=(len(head), len(sizes))
        )
        # |Σv|² holds every ordered pair's cosine, and 1 for each item with itself.
        squares = np.zeros(len(head))
        for start in range(0, len(head), _LISTS_AT_ONCE):
            sums = members[start : start + _LISTS_AT_ONCE] @ unit
            sums.data **= 2
            squares[start : start + _LISTS_AT_ONCE] = sums.sum(axis=1)
        cosine = (squares - counts) / np.maximum(counts * (counts - 1), 1)
        return self.mean_over_lists(1 - cosine, counts > 1)

    def _mixed(self, among: Mask | bool) -> Mask:
        """The lists that hold both a like and a dislike."""
        return (self._sum_by_list(self.relevant & among) > 0) & (
            self._sum_by_list(~self.relevant & among) > 0
        )

    def _hits(self, k: int) -> Floats:
        return self._sum_by_list(self.relevant & (self.outcome.ranks <= k))

    def _sum_by_list(self, values: ArrayLike) -> Floats:
        return _sum_by(self.outcome.list_of_target, values, len(self.outcome.lists))

    def _mean_over_targets(self, values: Floats | Mask, weights: Floats | Mask) -> Ratio:
        users, count = self._target_users, self.user_count
        return Ratio(_sum_by(users, values * weights, count), _sum_by(users, weights, count))

    def mean_over_lists(self, values: Floats | Mask, counted: Mask | None = None) -> Ratio:
        """By default over the lists that had a relevant item to find."""
        counted = self._relevant_in_list > 0 if counted is None else counted
        users, count = self._list_users, self.user_count
        return Ratio(_sum_by(users, values * counted, count), _sum_by(users, counted, count))


def share_beaten(scores: Floats, others: Floats) -> Floats:
    """For each score, the share of `others` under it, with ties as half. NaN is the lowest score."""
    if not len(others):
        return np.full(len(scores), np.nan)
    ordered, sought = np.sort(np.fmax(others, -np.inf)), np.fmax(scores, -np.inf)
    return (ordered.searchsorted(sought) + ordered.searchsorted(sought, "right")) / (2 * len(others))


def _sum_by(groups: Indexes, values: ArrayLike, count: int) -> Floats:
    return np.bincount(groups, np.asarray(values, dtype=np.float64), count).astype(np.float64, copy=False)


def _centred_ranks(values: Floats, groups: Indexes) -> Floats:
    """Each value's mean rank within its group, less the group's mean rank."""
    keys = groups * (len(values) + 1) + np.unique(values, return_inverse=True)[1]

    def middle(of: Indexes) -> Floats:
        _, inverse, counts = np.unique(of, return_inverse=True, return_counts=True)
        return np.asarray((np.cumsum(counts) - counts / 2)[inverse], dtype=np.float64)

    return middle(keys) - middle(groups)
