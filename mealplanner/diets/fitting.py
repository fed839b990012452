"""What still fits a meal, and at which portion, for many recipes at once.

`amounts` is always as a catalogue's: rows × recipes, per serving, with NaN where a value is unknown.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mealplanner.diets.compliance import TOLERANCE, RuleStatus
from mealplanner.diets.rules import Rule
from mealplanner.measures import MEASURE_INDEX, MOST_INDEX, NUTRIENTS

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

PORTIONS = (0.5, 1.0, 1.5, 2.0)
MEAL_SHARES = {"breakfast": 0.25, "lunch": 0.30, "dinner": 0.35, "snack": 0.10}
HELPFULNESS = 0.5  # its weight in a list's nudge, on the site and offline

# An empty main meal needs at least this part of its usual share of a daily maximum.
_SMALLEST_MEAL_ENERGY = 0.5
_SMALLEST_MEAL_NUTRIENT = 0.25
_PORTION_COLUMN = np.array(PORTIONS)[:, None]


@dataclass(frozen=True)
class Limit:
    status: RuleStatus
    row: int
    room: float
    spare: float  # the room less what the empty meals need


@dataclass(frozen=True)
class Opening:
    """One meal of a partly planned day."""

    meal: str
    statuses: tuple[RuleStatus, ...]  # of the rules that this meal counts towards
    limits: tuple[Limit, ...]
    share: float  # this meal's part of what the day has left
    already: Mapping[str, float]  # in this meal, by measure

    @classmethod
    def of(
        cls,
        meal: str,
        statuses: Sequence[RuleStatus],
        filled_meals: Collection[str],
        already: Mapping[str, float],
    ) -> "Opening":
        empty = [other for other in MEAL_SHARES if other != meal and other not in filled_meals]
        relevant = tuple(status for status in statuses if status.rule.meal in (None, meal))
        limits = tuple(
            Limit(
                status,
                MOST_INDEX[status.rule.measure],
                room,
                max(room - _needed(status.rule, empty, statuses), 0),
            )
            for status in relevant
            if (room := status.room) is not None
        )
        share = MEAL_SHARES[meal] / sum(MEAL_SHARES[name] for name in (meal, *empty))
        return cls(meal, relevant, limits, share, already)

    def fits(self, amounts: Floats, portion: float | Floats = PORTIONS[0]) -> Mask:
        """An unknown amount never fits under a maximum. By default: whether any portion fits.

        A column of portions gives a row for each.
        """
        fitting = np.ones((*np.shape(portion)[:1], amounts.shape[1]), dtype=bool)
        for limit in self.limits:
            fitting &= amounts[limit.row] <= (limit.room + TOLERANCE / 2) / portion
        return fitting

    def crowds_out(self, amounts: Floats, portion: float | Floats = PORTIONS[0]) -> Mask:
        """Whether it would leave no room for the meals that are still empty."""
        crowding = np.zeros((*np.shape(portion)[:1], amounts.shape[1]), dtype=bool)
        for limit in self.limits:
            if limit.spare < limit.room:
                crowding |= amounts[limit.row] > (limit.spare + TOLERANCE / 2) / portion
        return crowding

    def best_portions(self, amounts: Floats) -> Floats:
        """For recipes that fit: the fitting portion that is nearest to this meal's share of what is left."""
        distance = np.abs(_PORTION_COLUMN - 1) * 1e-3 + np.zeros(amounts.shape[1])
        for status in self._guides():
            aim = self._aim(status)
            eaten = _PORTION_COLUMN * np.nan_to_num(amounts[MEASURE_INDEX[status.rule.measure]])
            distance += np.abs(eaten - aim) / max(_target(status.rule), TOLERANCE)
        distance += self.crowds_out(amounts, _PORTION_COLUMN) * (1e6 * _PORTION_COLUMN)
        distance[~self.fits(amounts, _PORTION_COLUMN)] = np.inf
        return np.asarray(_PORTION_COLUMN[distance.argmin(axis=0), 0])

    def helpfulness(self, amounts: Floats) -> Floats:
        """From -1 to 1: up for closing unmet minimums, down for taking more than a share of a maximum."""
        portions = self.best_portions(amounts)

        def eaten(row: int) -> Floats:
            return np.asarray(np.nan_to_num(amounts[row]) * portions)

        closing = [
            np.minimum(
                eaten(MEASURE_INDEX[status.rule.measure]) / (status.short * self._part(status.rule)), 1
            )
            for status in self.statuses
            if status.short
        ]
        taking = [
            np.clip(eaten(limit.row) / (limit.room * self._part(limit.status.rule)) - 1, 0, 1)
            for limit in self.limits
            if limit.room and limit.status.rule.measure in NUTRIENTS
        ]
        nothing = np.zeros(amounts.shape[1])
        gain = 2 * np.mean(closing, axis=0) - 1 if closing else nothing
        return np.asarray(np.clip(gain - np.max(taking or [nothing], axis=0), -1, 1))

    def excess(self, amounts: Floats) -> Floats:
        """How far the smallest portion passes the maximums, each in parts of itself; NaN where unknown."""
        excess = np.zeros(amounts.shape[1])
        for limit in self.limits:
            over = np.maximum(amounts[limit.row] * PORTIONS[0] - limit.room, 0)
            excess += over / (limit.status.rule.max or 1)
        return excess

    def tightest(self, amounts: Floats, among: Mask | slice = slice(None)) -> Limit:
        """The maximum that keeps out most of these recipes. There must be a maximum."""

        def let_in(limit: Limit) -> int:
            return int((amounts[limit.row, among] * PORTIONS[0] <= limit.room + TOLERANCE / 2).sum())

        return min(self.limits, key=let_in)

    def _guides(self) -> list[RuleStatus]:
        """The rules that set a portion's size: energy where the diet has it, otherwise every minimum."""
        daily = [status for status in self.statuses if status.rule.per != "week"]
        energy = [status for status in daily if status.rule.measure == "energy_kcal"]
        for_meal = [status for status in energy if status.rule.meal]
        return for_meal or energy or [status for status in daily if status.rule.min]

    def _aim(self, status: RuleStatus) -> float:
        left = _target(status.rule) - status.total
        in_meal = self.already.get(status.rule.measure, 0.0)
        return max((left + in_meal) * self._part(status.rule) - in_meal, 0.0)

    def _part(self, rule: Rule) -> float:
        return 1.0 if rule.meal else self.share


def _target(rule: Rule) -> float:
    bounds = [bound for bound in (rule.min, rule.max) if bound is not None]
    return sum(bounds) / len(bounds)


def _needed(rule: Rule, empty_meals: Sequence[str], statuses: Sequence[RuleStatus]) -> float:
    """How much of a maximum the empty meals need: their own minimums, or a small meal. A snack can go."""
    if rule.per != "day" or rule.max is None:
        return 0.0
    part = _SMALLEST_MEAL_ENERGY if rule.measure == "energy_kcal" else _SMALLEST_MEAL_NUTRIENT
    needed = 0.0
    for meal in empty_meals:
        small = rule.max * MEAL_SHARES[meal] * part if meal != "snack" and rule.measure in NUTRIENTS else 0.0
        own = [
            other.short for other in statuses if (other.rule.meal, other.rule.measure) == (meal, rule.measure)
        ]
        needed += max([small, *own])
    return needed
