"""Intervals and paired comparisons from a bootstrap of users, since one user's events are not independent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import special

from evaluation.offline.metrics import Ratio
from recommender.algorithms.data import Floats

LEVEL = 0.95
_BOOTSTRAP_STREAM = 2
_WEIGHTS_AT_ONCE = 2_000_000
_NO_DIFFERENCE = 1e-12

Interval = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Estimate:
    """A metric's value, and its value in each resample. Runs with one seed share their resamples."""

    value: float
    resampled: Floats
    users: int
    by_user: Floats | None = None  # one value for each user of the data, NaN where they have none
    by_seed: tuple[float, ...] = ()
    better: str = ""  # of a researcher's own metric: higher, lower or neither

    @property
    def interval(self) -> Interval | None:
        return _percentiles(self.resampled) if self.users > 1 else None


@dataclass(frozen=True)
class Comparison:
    """`algorithm` less `against` on one metric. `p_holm` is corrected for all pairs on that metric."""

    metric: str
    algorithm: str
    against: str
    difference: float
    interval: Interval
    p: float
    p_holm: float

    @property
    def significant(self) -> bool:
        return self.p_holm < 1 - LEVEL


def bootstrap(ratios: Sequence[Ratio], resamples: int, seed: int) -> list[Estimate]:
    """Estimate every ratio on the same resamples of users."""
    sums = np.stack([side for ratio in ratios for side in (ratio.numerator, ratio.denominator)])
    users = sums.shape[1]
    generator = np.random.default_rng([seed, _BOOTSTRAP_STREAM])
    totals = np.empty((len(sums), resamples))
    step = max(1, _WEIGHTS_AT_ONCE // users)
    for start in range(0, resamples, step):
        count = min(step, resamples - start)
        drawn = generator.integers(users, size=(count, users)) + users * np.arange(count)[:, None]
        weights = np.bincount(drawn.ravel(), minlength=count * users).reshape(count, users)
        totals[:, start : start + count] = sums @ weights.T.astype(np.float64)
    with np.errstate(invalid="ignore", divide="ignore"):
        values = totals[0::2] / totals[1::2]
    return [
        Estimate(ratio.value, np.sqrt(row) if ratio.root else row, int(np.count_nonzero(ratio.denominator)))
        for ratio, row in zip(ratios, values, strict=True)
    ]


def compare(metric: str, estimates: Mapping[str, Estimate]) -> list[Comparison]:
    """Every pair of algorithms. p is from Student's t, with the bootstrap's standard error."""
    tested = []
    for (name, one), (other_name, other) in combinations(estimates.items(), 2):
        differences = one.resampled - other.resampled
        users, interval = min(one.users, other.users), _percentiles(differences)
        if users > 1 and interval:
            difference = one.value - other.value
            p = _p_value(difference, float(np.nanstd(differences)), users)
            tested.append((name, other_name, difference, interval, p))
    corrected = holm([row[-1] for row in tested])
    return [Comparison(metric, *row, p_holm) for row, p_holm in zip(tested, corrected, strict=True)]


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction: the i-th smallest of m is multiplied by m − i + 1, keeping their order."""
    order = np.argsort(p_values, kind="stable")
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return [min(float(p), 1.0) for p in corrected]


def _p_value(difference: float, error: float, users: int) -> float:
    if abs(difference) < _NO_DIFFERENCE:
        return 1.0
    # No test of a few users can show more than the sign test does when all of them agree.
    floor = 2.0 ** (1 - users)
    if error < _NO_DIFFERENCE:
        return floor
    t = abs(difference) / (error * (users / (users - 1)) ** 0.5)
    return max(floor, float(2 * special.stdtr(users - 1, -t)))


def _percentiles(values: Floats) -> Interval | None:
    known = np.sort(values[~np.isnan(values)])
    if len(known) < 2:
        return None
    tail = int((1 - LEVEL) / 2 * len(known))
    return float(known[tail]), float(known[-1 - tail])
