"""How many people an experiment needs. It does not count on CUPED."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from evaluation.online.errors import OnlineError
from evaluation.online.logs import Floats
from evaluation.online.sequential import ALPHA, DEFAULT_LIFT, FEWEST_USERS, boundary

POWER = 0.8
# The normal approximation flatters a test on skewed data, so the estimate aims a little above `POWER`.
_POWER_AIMED_AT = 0.82
_LIMITS = {
    "baseline": (0.001, 0.99),
    "lift": (0.005, 10),
    "per_person": (1, 100_000),
    "activity_spread": (0, 10),
    "correlation": (0, 1),
}


@dataclass(frozen=True)
class Assumptions:
    baseline: float = 0.1  # the control's rate
    lift: float = DEFAULT_LIFT  # the smallest relative change that is worth finding
    per_person: float = 40  # the mean number of lists, or of whatever else the rate is over
    activity_spread: float = 1.0  # that number's standard deviation between people, over its mean
    correlation: float = 0.05  # between two of one person's outcomes: how much people differ in their rate

    def __post_init__(self) -> None:
        for name, (least, most) in _LIMITS.items():
            if not least <= getattr(self, name) <= most:
                raise OnlineError(f"{name} must be from {least} to {most:,}, not {getattr(self, name)}.")
        if self.target >= 1:
            raise OnlineError(f"A rate of {self.baseline:.1%} cannot rise by {self.lift:.0%}.")

    @property
    def target(self) -> float:
        return self.baseline * (1 + self.lift)

    @classmethod
    def measured(cls, successes: Floats, trials: Floats) -> "Assumptions | None":
        """From each person's counts, by moments. None where there are too few people or successes."""
        successes, trials = successes[trials > 0], trials[trials > 0]
        if len(trials) < FEWEST_USERS or not 0.001 <= (rate := float(successes.sum() / trials.sum())) < 0.99:
            return None
        excess = np.square(successes - rate * trials).sum() / (rate * (1 - rate)) - trials.sum()
        correlation = float(np.clip(excess / max((trials * (trials - 1)).sum(), 1), 0, 1))
        spread = min(float(trials.std() / trials.mean()), 10)
        lift = min(DEFAULT_LIFT, (1 / rate - 1) / 2)
        return cls(rate, lift, min(float(trials.mean()), 100_000), spread, correlation)


@dataclass(frozen=True)
class SampleSize:
    people: int
    per_arm: list[int]
    fixed_horizon: int | None  # what a test that may be read only once would need; None for interleaving


def sample_size(
    assumed: Assumptions, weights: Sequence[float] = (1, 1), crossover: bool = False
) -> SampleSize:
    """For `POWER` to find the lift in any one arm against the first."""
    shares = [1.0 if crossover else weight / sum(weights) for weight in weights]
    control, treated = (
        _variance(assumed, rate, len(weights) if crossover else 0)
        for rate in (assumed.baseline, assumed.target)
    )
    unit = (control / shares[0] + treated / min(shares[1:])) / (assumed.target - assumed.baseline) ** 2
    if crossover:  # pairing takes out a person's own rate, but not their gain, which is in proportion to it
        unit += (
            assumed.correlation * (1 - assumed.baseline) / assumed.baseline * (1 + assumed.activity_spread**2)
        )
    alpha, z = ALPHA / (len(weights) - 1), NormalDist().inv_cdf
    narrowest = min(boundary(r / 4, alpha) for r in range(4, 100))
    people = math.ceil(max(unit * (narrowest + z(_POWER_AIMED_AT)) ** 2, FEWEST_USERS / min(shares)))
    fixed = math.ceil(unit * (z(1 - alpha / 2) + z(POWER)) ** 2)
    per_arm, fixed_per_arm = ([math.ceil(total * share) for share in shares] for total in (people, fixed))
    if crossover:
        return SampleSize(people, per_arm, fixed)
    return SampleSize(sum(per_arm), per_arm, sum(fixed_per_arm))


def _variance(assumed: Assumptions, rate: float, crossover_arms: int) -> float:
    """Of an arm's rate, times its number of people. A lift multiplies every person's own rate."""
    between = assumed.correlation * (1 - assumed.baseline) / assumed.baseline * rate**2
    within = max(rate * (1 - rate) - between, 0)
    if crossover_arms:  # each person is their own control, and their lists fall to the arms by chance
        return (within + between) * crossover_arms / assumed.per_person
    return within / assumed.per_person + between * (1 + assumed.activity_spread**2)
