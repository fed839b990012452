"""Weights for the signals, from how well they foretold the latest part of the training data."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import optimize

from recommender.algorithms.arrays import largest
from recommender.algorithms.blend.signals import ROW, Signals
from recommender.algorithms.content import Singles
from recommender.algorithms.data import Floats, Indexes, Interactions, Profile
from recommender.algorithms.taste import NEUTRAL

RELEVANT = 4.0
LATEST_SHARE = 0.15
FEWEST_EXAMPLES, FEWEST_PEOPLE = 200, 20
RIVALS = 100  # the best by the starting weights; as many again are drawn to stand for all the rest
PRIOR = 200.0  # the starting weights count as this many examples
ESTABLISHED = 5  # likes
# Ratings hold too few dislikes to learn the first from, and a person's clear verdict must count anyway.
# The others are for dishes that are not established yet.
FIXED = ("convictions", "debut", "carried_over", "appeal")


class Example(NamedTuple):
    profile: Profile
    target: int
    fewest_fans: int  # of the items that the target is set against


def learn_weights(
    signals: Signals, events: Interactions, start: Floats, used: Floats, count: int, rng: np.random.Generator
) -> Floats:
    """Maximise the softmax likelihood of what was cooked next, with weights not below 0 and near `start`."""
    tables, offsets = [], []
    for profile, target, fewest_fans in _examples(events, count, rng):
        reading = signals.read(profile)
        if reading.fans is None:
            continue
        open_ = reading.fans > fewest_fans - 0.5
        open_[profile.items] = open_[target] = False
        others = np.flatnonzero(open_)
        if len(others) <= 2 * RIVALS:
            continue
        rivals = largest(((start * used * reading.trust).astype(np.float32) @ reading.values)[others], RIVALS)
        rest = np.delete(others, rivals)
        table = reading.values[:, np.concatenate([[target], others[rivals], rng.choice(rest, RIVALS)])]
        tables.append((table - table[:, :1]).T * (used * reading.trust).astype(np.float32))
        offsets.append(np.repeat([0, np.log(len(rest) / RIVALS)], [RIVALS + 1, RIVALS]))
    if len(tables) < FEWEST_EXAMPLES:
        return start
    return _maximise(np.array(tables), np.array(offsets), start)


def _examples(events: Interactions, count: int, rng: np.random.Generator) -> Iterator[Example]:
    """A person as they were, and what they liked next. Without dates, the rest of their history.

    Published ratings keep only dishes that went on to be rated several times, and hold each from before it
    existed. That would teach that any newcomer is a hit, so established dishes are used if there are enough.
    """
    if not count or not len(events):
        return
    times = np.zeros(len(events)) if events.times is None else events.times
    order = np.lexsort((events.items, times, events.users))
    events, times = events.take(order), times[order]
    starts, ends = (np.searchsorted(events.users, events.users, side) for side in ("left", "right"))
    has_history = ends - starts > 1 if events.times is None else times > times[starts]
    rows = np.flatnonzero(has_history & (events.values >= RELEVANT))
    established = rows[_earlier_fans(events)[rows] >= ESTABLISHED]
    fewest_fans = ESTABLISHED * (len(np.unique(events.items[established])) > 4 * RIVALS)
    rows = established if fewest_fans else rows
    if len(rows) < FEWEST_EXAMPLES or len(np.unique(events.users[rows])) < FEWEST_PEOPLE:
        return
    count = min(count, max(int(len(rows) * LATEST_SHARE), 2 * FEWEST_EXAMPLES))
    if events.times is not None:
        rows = rows[np.argsort(times[rows], kind="stable")[-max(int(len(rows) * LATEST_SHARE), count) :]]
    rows = rng.choice(rows, min(count, len(rows)), replace=False)
    for row in rows[np.argsort(times[rows], kind="stable")].tolist():
        own = np.arange(starts[row], ends[row])
        past = events.take(own[own != row] if events.times is None else own[times[own] < times[row]])
        now = None if events.times is None else float(times[row])
        profile = Profile(past.items, past.values, past.times, int(events.users[row]), now)
        yield Example(profile, int(events.items[row]), fewest_fans)


def _earlier_fans(events: Interactions) -> Indexes:
    """For each event, the likes of its item up to then. Without dates, all the others."""
    liked = events.values >= NEUTRAL
    if events.times is None:
        return np.bincount(events.items, liked).astype(np.int64)[events.items] - liked
    order = np.lexsort((events.times, events.items))
    items = events.items[order]
    before: Indexes = np.cumsum(liked[order]) - liked[order]
    fans = np.empty(len(events), np.int64)
    fans[order] = before - before[np.searchsorted(items, items)]
    return fans


def _maximise(tables: Singles, offsets: Floats, start: Floats) -> Floats:
    """`tables` is examples × candidates × signals, less the signals of the target, which comes first."""
    flat = tables.reshape(-1, len(start)).astype(np.float64)
    spread = tables.std(axis=1).mean(axis=0).astype(np.float64) + 1e-3

    def loss(steps: Floats) -> tuple[float, Floats]:
        logits = (flat @ (start + steps / spread)).reshape(offsets.shape) + offsets
        highest = logits.max(axis=1, keepdims=True)
        odds = np.exp(logits - highest)
        total = odds.sum(axis=1, keepdims=True)
        value = (highest + np.log(total)).sum() + PRIOR * steps @ steps / 2
        return value, (odds / total).ravel() @ flat / spread + PRIOR * steps

    bounds: list[tuple[float, float | None]] = [(low, None) for low in -start * spread]
    for name in FIXED:
        bounds[ROW[name]] = (0, 0)
    found = optimize.minimize(loss, np.zeros(len(start)), jac=True, method="L-BFGS-B", bounds=bounds)
    weights: Floats = np.maximum(start + found.x / spread, 0)
    return weights
