"""What a report's deciding metric shows, in plain words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from evaluation.online.metrics import Metric
from evaluation.online.sequential import FEWEST_USERS, MISMATCH_P, Effect, Sums


@dataclass(frozen=True)
class Verdict:
    state: Literal["too_early", "mismatch", "winner", "no_difference", "inconclusive", "fallback"]
    headline: str
    text: str
    winner: str | None = None
    warnings: tuple[str, ...] = ()


def verdict(
    metric: Metric,
    sums: Mapping[str, Sums],
    effects: Mapping[str, Effect],
    *,
    lift: float,
    sample_ratio_p: float | None,
    ended: bool,
    units: str = "people",
) -> Verdict:
    """`sums` starts with the control; `effects` has the other arms. `units` is what `sums` are by."""
    if sample_ratio_p is not None and sample_ratio_p < MISMATCH_P:
        return Verdict(
            "mismatch",
            "Do not trust these results",
            "The arms' sizes are further from their weights than chance allows (p < 0.001). People are being "
            "lost from an arm, or the weights are not the ones that were used. Find the cause first.",
        )
    if len(sums) < 2:
        return undecided(ended, "A comparison needs two arms.")
    control = next(iter(sums))
    if few := [name for name, side in sums.items() if side.users < FEWEST_USERS]:
        have = ", ".join(f"{name} has {sums[name].users}" for name in few)
        return undecided(
            ended, f"A verdict on {metric.label} needs {FEWEST_USERS} {units} in each arm: {have}."
        )
    intervals = {name: effect.interval for name, effect in effects.items() if effect.interval}
    if better := [name for name, (low, _) in intervals.items() if low > 0]:
        best = max(better, key=lambda name: sums[name].value or 0)
        text = _gap(metric, best, control, sums, intervals[best])
        if rivals := [name for name in better if name != best]:
            text += f" {_listed(rivals)} also beat {control}; the order among them is not tested."
        return Verdict("winner", f"{best} beats {control}", text, best)
    if all(high < 0 for _, high in intervals.values()):
        closest = max(intervals, key=lambda name: sums[name].value or 0)
        low, high = intervals[closest]
        text = _gap(metric, control, closest, sums, (-high, -low))
        return Verdict("winner", f"{control} beats {_listed(list(intervals))}", text, control)
    worth_finding = lift * (sums[control].value or 0)
    if all(-worth_finding < low and high < worth_finding for low, high in intervals.values()):
        text = f"No arm's {metric.label} differs from {control}'s by as much as {lift:.0%} of it."
        return Verdict("no_difference", "No difference that matters", text)
    ranges = "; ".join(f"{name} is likely {span(metric, ends)}" for name, ends in intervals.items())
    return undecided(ended, f"{metric.label}, against arm {control}: {ranges}.")


def undecided(ended: bool, text: str) -> Verdict:
    if ended:
        return Verdict("inconclusive", "It ended too early to say", text)
    return Verdict("too_early", "Too early to say", text)


def _gap(metric: Metric, winner: str, loser: str, sums: Mapping[str, Sums], ends: tuple[float, float]) -> str:
    ours, theirs = (metric.text(sums[name].value) for name in (winner, loser))
    gap = f"The true gap is likely {span(metric, ends)}."
    return f"{metric.label} is {ours} against {theirs} for {loser}. {gap}"


def span(metric: Metric, ends: tuple[float, float]) -> str:
    return f"{metric.text(ends[0], True)} to {metric.text(ends[1], True)} {metric.difference_unit}"


def _listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
