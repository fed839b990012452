"""Which of two interleaved rankers people prefer, with an interval that holds however often it is looked at.

A unit (a person, or a household) that accepted n suggestions, a share s of them the second ranker's, has the
weight w = n / (1 + n / `MOST_WEIGHT`). The preference is the weighted mean of s. Against a value θ, let
S = Σ w (s − θ) and V = Σ w² (s − θ)². The evidence is the normal mixture
√(ρ / (V + ρ)) · exp(S² / 2 (V + ρ)), and the interval spans every θ at which that stays under 1 / α. V is
taken about θ and not about the estimate, so a few people who happen to agree cannot narrow the interval.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from evaluation.online.logs import Floats
from evaluation.online.sample_size import Assumptions
from evaluation.online.sequential import ALPHA

FEWEST_UNITS = 10
MOST_WEIGHT = 10  # in acceptances. People differ, so a keen person's hundredth says little that is new

_MIXTURE = 3.0  # ρ. The interval is narrowest at a few dozen people
_SHARES = np.arange(1001) / 1000
_EVEN = 500
_TASTE_SPREAD = 0.1  # assumed of the preference, between people
_RIVALRY = 1.5  # side by side, the better ranker also takes clicks from the other. From the simulation
_MOST_PEOPLE = 10**7


@dataclass(frozen=True)
class Preference:
    units: int  # who accepted anything
    share: float | None = None  # for the second ranker; 0.5 is no preference
    interval: tuple[float, float] | None = None
    p: float | None = None
    winner: int | None = None  # 0 for the first ranker, 1 for the second


def preference(wins_a: ArrayLike, wins_b: ArrayLike) -> Preference:
    """From each unit's accepted items of the first ranker, and of the second."""
    second = np.asarray(wins_b, float)
    counts = np.asarray(wins_a, float) + second
    shares, weights = second[counts > 0] / counts[counts > 0], _weights(counts[counts > 0])
    if not len(shares):
        return Preference(0)
    share = float(np.average(shares, weights=weights))
    if len(shares) < FEWEST_UNITS:
        return Preference(len(shares), share)
    squares = weights**2
    spread = squares @ shares**2 - 2 * _SHARES * (squares @ shares) + _SHARES**2 * squares.sum()
    evidence = _log_evidence(weights.sum() * (share - _SHARES), spread)
    kept = np.append(_SHARES[evidence < -math.log(ALPHA)], share)
    low, high = float(kept.min()), float(kept.max())
    other_side = evidence[: _EVEN + 1] if share > 0.5 else evidence[_EVEN:]
    winner = 1 if low > 0.5 else 0 if high < 0.5 else None
    return Preference(len(shares), share, (low, high), math.exp(-max(other_side.min(), 0)), winner)


def people_needed(assumed: Assumptions, share: float | None = None) -> int:
    """For a power of 80% to find the preference `share`: by default, the one that the lift would give."""
    # A list counts once in a CTR however much in it appeals, so its appeal rises by more than the lift.
    odds = (math.log1p(-assumed.target) / math.log1p(-assumed.baseline)) ** _RIVALRY
    gap = abs((share or odds / (1 + odds)) - 0.5)
    # People's acceptances: log-normal means, for their activity and their readiness, and Poisson about those.
    readiness = assumed.correlation * (1 - assumed.baseline) / assumed.baseline
    sigma = math.sqrt(math.log1p(assumed.activity_spread**2) + math.log1p(readiness))
    chance = np.random.default_rng(0)
    means = assumed.baseline * assumed.per_person * chance.lognormal(-(sigma**2) / 2, sigma, 20_000)
    counts = chance.poisson(np.minimum(means, 1e6))
    weights = _weights(counts)
    noise = np.mean(weights**2 * (0.25 / np.maximum(counts, 1) + _TASTE_SPREAD**2))
    people = np.unique(np.geomspace(FEWEST_UNITS, _MOST_PEOPLE, 1500).round())
    unlucky = people * weights.mean() * gap - NormalDist().inv_cdf(0.8) * np.sqrt(people * noise)
    evidence = _log_evidence(np.maximum(unlucky, 0), people * (noise + np.mean(weights**2) * gap**2))
    enough = (evidence >= -math.log(ALPHA)) & (people * np.mean(counts > 0) >= FEWEST_UNITS)
    return int(people[enough].min(initial=_MOST_PEOPLE))


def _weights(counts: ArrayLike) -> Floats:
    counts = np.asarray(counts, float)
    return np.asarray(counts / (1 + counts / MOST_WEIGHT))


def _log_evidence(lead: Floats, spread: Floats) -> Floats:
    return np.asarray(lead**2 / (spread + _MIXTURE) / 2 - np.log1p(spread / _MIXTURE) / 2)
