"""The line through weigh-ins, which swing by a kilogram or so from one day to the next."""

import datetime as dt
import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import linear_regression

SPREAD_DAYS = 7
REACH_DAYS = 3 * SPREAD_DAYS
_FEWEST_FOR_A_RATE = 3
_SHORTEST_FOR_A_RATE = dt.timedelta(days=6)


@dataclass(frozen=True)
class WeighIn:
    day: dt.date
    kilograms: float
    trend: float


def with_trend(weights: Mapping[dt.date, float]) -> list[WeighIn]:
    """Local linear regression with Gaussian weights. Unlike a moving average, it does not lag at the end."""
    return [WeighIn(day, weights[day], _fit_at(day, weights)) for day in sorted(weights)]


def weekly_change(weigh_ins: list[WeighIn]) -> float | None:
    """The least-squares slope in kilograms a week; None where there is too little to tell."""
    if len(weigh_ins) < _FEWEST_FOR_A_RATE or weigh_ins[-1].day - weigh_ins[0].day < _SHORTEST_FOR_A_RATE:
        return None
    days = [(each.day - weigh_ins[0].day).days for each in weigh_ins]
    return 7 * linear_regression(days, [each.kilograms for each in weigh_ins]).slope


def _fit_at(day: dt.date, weights: Mapping[dt.date, float]) -> float:
    near = [
        (x, y, math.exp(-((x / SPREAD_DAYS) ** 2) / 2))
        for other, y in weights.items()
        if abs(x := (other - day).days) <= REACH_DAYS
    ]
    total = sum(w for _, _, w in near)
    mean_x = sum(w * x for x, _, w in near) / total
    mean_y = sum(w * y for _, y, w in near) / total
    spread = sum(w * (x - mean_x) ** 2 for x, _, w in near)
    slope = sum(w * (x - mean_x) * (y - mean_y) for x, y, w in near) / spread if spread else 0.0
    return mean_y - slope * mean_x
