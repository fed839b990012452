"""IPS, SNIPS and the doubly robust estimate, with 95% intervals.

With w = the target's probability of a logged item at its position / the logged probability:

    ips   = mean(w · click)
    snips = Σ w · click / Σ w, and nothing where Σ w is 0
    dr    = mean(the model's CTR for the target + w · (click − the model's chance of it)), kept within 0 to 1
"""

from dataclasses import dataclass

import numpy as np

from evaluation.off_policy import click_model
from evaluation.off_policy.intervals import Interval, Resampler, binomial_reach, hull, wilson
from evaluation.off_policy.sample import Sample


@dataclass(frozen=True)
class Estimate:
    value: float | None
    interval: Interval | None


@dataclass(frozen=True)
class Estimates:
    ips: Estimate
    snips: Estimate
    dr: Estimate
    logged: Estimate  # the log's own item CTR
    difference: Estimate  # snips less logged, paired
    mean_weight: Estimate
    effective_sample_size: float  # (Σ w)² / Σ w²


def estimate(sample: Sample) -> Estimates:
    """An interval resamples people, and is then widened for what no resample can show.

    A heavy row that happened not to be clicked leaves no trace in a resample, so each interval also holds the
    binomial one for the effective sample size. The part of the target that the log did not reach is allowed
    anything from no clicks to twice the rate of the rest. And the items of a list may compete for one click.
    """
    weights, clicks, resampler = sample.weights, sample.clicks, Resampler(sample.units)
    modelled, targeted = click_model.cross_fitted(sample)
    rows, weight, credit = map(resampler.total, (np.ones(len(sample)), weights, weights * clicks))
    logged_draws = resampler.total(clicks) / rows
    logged = float(logged_draws[0])
    own = Estimate(logged, _rate(hull(resampler.interval(logged_draws), wilson(logged, len(sample)))))
    dr_draws = resampler.total(targeted + weights * (clicks - modelled)) / rows
    dr = float(np.clip(dr_draws[0], 0, 1))
    if not weights.any():
        nothing, anything = Estimate(None, None), (0.0, 1.0)
        return Estimates(
            Estimate(0.0, anything), nothing, Estimate(dr, anything), own, nothing, Estimate(0.0, None), 0.0
        )

    size = float(weights.sum() ** 2 / (weights**2).sum())
    ips, snips, mean_weight = (
        float(a[0] / b[0]) for a, b in ((credit, rows), (credit, weight), (weight, rows))
    )
    unreached = max(sample.unsupported, 1 - mean_weight / sample.filled)
    floor = wilson(snips, size)

    def widened(resampled: Interval, binomial: Interval) -> Interval:
        low, high = hull(resampled, binomial)
        return _rate((low * (1 - unreached), high * (1 + unreached)))

    resampled = resampler.interval(credit / weight)
    snips_interval = widened(resampled, floor)
    dr_interval = widened(resampler.interval(dr_draws), wilson(dr, size))
    low, high = hull(resampler.interval(credit / rows), (floor[0] * mean_weight, floor[1] * mean_weight))
    # IPS counts nothing for what was not reached, so it can only fall short there.
    high = max(high, snips_interval[1] * sample.filled) if unreached else high
    paired = resampler.interval(credit / weight - logged_draws)
    low_by, high_by = np.subtract(snips_interval, resampled).tolist()
    # Where the target mostly agrees with the log, the difference lies in a few heavy rows alone.
    by_chance = binomial_reach(weights / weights.sum() - 1 / len(sample), max(snips, logged))
    difference = snips - logged
    paired = hull((paired[0] + low_by, paired[1] + high_by), (difference - by_chance, difference + by_chance))
    least, most = _or_competing(_rate((logged + paired[0], logged + paired[1])), sample)
    return Estimates(
        ips=Estimate(ips, hull(_or_competing(_rate((low, high)), sample), (ips, ips))),
        snips=Estimate(snips, _or_competing(snips_interval, sample)),
        dr=Estimate(dr, _or_competing(dr_interval, sample)),
        logged=own,
        difference=Estimate(difference, (least - logged, most - logged)),
        mean_weight=Estimate(mean_weight, resampler.interval(weight / rows)),
        effective_sample_size=size,
    )


def _or_competing(interval: Interval, sample: Sample) -> Interval:
    """The interval, and what it becomes if a person chooses at most one item of a list (Luce's choice).

    The target's items were clicked among the log's. Among each other, E clicks a list would be
    E / (1 − L + E), where the log had L. That is nearer to L, and never on its other side.
    """
    if not sample.lists or (unclicked := 1 - float(sample.clicks.sum()) / sample.lists) <= 0:
        return interval
    low, high = (end / (unclicked + end * len(sample) / sample.lists) for end in interval)
    return hull(interval, (low, high))


def _rate(interval: Interval) -> Interval:
    low, high = np.clip(interval, 0.0, 1.0).tolist()
    return low, high
