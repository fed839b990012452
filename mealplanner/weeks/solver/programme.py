"""A 0-1 programme with very many choices and few rows, and how to solve it quickly.

The linear relaxation is solved by pricing: on a few choices at a time, while numpy finds the reduced cost of
all the others. Only the choices with the lowest reduced costs then go to `milp`.
"""

import math
import time
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from mealplanner.diets.compliance import TOLERANCE
from mealplanner.diets.fitting import Floats, Mask
from mealplanner.weeks.solver.problem import Demand, Indexes
from mealplanner.weeks.solver.quiet import silence_c_stdout

HARD = math.inf

_BREACH_PRICE = 1e5  # in the relaxation, of missing a hard row by its whole scale
_HOPELESS = 100.0  # more than any choices are worth, so a relaxation that pays it has no solution
_PRICED_IN = 25
_PRICING_ROUNDS = 30
_INFEASIBLE = 2


@dataclass(frozen=True, eq=False)
class Row:
    """`low` ≤ the sum of the chosen weights ≤ `high`. Weights are never negative; NaN bars a choice."""

    weights: NDArray[Any]
    low: float = -math.inf
    high: float = math.inf
    price: float = HARD  # of each unit outside the bounds
    demand: Demand | None = None  # what to name when it cannot hold
    scale: float = 1.0  # a typical sum
    key: Hashable = None  # rows with one key are added up when programmes are solved together

    def miss(self, chosen: Indexes) -> float:
        total = float(self.weights[chosen].sum())
        return max(self.low - total, total - self.high, 0.0)


@dataclass(frozen=True, eq=False)
class Programme:
    """Maximise the chosen values, less the prices of rows. No dish is chosen twice."""

    values: Floats
    groups: Indexes  # a shortlist keeps some of each
    dishes: Indexes
    rows: Sequence[Row]

    @property
    def demands(self) -> list[Demand]:
        return list(dict.fromkeys(row.demand for row in self.rows if row.demand and row.price == HARD))

    def without(self, demands: Collection[Demand]) -> "Programme":
        return replace(self, rows=[row for row in self.rows if row.demand not in demands])

    def softened(self, price: float) -> "Programme":
        """Missing a demand by its whole scale then costs `price`."""
        rows = [
            replace(row, price=price / row.scale) if row.demand and row.price == HARD else row
            for row in self.rows
        ]
        return replace(self, rows=rows)

    def worth(self, chosen: Indexes) -> float:
        """Minus infinity where a hard row is broken."""
        misses = ((row.price, row.miss(chosen)) for row in self.rows)
        paid = sum(price * miss for price, miss in misses if miss > TOLERANCE / 2)
        return float(self.values[chosen].sum() - paid)

    @cached_property
    def usable(self) -> Mask:
        usable = np.ones(len(self.values), dtype=bool)
        for row in self.rows:
            if row.price == HARD and row.high < math.inf:
                usable &= row.weights <= row.high + TOLERANCE / 2
            elif row.weights.dtype != bool:
                usable &= ~np.isnan(row.weights)
        return usable

    @cached_property
    def reduced_costs(self) -> Floats | None:
        """Infinite for unusable choices. None where even the relaxation has no solution."""
        costs = np.where(self.usable, -self.values, math.inf)
        reduced, taken = costs, self._lowest(costs, _PRICED_IN)
        for _ in range(_PRICING_ROUNDS):
            duals, breach = self._relax(taken)
            reduced = costs.copy()
            for row, dual in zip(self.rows, duals, strict=True):
                if dual:
                    reduced += dual * row.weights
            reduced[~self.usable] = math.inf
            entering = np.setdiff1d(self._lowest(reduced, _PRICED_IN), taken)
            if not (reduced[entering] < -1e-6).any():
                return None if breach > _HOPELESS else reduced
            taken = np.union1d(taken, entering)
        return reduced

    def shortlist(self, width: int) -> Indexes:
        assert self.reduced_costs is not None
        return self._lowest(self.reduced_costs, width)

    @cached_property
    def _members(self) -> list[Indexes]:
        return [np.flatnonzero(self.usable & (self.groups == group)) for group in np.unique(self.groups)]

    def _lowest(self, costs: Floats, width: int) -> Indexes:
        kept = [
            members if len(members) <= width else members[np.argpartition(costs[members], width)[:width]]
            for members in self._members
        ]
        return np.sort(np.concatenate([np.empty(0, dtype=np.int64), *kept]))

    def _relax(self, taken: Indexes) -> tuple[Floats, float]:
        """The rows' duals on these choices alone, and what was paid for breaking hard rows."""
        sides = [
            (index, sign, sign * bound / row.scale)
            for index, row in enumerate(self.rows)
            for sign, bound in ((1, row.high), (-1, row.low))
            if math.isfinite(bound)
        ]
        indexes, signs, bounds = (np.array(part) for part in zip(*sides, strict=True))
        scales = np.array([row.scale for row in self.rows])
        weights = np.array([row.weights[taken] / row.scale for row in self.rows])
        prices = (np.array([row.price for row in self.rows]) * scales)[indexes]
        hard = prices == HARD
        result = optimize.linprog(
            np.concatenate([-self.values[taken], np.where(hard, _BREACH_PRICE, prices)]),
            A_ub=np.hstack([weights[indexes] * signs[:, None], -np.eye(len(sides))]),
            b_ub=bounds,
            options={"presolve": False},
        )
        if not result.success:
            return np.zeros(len(self.rows)), 0.0
        duals = np.bincount(indexes, -result.ineqlin.marginals * signs, len(self.rows)) / scales
        return duals, _BREACH_PRICE * float(result.x[len(taken) :][hard].sum())


