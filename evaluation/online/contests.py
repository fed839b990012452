"""Each metric's sums by person, and the comparison of the arms on it, with the household as the unit."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evaluation.online import breakdowns, cuped
from evaluation.online.digest import BEFORE, Digest
from evaluation.online.logs import Floats, Mask
from evaluation.online.metrics import LIST_METRICS, METRICS, Metric
from evaluation.online.sequential import Effect, Sums, compare, sums_by_arm


def sums_by_metric(digest: Digest, counts: dict[str, breakdowns.Counts]) -> dict[str, list[Sums]]:
    """For each arm, by person."""
    lists, shape = digest.matched.lists, (len(digest.arms), len(digest.people))
    sums = {key: sums_by_arm(lists.arms, lists.users, x, n, shape) for key, (x, n) in counts.items()}
    sums["uptake"] = [Sums(np.minimum(side.x, 1), np.minimum(side.n, 1)) for side in sums["conversion"]]
    sums |= {key: _of_rows(rows, shape) for key, rows in digest.outcomes.items() if key in METRICS}
    return {key: sums[key] for key in METRICS if key in sums}


def sums_before(digest: Digest) -> dict[str, Sums]:
    """By person, for the metrics that were measured before the start."""
    return {
        key: _of_rows(digest.outcomes[BEFORE + key], (1, len(digest.people)))[0]
        for key in METRICS
        if BEFORE + key in digest.outcomes
    }


def _of_rows(rows: Floats, shape: tuple[int, int]) -> list[Sums]:
    return sums_by_arm(rows[:, 1].astype(int), rows[:, 0].astype(int), rows[:, 2], rows[:, 3], shape)


@dataclass(frozen=True, eq=False)
class Contest:
    """The arms that have one metric, by unit. For CTR, the first arm with a panel is the control."""

    metric: Metric
    sums: dict[str, Sums]
    lift: float
    before: Sums | None
    assigned: dict[str, Mask]

    @property
    def control(self) -> str:
        return next(iter(self.sums))

    @cached_property
    def effects(self) -> dict[str, Effect]:
        others = list(self.sums.items())[1:]
        return {name: self.test(name, self.sums[self.control], side) for name, side in others}

    def test(self, name: str, control: Sums, arm: Sums) -> Effect:
        lift, comparisons = self.lift if self.metric.is_rate else None, len(self.sums) - 1
        # Whoever was in both arms is compared with themselves, which leaves their history nothing to add.
        if self.before is None or (control.n * arm.n).any():
            return compare(control, arm, lift=lift, comparisons=comparisons)
        history = cuped.History(
            self.before, self.assigned[self.control] | (control.n > 0), self.assigned[name] | (arm.n > 0)
        )
        return cuped.compare_adjusted(control, arm, history, lift=lift, comparisons=comparisons)


def contests(
    digest: Digest, sums: dict[str, list[Sums]], lift: float, without_panel: Collection[str]
) -> dict[str, Contest]:
    before, assigned = sums_before(digest), dict(zip(digest.arms, digest.assigned_units(), strict=True))
    return {
        key: Contest(
            METRICS[key],
            {
                name: side.by_unit(digest.unit_of)
                for name, side in zip(digest.arms, sides, strict=True)
                if METRICS[key] not in LIST_METRICS or name not in without_panel
            },
            lift,
            before[key].by_unit(digest.unit_of) if key in before else None,
            assigned,
        )
        for key, sides in sums.items()
    }
