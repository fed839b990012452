"""95% intervals for ratios of sums."""

import math

import numpy as np
from scipy import special

from evaluation.online.logs import Floats, Ints

Interval = tuple[float, float]

DRAWS = 2000
_MOST_GROUPS = 2000  # more units than this are resampled in random groups, which has the same variance
_TAILS = (0.025, 0.975)
_Z = float(special.ndtri(_TAILS[1]))


class Resampler:
    """The Bayesian bootstrap: each draw gives every unit an exponential weight, so no ratio is ever 0 / 0."""

    def __init__(self, units: Ints) -> None:
        self._groups = units % _MOST_GROUPS
        sizes = np.bincount(self._groups).astype(np.float64)
        self._draws = np.random.default_rng(0).standard_exponential((DRAWS + 1, len(sizes)))
        self._draws[0] = 1
        # Resamples of a few people vary too little. Student's t makes up for it; the busiest count most.
        count = max(float(sizes.sum() ** 2 / (sizes**2).sum()), 2.0)
        self._stretch = (
            float(special.stdtrit(count - 1, _TAILS[1])) / _Z * math.sqrt((count + 1) / (count - 1))
        )

    def total(self, values: Floats) -> Floats:
        """The sum of a value for each row: first as logged, then in each draw."""
        return np.asarray(self._draws @ np.bincount(self._groups, values))

    def interval(self, statistic: Floats) -> Interval:
        """Of a statistic that was computed from totals."""
        value = float(statistic[0])
        low, high = (value + (np.quantile(statistic[1:], _TAILS) - value) * self._stretch).tolist()
        return min(low, value), max(high, value)


def wilson(rate: float, trials: float) -> Interval:
    pull = _Z**2 / trials
    middle = rate + pull / 2
    reach = math.sqrt(max(pull * rate * (1 - rate), 0.0) + pull**2 / 4)
    return (middle - reach) / (1 + pull), (middle + reach) / (1 + pull)


def binomial_reach(coefficients: Floats, rate: float) -> float:
    """Half the interval of Σ coefficient · click, if every row were clicked at this rate."""
    return _Z * math.sqrt(max(rate * (1 - rate), 0.0) * float((coefficients**2).sum()))


def hull(one: Interval, other: Interval) -> Interval:
    return min(one[0], other[0]), max(one[1], other[1])
