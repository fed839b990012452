"""Estimates as one document, with a verdict and plain warnings."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from evaluation.off_policy.estimators import Estimate, Estimates, estimate
from evaluation.off_policy.sample import Sample

MOST_UNSUPPORTED = 0.1
FEWEST_EFFECTIVE_ROWS = 100
FEWEST_USERS = 10
_FEW_CLICKS = 10
_WEIGHT_TOLERANCE = 0.1


def report(
    sample: Sample, left_out: Mapping[str, int] | None = None, warnings: Sequence[str] = ()
) -> dict[str, Any]:
    """`left_out` and `warnings` are what the reader of the log has to add."""
    found = estimate(sample)
    return {
        "estimates": {name: _plain(getattr(found, name)) for name in ("ips", "snips", "dr")},
        "effective_sample_size": found.effective_sample_size,
        "logged": _plain(found.logged),
        "difference": _plain(found.difference),
        "unsupported_share": sample.unsupported,
        "mean_weight": found.mean_weight.value,
        "largest_weight": float(sample.weights.max()),
        "rows": len(sample),
        "clicks": int(sample.clicks.sum()),
        "users": sample.user_count,
        "left_out": dict(left_out or {}),
        "verdict": _verdict(sample, found),
        "warnings": [*warnings, *_warnings(sample, found)],
    }


def percent(share: float) -> str:
    """A share that is neither nothing nor everything never reads as either."""
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def counted(count: int, one: str, several: str = "") -> str:
    return f"{count:,} {one if count == 1 else several or one + 's'}"


def _plain(found: Estimate) -> dict[str, Any]:
    return {"value": found.value, "interval": found.interval and list(found.interval)}


def _verdict(sample: Sample, found: Estimates) -> dict[str, Any]:
    if (reason := _objection(sample, found)) or not found.difference.interval:
        return {"outcome": None, "headline": "No verdict", "text": reason}
    low, high = found.difference.interval
    text = (
        f"By SNIPS, its item CTR differs from the logged one by {100 * low:+.2f} to {100 * high:+.2f} points."
    )
    if low > 0:
        return {"outcome": "better", "headline": "Better than what was shown", "text": text}
    if high < 0:
        return {"outcome": "worse", "headline": "Worse than what was shown", "text": text}
    return {"outcome": "unclear", "headline": "No clear difference", "text": text}


def _objection(sample: Sample, found: Estimates) -> str:
    if sample.unsupported > MOST_UNSUPPORTED:
        return f"The log says nothing about {percent(sample.unsupported)} of what the target would show."
    if found.effective_sample_size < FEWEST_EFFECTIVE_ROWS:
        return (
            f"The log is worth {counted(int(found.effective_sample_size), 'row')} of the target's own, "
            f"and a verdict takes {FEWEST_EFFECTIVE_ROWS}."
        )
    if _weights_are_off(sample, found):
        return "The log does not stand for the target: its weights do not average what they should."
    if sample.filled < 1 - MOST_UNSUPPORTED:
        return "The target leaves too many of the logged places empty to be compared with the log."
    return "" if sample.clicks.any() else "Nothing in the log was clicked."


def _weights_are_off(sample: Sample, found: Estimates) -> bool:
    """Too far, and by more than chance, from what right probabilities would give."""
    if found.mean_weight.value is None or found.mean_weight.interval is None:
        return False
    value, (low, high) = found.mean_weight.value, found.mean_weight.interval
    least, most = sample.filled * (1 - sample.unsupported), sample.filled
    too_low = high < least and value < least * (1 - _WEIGHT_TOLERANCE)
    return too_low or (low > most and value > most * (1 + _WEIGHT_TOLERANCE))


def _warnings(sample: Sample, found: Estimates) -> Iterator[str]:
    if sample.unsupported:
        yield (
            f"The log has no support for {percent(sample.unsupported)} of the target's probability. IPS "
            "counts no clicks there, SNIPS takes it to be like the rest, and DR trusts its click model. The "
            "intervals allow it from none to twice the rest's CTR."
        )
    if not sample.weights.any():
        yield "No logged item is one that the target would have put in its place."
        return
    if _weights_are_off(sample, found):
        yield (
            f"The weights average {found.mean_weight.value:.2f}, not {sample.filled:.2f}. Either the log has "
            "had too few chances to show people what the target would, or its probabilities are wrong."
        )
    if found.effective_sample_size < max(FEWEST_EFFECTIVE_ROWS, len(sample) / 10):
        yield (
            f"The effective sample size is only {found.effective_sample_size:,.0f}, of "
            f"{counted(len(sample), 'row')}. The largest weight is {sample.weights.max():,.1f}."
        )
    credits = sample.weights * sample.clicks
    if not credits.any():
        yield "Nothing that the target would have shown was clicked, so read the intervals' upper ends."
    elif (clicks := round(credits.sum() ** 2 / (credits**2).sum())) < _FEW_CLICKS:
        yield f"The estimates rest on about {counted(clicks, 'click')}, so go by the intervals."
    if sample.user_count == 1:
        yield "The log is of one person, so the intervals resample rows, and hold for that person only."
    elif sample.user_count and sample.user_count < FEWEST_USERS:
        yield f"The log is of only {sample.user_count} people, so the intervals are wide and rough."