@dataclass(frozen=True)
class Effort:
    widths: tuple[int, ...] = (12, 50, 250, 2000)  # choices kept of each group; the next if there is no plan
    gap: float = 0.01
    nodes: int = 200  # for the narrowest shortlist; unlike a time limit, this gives the same plan under load


@dataclass(frozen=True)
class Answer:
    chosen: list[Indexes] | None  # for each programme
    proven: bool = True  # that there is none


class Model:
    """The input of `milp`, for some choices of each of several programmes."""

    def __init__(self, programmes: Sequence[Programme], shortlists: Sequence[Indexes]) -> None:
        self._shortlists = shortlists
        self._starts = np.cumsum([0, *map(len, shortlists)])
        self._costs = [-part.values[kept] for part, kept in zip(programmes, shortlists, strict=True)]
        self._entries: list[tuple[Indexes, Indexes, Floats]] = []
        self._bounds: list[tuple[float, float]] = []
        self._width = int(self._starts[-1])
        shared: dict[Hashable, list[tuple[Row, Indexes, Floats]]] = {}
        for programme, kept, start in zip(programmes, shortlists, self._starts, strict=False):
            for row in programme.rows:
                weights = row.weights[kept].astype(np.float64)
                held = np.flatnonzero(weights)
                shared.setdefault(row.key or object(), []).append((row, start + held, weights[held]))
            self.limit_repeats(start + np.arange(len(kept)), programme.dishes[kept])
        for parts in shared.values():
            rows, columns, weighted = zip(*parts, strict=True)
            self._add(
                np.concatenate(columns), np.concatenate(weighted), rows[0].low, rows[0].high, rows[0].price
            )

    def limit_repeats(self, columns: Indexes, dishes: Indexes, most: int = 1, price: float = HARD) -> None:
        order = np.argsort(dishes, kind="stable")
        for same in np.split(columns[order], np.flatnonzero(np.diff(dishes[order])) + 1):
            if len(same) > most:
                self._add(same, np.ones(len(same)), -math.inf, most, price)

    def _add(self, columns: Indexes, weights: Floats, low: float, high: float, price: float) -> None:
        if low <= 0 and weights.sum() <= high:
            return
        if price != HARD:
            signs = [sign for sign, bound in ((1.0, low), (-1.0, high)) if math.isfinite(bound)]
            columns = np.append(columns, self._width + np.arange(len(signs)))
            weights = np.append(weights, signs)
            self._costs.append(np.full(len(signs), price))
            self._width += len(signs)
        self._entries.append((np.full(len(columns), len(self._bounds)), columns, weights))
        self._bounds.append((low, high))

    def solve(self, gap: float, deadline: float, nodes: int | None = None) -> Answer:
        # `milp` wants at least one variable and one row, so the last of each is idle.
        self._entries.append((np.array([len(self._bounds)]), np.array([self._width]), np.ones(1)))
        rows, columns, weights = map(np.concatenate, zip(*self._entries, strict=True))
        matrix = sparse.csc_array((weights, (rows, columns)))
        low, high = np.array([*self._bounds, (0, 0)]).T
        is_choice = np.arange(self._width + 1) < self._starts[-1]
        silence_c_stdout()
        result = optimize.milp(
            np.concatenate([*self._costs, [0]]),
            integrality=is_choice,
            bounds=optimize.Bounds(0, np.where(is_choice, 1, math.inf)),
            constraints=optimize.LinearConstraint(matrix, low, high),
            options={
                "mip_rel_gap": gap,
                "time_limit": max(deadline - time.monotonic(), 0.01),
                "node_limit": nodes,
            },
        )
        if result.x is None:
            return Answer(None, proven=result.status == _INFEASIBLE)
        picked = np.split(result.x > 0.5, self._starts[1:])
        return Answer([kept[mask] for kept, mask in zip(self._shortlists, picked, strict=False)])


def solve(programme: Programme, effort: Effort, deadline: float) -> Answer:
    """Widens the shortlist until there is a solution, no choice is left out, or the time is up."""
    if programme.reduced_costs is None:
        return Answer(None)
    for width in effort.widths:
        if time.monotonic() >= deadline:
            break
        kept = programme.shortlist(width)
        whole = len(kept) == programme.usable.sum()
        nodes = None if whole else effort.nodes * width // effort.widths[0]
        answer = Model([programme], [kept]).solve(effort.gap, deadline, nodes)
        if answer.chosen is None:
            if whole:
                return answer
        elif programme.worth(answer.chosen[0]) > -HARD:  # HiGHS rounds more loosely than a diet does
            return answer
    return Answer(None, proven=False)
