"""What a reader must know before acting on a verdict: fallbacks, and the guardrail of diet compliance."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from evaluation.online.contests import Contest
from evaluation.online.logs import FILLED, Mask
from evaluation.online.matching import Matched
from evaluation.online.sequential import Effect, Sums, compare, variance_of_difference
from evaluation.online.verdicts import Verdict, span

GUARDRAIL = "compliance"
# Shares of an arm's suggestions that fallbacks filled.
WARN_FROM, NO_VERDICT_FROM = 0.1, 0.5
# A small test proves little, so a drop of this size and this many standard errors is mentioned unproven.
WORRYING_DROP, WORRYING_ERRORS, FEWEST_TO_WORRY = 0.1, 1.645, 5


@dataclass(frozen=True)
class Fallbacks:
    """How much of what an arm or a team showed was placed by another algorithm."""

    lists: int
    filled_lists: int  # wholly or partly
    share: float  # of its suggestions; of its lists where the logs do not say which suggestions
    by_item: bool = True

    @classmethod
    def of_lists(cls, matched: Matched, own: Mask) -> "Fallbacks":
        if matched.marks is not None:
            return cls.of_items(matched, np.repeat(own, matched.lists.sizes))
        lists, filled = int(np.count_nonzero(own)), int(np.count_nonzero(own & matched.lists.fallbacks))
        return cls(lists, filled, filled / max(lists, 1), by_item=False)

    @classmethod
    def of_items(cls, matched: Matched, own: Mask) -> "Fallbacks":
        filled = own & matched.marked(FILLED)
        lists, filled_lists = (int(np.count_nonzero(matched.count_by_list(items))) for items in (own, filled))
        return cls(lists, filled_lists, int(filled.sum()) / max(int(own.sum()), 1))

    def warning(self, name: str) -> str:
        amount = f"{self.filled_lists:,} of {name}'s {self.lists:,} list{'s' * (self.lists != 1)}"
        extent = f"{self.share:.0%} of its suggestions" if self.by_item else "wholly or partly"
        return f"Fallbacks filled {amount} ({extent}), so its figures are not those of its own algorithm."


def with_fallbacks(
    verdict: Verdict, fallbacks: Mapping[str, Fallbacks], control: str, same_algorithm: bool = False
) -> Verdict:
    """No algorithm wins or loses with lists that were mostly another's."""
    warnings = {name: one.warning(name) for name, one in fallbacks.items() if one.share >= WARN_FROM}
    compared = fallbacks if verdict.winner in (None, control) else (control, verdict.winner)
    spoilt = [name for name in warnings if name in compared and fallbacks[name].share >= NO_VERDICT_FROM]
    if spoilt and not same_algorithm and verdict.state in ("winner", "no_difference"):
        causes = " ".join(warnings.pop(name) for name in spoilt)
        seen = f"As served, {verdict.winner} is ahead: " if verdict.winner else "As served: "
        advice = "Test on people with more history, or with an algorithm that needs less."
        verdict = Verdict(
            "fallback", "Fallbacks hide which algorithm is better", f"{causes} {seen}{verdict.text} {advice}"
        )
    return replace(verdict, warnings=(*verdict.warnings, *warnings.values()))


def with_guardrail(verdict: Verdict, contest: Contest | None) -> Verdict:
    """Warns of an arm that keeps to its diets less than the control, or of a winning control that does."""
    if contest is None or not contest.sums:
        return verdict
    control, drops = contest.sums[contest.control], []
    for name, effect in contest.effects.items():
        arm = contest.sums[name]
        drops.append(_drop(contest, effect, (arm, f"in {name}"), (control, f"in {contest.control}")))
        if verdict.winner == contest.control:
            reverse = _reversed(effect)
            drops.append(_drop(contest, reverse, (control, f"in {contest.control}"), (arm, f"in {name}")))
    if len(contest.sums) == 1 and contest.before is not None:  # interleaving: only the past to compare with
        effect = compare(contest.before, control, lift=contest.lift)
        drops.append(_drop(contest, effect, (control, "in the test"), (contest.before, "before it")))
    return replace(verdict, warnings=(*verdict.warnings, *filter(None, drops)))


def _reversed(effect: Effect) -> Effect:
    return Effect(
        None if effect.difference is None else -effect.difference,
        interval=effect.interval and (-effect.interval[1], -effect.interval[0]),
    )


def _drop(contest: Contest, effect: Effect, ours: tuple[Sums, str], theirs: tuple[Sums, str]) -> str:
    metric = contest.metric
    values = " against ".join(f"{metric.text(side.value)} {where}" for side, where in (ours, theirs))
    if effect.interval and effect.interval[1] < 0:
        return f"{metric.label} is lower: {values}. The true gap is likely {span(metric, effect.interval)}."
    if min(ours[0].users, theirs[0].users) < FEWEST_TO_WORRY:
        return ""
    error = math.sqrt(variance_of_difference(theirs[0], ours[0]))
    if -(effect.difference or 0) >= max(WORRYING_DROP, WORRYING_ERRORS * error):
        return f"{metric.label} may be lower: {values}. So far that could be chance."
    return ""
