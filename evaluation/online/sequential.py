"""Comparing two arms by person, with intervals that hold however often they are looked at.

A metric is a ratio of sums over people, R = Σx / Σn. By the delta method a person moves it by
(x − R·n) / Σn. The variance of a difference sums, over people, the square of how far each moves one arm less
the other, which pairs whoever was in both.

The interval is the asymptotic confidence sequence of a normal mixture: with effects drawn from N(0, τ²), and
r = τ² / variance, it is the difference ± standard error · √((1 + 1/r) · log((1 + r) / α²)).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evaluation.online.logs import Floats, Ints

ALPHA = 0.05
FEWEST_USERS = 30
DEFAULT_LIFT = 0.2
MISMATCH_P = 0.001

# τ as a share of the planned effect. It makes the interval narrowest at about the planned sample size.
MIXTURE_SHARE = 0.735
# For amounts, which have no natural baseline, τ is in standard deviations between people.
_MIXTURE_DEVIATIONS = 0.4


@dataclass(frozen=True, eq=False)
class Sums:
    """One arm's x and n for every person of the experiment; both are 0 for whoever was not in it."""

    x: Floats
    n: Floats

    @cached_property
    def users(self) -> int:
        return int(np.count_nonzero(self.n))

    @cached_property
    def total(self) -> float:
        return float(self.n.sum())

    @cached_property
    def value(self) -> float | None:
        return float(self.x.sum()) / self.total if self.total else None

    def by_unit(self, units: Ints) -> "Sums":
        """Housemates added up, so that they count as one."""
        x, n = (np.bincount(units, side, len(units)).astype(float) for side in (self.x, self.n))
        return Sums(x, n)

    @cached_property
    def influence(self) -> Floats:
        """A busy person pulls the ratio towards their own, which hides their residual. The root undoes it."""
        others = np.maximum(1 - self.n / self.total, 1e-9)
        return np.asarray((self.x - (self.value or 0) * self.n) / self.total / np.sqrt(others))


@dataclass(frozen=True)
class Effect:
    """An arm less the control. `interval` and `p` are corrected for the number of arms."""

    difference: float | None = None
    relative: float | None = None
    interval: tuple[float, float] | None = None
    p: float | None = None
    p_uncorrected: float | None = None
    variance_removed: float | None = None  # by CUPED, as a share; None where it was not tried
    unadjusted: float | None = None  # the plain difference, where CUPED has changed it


def sums_by_arm(
    arms: Ints, users: Ints, x: Floats | Ints, n: Floats | Ints, shape: tuple[int, int]
) -> list[Sums]:
    """Rows of x and n added up for each of `shape`'s arms and people."""
    cells = arms.astype(np.int64) * shape[1] + users
    xs, ns = (np.bincount(cells, side, shape[0] * shape[1]).astype(float).reshape(shape) for side in (x, n))
    return [Sums(*sides) for sides in zip(xs, ns, strict=True)]


def boundary(r: float, alpha: float) -> float:
    """How many standard errors the interval reaches."""
    return math.sqrt((1 + 1 / r) * math.log((1 + r) / alpha**2))


def compare(control: Sums, arm: Sums, *, lift: float | None = DEFAULT_LIFT, comparisons: int = 1) -> Effect:
    """`lift` is the relative change in a rate that the test is tuned to; None for an amount."""
    if control.value is None or arm.value is None:
        return Effect()
    difference = arm.value - control.value
    relative = difference / control.value if control.value > 0 else None
    if min(control.users, arm.users) < FEWEST_USERS:
        return Effect(difference, relative)
    variance = variance_of_difference(control, arm)
    r = _mixture(control, arm, lift) ** 2 / variance or 1.0
    radius = math.sqrt(variance) * boundary(r, ALPHA / comparisons)
    evidence = r / (1 + r) * difference**2 / variance / 2 - math.log1p(r) / 2
    p = math.exp(-max(evidence, 0))
    return Effect(
        difference, relative, (difference - radius, difference + radius), min(1.0, p * comparisons), p
    )


def variance_of_difference(control: Sums, arm: Sums) -> float:
    # People who all did the same show no variance. One event more or less is the least doubt there can be.
    return max(float(np.square(arm.influence - control.influence).sum()), control.total**-2 + arm.total**-2)


def _mixture(control: Sums, arm: Sums, lift: float | None) -> float:
    if lift is None:
        spread = sum(side.users * float(np.square(side.influence).sum()) for side in (control, arm)) / 2
        return _MIXTURE_DEVIATIONS * math.sqrt(spread)
    pooled = max(float(control.x.sum() + arm.x.sum()), 1) / (control.total + arm.total)
    return MIXTURE_SHARE * abs(lift) * pooled


def sample_ratio_p(assigned: Sequence[int], weights: Sequence[float]) -> float | None:
    """Pearson's χ² test of the people in each arm against the arms' weights."""
    if len(assigned) < 2 or not sum(assigned):
        return None
    expected = sum(assigned) * np.asarray(weights, float) / sum(weights)
    return _chi_squared_tail(
        float((np.square(np.asarray(assigned) - expected) / expected).sum()), len(assigned) - 1
    )


def _chi_squared_tail(statistic: float, degrees: int) -> float:
    """The closed form for whole degrees of freedom. Importing scipy would take longer than a small report."""
    half = statistic / 2
    if not half:
        return 1.0
    tail = math.erfc(math.sqrt(half)) if degrees % 2 else 0.0
    powers = (step + degrees % 2 / 2 for step in range(degrees // 2))
    return min(1.0, tail + sum(math.exp(a * math.log(half) - half - math.lgamma(a + 1)) for a in powers))
