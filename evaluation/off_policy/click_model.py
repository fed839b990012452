"""The click model of the doubly robust estimate: a rate for each position, times a factor for each item."""

import numpy as np

from evaluation.off_policy.sample import Sample
from evaluation.online.logs import Floats, Ints, Mask

FOLDS = 5
# A position or an item starts as an average one that has had this many clicks.
_PRIOR_CLICKS = 5.0


def cross_fitted(sample: Sample) -> tuple[Floats, Floats]:
    """For each row, the chance of a click on the logged item, and on whatever the target would put there.

    A row's model is fitted on other people's rows only, so that it cannot explain away the row's own click.
    """
    logged, targeted = np.zeros(len(sample)), np.zeros(len(sample))
    for fold in range(FOLDS):
        held = sample.units % FOLDS == fold
        rates, factors = _fit(sample, ~held)
        rates = rates[sample.positions[held]]
        logged[held] = rates * factors[sample.items[held]]
        targeted[held] = rates * (sample.target @ factors)[sample.slots[held]]
    return logged, targeted


def _fit(sample: Sample, rows: Mask) -> tuple[Floats, Floats]:
    clicks, positions, items = sample.clicks[rows], sample.positions[rows], sample.items[rows]
    mean = clicks.sum() / max(len(clicks), 1)
    rates = mean * _factors(positions, clicks, np.full(len(clicks), mean), int(sample.positions.max()) + 1)
    return rates, _factors(items, clicks, rates[positions], sample.target.shape[1])


def _factors(groups: Ints, clicks: Floats, expected: Floats, size: int) -> Floats:
    got, due = (np.bincount(groups, values, size) + _PRIOR_CLICKS for values in (clicks, expected))
    return np.asarray(got / due)
