"""The report on an experiment or on two log files, as a JSON document."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import Any

import numpy as np

from evaluation.online import breakdowns, robots
from evaluation.online.digest import UNASSIGNED, Digest
from evaluation.online.errors import OnlineError
from evaluation.online.files import File, read_logs
from evaluation.online.logs import SECOND, Mask, microseconds
from evaluation.online.metrics import LIST_METRICS, METRICS
from evaluation.online.sequential import (
    DEFAULT_LIFT,
    MISMATCH_P,
    Effect,
    Sums,
    compare,
    sample_ratio_p,
    sums_by_arm,
)
from evaluation.online.verdicts import verdict
from evaluation.online.windows import DEFAULT_WINDOW, parse_window, window_text
from mealplanner.tabular import parse_time


@dataclass(frozen=True)
class Options:
    window: str = DEFAULT_WINDOW
    now: datetime = field(default_factory=lambda: datetime.now(UTC))  # later windows are still open
    weights: Mapping[str, float] | None = None  # equal where not given
    leave_out: str = "nobody"
    metric: str = "ctr"
    lift: float = DEFAULT_LIFT
    ended: bool = False
    without_panel: Collection[str] = ()


@dataclass(frozen=True)
class _Contest:
    """The arms that have one metric. For CTR, the first arm with a panel is the control."""

    sums: dict[str, Sums]
    test: Callable[[Sums, Sums], Effect]

    @classmethod
    def of(cls, key: str, sums: dict[str, Sums], options: Options) -> "_Contest":
        metric = METRICS[key]
        if metric in LIST_METRICS:
            sums = {name: side for name, side in sums.items() if name not in options.without_panel}
        return cls(
            sums, partial(compare, lift=options.lift if metric.is_rate else None, comparisons=len(sums) - 1)
        )

    @property
    def control(self) -> str:
        return next(iter(self.sums))

    @cached_property
    def effects(self) -> dict[str, Effect]:
        return {name: self.test(self.sums[self.control], side) for name, side in list(self.sums.items())[1:]}


def parse_weights(text: str) -> dict[str, float]:
    """`a=1,b=3`."""
    weights: dict[str, float] = {}
    for part in filter(str.strip, text.split(",")):
        name, _, number = (piece.strip() for piece in part.rpartition("="))
        try:
            weight = float(number)
        except ValueError:
            weight = math.nan
        if not name or not 1e-9 <= weight <= 1e12:
            raise OnlineError(f"Write weights as a=1,b=3, each above 0; {part.strip()[:40]!r} is not one.")
        if name in weights:
            raise OnlineError(f"The weight of {name} is given twice.")
        weights[name] = weight
    return weights


def parse_now(text: str) -> datetime:
    try:
        return parse_time(text.strip())
    except ValueError as error:
        raise OnlineError(f"now: {error}") from None


def report_on_files(impressions: File, events: File, options: Options | None = None) -> dict[str, Any]:
    """Raises `OnlineError` or `TableError`."""
    options = options or Options()
    parse_window(options.window)  # before the slow part
    return report(Digest.of(read_logs(impressions, events)), options)


def report(everyone: Digest, options: Options) -> dict[str, Any]:
    window, now = parse_window(options.window), microseconds(options.now)
    excluded = robots.left_out(everyone.flags, options.leave_out)
    digest = everyone.only(~excluded)
    matched, names = digest.matched, list(digest.arms)
    counts = breakdowns.list_counts(matched, window, now)
    sums = sums_by_metric(digest, counts)
    if options.metric not in sums:
        raise OnlineError(f"Decide on one of {', '.join(sums)}, not on {options.metric!r}.")
    assigned = np.bincount(digest.first_arms[digest.first_arms != UNASSIGNED], minlength=len(names)).tolist()
    ratio_p = _sample_ratio_p(dict(zip(names, assigned, strict=True)), options.weights)
    contests = {key: _Contest.of(key, dict(zip(names, sums[key], strict=True)), options) for key in sums}
    days = breakdowns.Days(matched, len(names))
    daily, curves = days.series(counts), breakdowns.ictr_curves(matched, len(names), window, now)
    fallbacks = np.bincount(matched.lists.arms[matched.lists.fallbacks], minlength=len(names))
    weeks = digest.outcomes.get("weeks")
    followed = options.metric if options.metric in counts else "ctr"
    watched = contests[followed]
    return {
        "arms": [
            {
                "arm": name,
                "users": sums["ctr"][arm].users,
                "impressions": int(sums["ctr"][arm].total),
                **{key: sides[arm].value for key, sides in sums.items()},
                "assigned": assigned[arm],
                "open_windows": int(sums["ctr"][arm].total - sums["ictr"][arm].total),
                "fallbacks": int(fallbacks[arm]),
                "users_by_metric": {key: sides[arm].users for key, sides in sums.items()},
                "funnel": breakdowns.funnel(matched, arm),
                "by_position": breakdowns.by_position(matched, arm),
                "ictr_curve": curves[arm],
                "daily": daily[arm],
                **({} if weeks is None else {"retention_by_week": breakdowns.retention_by_week(weeks, arm)}),
            }
            for arm, name in enumerate(names)
        ],
        "comparisons": [
            {"arm": name, "metric": key, **asdict(contest.effects[name]), "against": contest.control}
            for name in names
            for key, contest in contests.items()
            if name in contest.effects
        ],
        "sample_ratio_p": ratio_p,
        "sample_ratio_mismatch": ratio_p is not None and ratio_p < MISMATCH_P,
        "control": names[0] if names else None,
        "metric": options.metric,
        "verdict": asdict(
            verdict(
                METRICS[options.metric],
                contests[options.metric].sums,
                contests[options.metric].effects,
                lift=options.lift,
                sample_ratio_p=ratio_p,
                ended=options.ended,
            )
        ),
        "looks": [
            {
                "arm": name,
                "metric": followed,
                "against": watched.control,
                "days": days.looks(
                    counts[followed], names.index(watched.control), names.index(name), watched.test
                ),
            }
            for name in watched.effects
        ],
        "paired_users": int(np.count_nonzero(np.sum([side.n > 0 for side in sums["ctr"]], axis=0) > 1)),
        "window": window_text(window),
        "window_seconds": window / SECOND,
        "now": options.now.isoformat(),
        "robots": _robots(everyone, excluded, options.leave_out),
        "unmatched_events": int(matched.strays.sum()),
    }


def sums_by_metric(digest: Digest, counts: dict[str, breakdowns.Counts]) -> dict[str, list[Sums]]:
    lists, shape = digest.matched.lists, (len(digest.arms), len(digest.people))
    sums = {key: sums_by_arm(lists.arms, lists.users, x, n, shape) for key, (x, n) in counts.items()}
    sums["uptake"] = [Sums(np.minimum(side.x, 1), np.minimum(side.n, 1)) for side in sums["conversion"]]
    for key, rows in digest.outcomes.items():
        if key in METRICS:
            sums[key] = sums_by_arm(
                rows[:, 1].astype(int), rows[:, 0].astype(int), rows[:, 2], rows[:, 3], shape
            )
    return {key: sums[key] for key in METRICS if key in sums}


def _sample_ratio_p(assigned: dict[str, int], weights: Mapping[str, float] | None) -> float | None:
    weights = weights or dict.fromkeys(assigned, 1.0)
    if missing := [name for name in assigned if name not in weights]:
        raise OnlineError(f"The weights leave out {', '.join(missing)}. Give one for every arm.")
    counts: Sequence[int] = [assigned.get(name, 0) for name in weights]
    return sample_ratio_p(counts, list(weights.values()))


def _robots(digest: Digest, excluded: Mask, leave_out: str) -> dict[str, Any]:
    lists = np.bincount(digest.matched.lists.users, minlength=len(digest.people))

    def counted(people: Mask) -> dict[str, int]:
        return {"users": int(np.count_nonzero(people)), "impressions": int(lists[people].sum())}

    flagged = {
        "by_agent": robots.Flag.ROBOT_AGENT,
        "by_rate": robots.Flag.ROBOT_RATE,
        "scripts": robots.Flag.SCRIPT,
    }
    return {
        "leave_out": leave_out,
        "left_out": counted(excluded),
        **{name: counted(digest.flags & int(flag) > 0) for name, flag in flagged.items()},
    }
