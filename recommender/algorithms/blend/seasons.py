"""What is cooked more at this time of year than at others."""

import numpy as np

from recommender.algorithms.arrays import resized, totals
from recommender.algorithms.content import Content, Singles
from recommender.algorithms.timeline import DAY, Timeline

PERIOD = 7 * DAY
YEAR = 365.25 * DAY
GAP = 120 * DAY  # what is more recent than this is trend, not season
FEAST = 2.0  # how much more the same week counts, for the dishes of a holiday
REMEMBERED = 5_000_000  # periods × items


class Seasons:
    """Two rows for each week: an item's own season, and that of its ingredients and title words."""

    def __init__(self) -> None:
        self._known: dict[tuple[float, int], Singles] = {}

    def at(self, now: float, timeline: Timeline, content: Content) -> Singles:
        middle = (now // PERIOD + 0.5) * PERIOD
        key, size = (middle, timeline.rows_before(middle - GAP)), len(content.items)
        rows = self._known.get(key)
        if rows is None:
            if len(self._known) * size > REMEMBERED:
                self._known = {}
            rows = self._known[key] = _seasons(*key, timeline, content)
        return resized(rows, size)


def _seasons(middle: float, count: int, timeline: Timeline, content: Content) -> Singles:
    items, size = timeline.events.items[:count], len(content.items)
    if not count:
        return np.zeros((2, size), np.float32)
    times = timeline.times[:count]
    lasts = np.flatnonzero(np.append(times[1:] != times[:-1], True))  # imported ratings share their dates
    apart = np.cos(((middle - times[lasts]) * (2 * np.pi / YEAR)).astype(np.float32)) - 1
    month, days = np.exp(4 * apart), np.exp(np.maximum(130 * apart, -20))
    nearness = np.repeat(month + FEAST * days, np.diff(lasts, prepend=-1))
    seen = totals(items, nearness, size).astype(np.float32)
    usual = totals(items, None, size).astype(np.float32) * nearness.mean()
    terms = content.vectors.T
    by_content = content.vectors @ ((terms @ (seen - usual)) / (terms @ usual + 20))
    return np.array([np.log((seen + 3) / (usual + 3)), by_content], np.float32)
