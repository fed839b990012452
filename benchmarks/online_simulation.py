"""Simulated A/B tests, in which people differ widely in how much they plan and how readily they click."""

from dataclasses import dataclass

import numpy as np

from evaluation.online.cuped import History, compare_adjusted
from evaluation.online.sample_size import Assumptions
from evaluation.online.sequential import Sums, compare

DAYS = 28


@dataclass(frozen=True)
class Outcomes:
    """Shares of the simulated tests in which an arm's interval left out zero."""

    on_the_last_day: float
    on_any_day: float
    fixed_on_any_day: float  # of an ordinary 95% interval, wrongly read every day
    variance_removed: float = 0.0  # by CUPED, on the last day


def simulate(assumed, people, *, tests, lift=0.0, arms=2, crossover=False, seed=0, history=0.0) -> Outcomes:
    """Activity is log-normal and a person's rate is beta, with the moments that `assumed` gives.

    People arrive over the first half of the test. With a `lift`, only a find in its direction counts.
    `history` is the share of people who used the site for as long before the test, at the same rate.
    """
    chance = np.random.default_rng(seed)
    found = np.array(
        [_one_test(chance, assumed, people, lift, arms, crossover, history) for _ in range(tests)]
    )
    return Outcomes(*found.mean(axis=0).tolist())


def _one_test(chance, assumed: Assumptions, people, lift, arms, crossover, history):
    sigma = np.sqrt(np.log1p(assumed.activity_spread**2 - 1 / assumed.per_person))  # Poisson adds the rest
    activity = assumed.per_person * chance.lognormal(-(sigma**2) / 2, sigma, people)
    arrival = chance.integers(0, 1 if crossover else DAYS // 2, people)
    day = np.arange(DAYS)[:, None]
    lists = chance.poisson((day >= arrival) * activity / (DAYS - arrival))
    strength = 1 / assumed.correlation - 1
    rate = chance.beta(assumed.baseline * strength, (1 - assumed.baseline) * strength, people)
    arm = (chance.integers(0, arms, people) + day // 7 * crossover) % arms
    clicks = chance.binomial(lists, np.minimum(rate * np.where(arm == 1, 1 + lift, 1), 1))
    sides = [
        [np.cumsum(counts * (arm == one), axis=0, dtype=float) for counts in (clicks, lists)]
        for one in range(arms)
    ]
    if history:
        earlier = chance.poisson(activity) * (chance.random(people) < history)
        before = Sums(chance.binomial(earlier, rate).astype(float), earlier.astype(float))
    sequential, fixed = np.zeros((2, DAYS), bool)
    for look in range(DAYS):
        control, *others = (Sums(x[look], n[look]) for x, n in sides)
        for number, other in enumerate(others[: 1 if lift else None], 1):
            test = {"lift": assumed.lift, "comparisons": arms - 1}
            if history:
                known = History(before, *((arm[0] == one) & (arrival <= look) for one in (0, number)))
                effect = compare_adjusted(control, other, known, **test)
            else:
                effect = compare(control, other, **test)
            if effect.interval:
                sequential[look] |= effect.interval[0] > 0 or (not lift and effect.interval[1] < 0)
                fixed[look] |= abs(effect.difference) > 1.96 * np.linalg.norm(
                    other.influence - control.influence
                )
    return sequential[-1], sequential.any(), fixed.any(), effect.variance_removed or 0
