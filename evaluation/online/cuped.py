"""CUPED: taking out of a difference what people's behaviour before the start had already foretold.

A unit's covariate is c = x − R·n over the weeks before the start, where R is everyone's rate then. Someone
with no history has c = 0, "as usual", and stays in. Since c was fixed before any arm was, its mean is the
same in every arm but for chance, so subtracting θ·c from each outcome takes out noise and adds no bias.

Each unit's θ is fitted on all the others. Fitted on itself too, a very active unit would explain itself away,
and the interval would be too narrow.
"""

from dataclasses import dataclass, replace

import numpy as np

from evaluation.online.logs import Floats, Mask
from evaluation.online.sequential import Effect, Sums, compare, variance_of_difference

FEWEST_WITH_HISTORY = 10
_WORTH_ADJUSTING = 0.01  # of the variance


@dataclass(frozen=True, eq=False)
class History:
    """What each unit did before the start, and which were assigned to the two arms being compared."""

    before: Sums
    in_control: Mask
    in_arm: Mask


def compare_adjusted(
    control: Sums, arm: Sums, history: History, *, lift: float | None, comparisons: int = 1
) -> Effect:
    """As `compare`. The plain comparison stands where too few have a history, or it foretells nothing."""
    plain = compare(control, arm, lift=lift, comparisons=comparisons)
    known = np.count_nonzero(history.before.n[history.in_control | history.in_arm])
    if plain.interval is None or known < FEWEST_WITH_HISTORY:
        return plain
    sides = _adjusted(control, arm, history)
    removed = 1 - variance_of_difference(*sides) / variance_of_difference(control, arm)
    if removed < _WORTH_ADJUSTING:
        return replace(plain, variance_removed=0.0)
    adjusted = compare(*sides, lift=lift, comparisons=comparisons)
    return replace(adjusted, variance_removed=removed, unadjusted=plain.difference)


def _adjusted(control: Sums, arm: Sums, history: History) -> tuple[Sums, Sums]:
    before, compared = history.before, history.in_control | history.in_arm
    covariate = before.x - (before.value or 0) * before.n
    covariate = np.where(compared, covariate - covariate[compared].mean(), 0)
    # In units of the rate, so that arms with longer lists or busier people share one θ.
    sides = [(control, history.in_control), (arm, history.in_arm)]
    exposures = [side.total / np.count_nonzero(members) for side, members in sides]
    residuals = np.zeros(len(covariate))
    for (side, _), exposure in zip(sides, exposures, strict=True):
        residuals += (side.x - (side.value or 0) * side.n) / exposure
    foretold = _slopes_without_each(covariate, residuals) * covariate
    first, second = (
        Sums(side.x - foretold * members * exposure, side.n)
        for (side, members), exposure in zip(sides, exposures, strict=True)
    )
    return first, second


def _slopes_without_each(covariate: Floats, residuals: Floats) -> Floats:
    products, squares = covariate * residuals, np.square(covariate)
    spread = squares.sum() - squares
    slopes = np.zeros(len(spread))
    np.divide(products.sum() - products, spread, out=slopes, where=spread > 1e-9)
    return slopes
