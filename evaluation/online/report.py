"""The report on an experiment or on two log files, as a JSON document."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any

import numpy as np

from evaluation.online import breakdowns, robots
from evaluation.online.cautions import GUARDRAIL, Fallbacks, with_fallbacks, with_guardrail
from evaluation.online.contests import Contest, contests, sums_before, sums_by_metric
from evaluation.online.digest import MOVED, UNASSIGNED, Digest
from evaluation.online.errors import OnlineError
from evaluation.online.files import File, read_logs
from evaluation.online.logs import SECOND, Mask, microseconds
from evaluation.online.sequential import DEFAULT_LIFT, MISMATCH_P, sample_ratio_p
from evaluation.online.teams import Match
from evaluation.online.verdicts import Verdict, verdict
from evaluation.online.windows import DEFAULT_WINDOW, parse_window, window_text
from mealplanner.tabular import parse_time

__all__ = ["Options", "parse_now", "parse_weights", "report", "report_on_files", "sums_by_metric"]

_DECIDED_ON_PREFERENCE = "Interleaved lists are decided on preference, whatever metric is asked for."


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
    control: str | None = None  # the first arm where not given
    same_algorithm: bool = False  # in every arm, so that fallbacks favour none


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
    logs = read_logs(impressions, events)
    document = report(Digest.of(logs), options)
    document["notes"] += logs.notes
    if logs.teams and options.weights:
        document["notes"].append("Interleaved lists have no sample ratio, so the weights are not used.")
    return document


def report(everyone: Digest, options: Options) -> dict[str, Any]:
    window, now = parse_window(options.window), microseconds(options.now)
    excluded = robots.left_out(everyone.flags, options.leave_out)
    digest = everyone.only(~excluded)
    digest = digest.with_control(options.control) if options.control else digest
    matched, names = digest.matched, list(digest.arms)
    counts = breakdowns.list_counts(matched, window, now)
    sums = sums_by_metric(digest, counts)
    if options.metric not in sums:
        raise OnlineError(f"Decide on one of {', '.join(sums)}, not on {options.metric!r}.")
    assigned = np.bincount(digest.first_arms[digest.first_arms != UNASSIGNED], minlength=len(names)).tolist()
    units = [int(own.sum()) for own in digest.assigned_units()]
    ratio_p = None if digest.teams else _sample_ratio_p(dict(zip(names, units, strict=True)), options.weights)
    by_metric = contests(digest, sums, options.lift, options.without_panel)
    days = breakdowns.Days(matched, len(names))
    daily, curves = days.series(counts), breakdowns.ictr_curves(matched, len(names), window, now)
    fallbacks = {
        name: Fallbacks.of_lists(matched, matched.lists.arms == arm) for arm, name in enumerate(names)
    }
    match = Match(digest) if digest.teams else None
    if match:
        found = match.verdict(options.lift, options.ended)
    else:
        found = _verdict(digest, by_metric, fallbacks, ratio_p, options)
    if match or options.metric != GUARDRAIL:
        found = with_guardrail(found, by_metric.get(GUARDRAIL))
    weeks = digest.outcomes.get("weeks")
    followed = options.metric if options.metric in counts else "ctr"
    watched = by_metric[followed]
    return {
        "arms": [
            {
                "arm": name,
                "users": sums["ctr"][arm].users,
                "impressions": int(sums["ctr"][arm].total),
                **{key: sides[arm].value for key, sides in sums.items()},
                "assigned": assigned[arm],
                "open_windows": int(sums["ctr"][arm].total - sums["ictr"][arm].total),
                "units": units[arm],
                "fallbacks": fallbacks[name].filled_lists,
                "fallback_share": fallbacks[name].share,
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
            for key, contest in by_metric.items()
            if name in contest.effects
        ],
        "sample_ratio_p": ratio_p,
        "sample_ratio_mismatch": ratio_p is not None and ratio_p < MISMATCH_P,
        "control": next(iter(digest.teams or names), None),
        "metric": options.metric,
        "verdict": asdict(found) | {"warnings": list(found.warnings)},
        "looks": [
            {
                "arm": name,
                "metric": followed,
                "against": watched.control,
                "days": days.looks(
                    counts[followed],
                    names.index(watched.control),
                    names.index(name),
                    partial(watched.test, name),
                    digest.unit_of,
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
        "households": _households(digest),
        "users_with_history": {key: side.users for key, side in sums_before(digest).items()},
        "interleaving": match.document(days) if match else None,
        "notes": [_DECIDED_ON_PREFERENCE] if match and options.metric not in ("ctr", "item_ctr") else [],
    }


def _verdict(
    digest: Digest,
    by_metric: dict[str, Contest],
    fallbacks: dict[str, Fallbacks],
    ratio_p: float | None,
    options: Options,
) -> Verdict:
    deciding = by_metric[options.metric]
    found = verdict(
        deciding.metric,
        deciding.sums,
        deciding.effects,
        lift=options.lift,
        sample_ratio_p=ratio_p,
        ended=options.ended,
        units="people or households" if _households(digest)["households"] else "people",
    )
    return with_fallbacks(found, fallbacks, next(iter(deciding.sums), ""), options.same_algorithm)


def _households(digest: Digest) -> dict[str, int]:
    """Those with more than one person in the experiment, their people, and whoever moved meanwhile."""
    sizes = np.bincount(digest.unit_of[digest.first_arms != UNASSIGNED])
    shared = sizes[sizes > 1]
    return {
        "households": len(shared),
        "people": int(shared.sum()),
        "moved": len(digest.outcomes.get(MOVED, ())),
    }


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
