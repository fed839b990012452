"""Everything besides the data and the algorithms that decides a run's numbers."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, date, datetime, timedelta
from numbers import Integral, Real
from typing import Any

from evaluation.offline.diet_file import checked_diet
from evaluation.offline.errors import EvaluationError
from mealplanner.diets.wording import listed
from mealplanner.recipes.courses import MEALS
from mealplanner.tabular import parse_time

RATING_PROTOCOLS = ("loo-rating", "kfold")
TOP_K_PROTOCOLS = ("loo", "lloo", "replay", "alone", "split")
PROTOCOLS = RATING_PROTOCOLS + TOP_K_PROTOCOLS
DATED_PROTOCOLS = ("lloo", "replay")
STANDARD_KS = (1, 3, 5, 10)
LONGEST_KEPT_LIST = 100
HALVES = ("a", "b")
MOST_SEEDS = 30

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400, "y": 365 * 86400}
APPLIES_TO = {
    "start": ("--from", ("replay",)),
    "until": ("--until", ("replay",)),
    "history_window": ("--history-window", DATED_PROTOCOLS),
    "repeats": ("--repeats", DATED_PROTOCOLS),
    "established": ("--established", ("replay",)),
    "refit": ("--refit", ("replay",)),
    "as_served": ("--as-served", TOP_K_PROTOCOLS),
    "diet": ("--diet", TOP_K_PROTOCOLS),
}


@dataclass(frozen=True)
class Settings:
    """Checked options. `k` and `beta` may hold several values; the first of each is the headline."""

    protocol: str
    k: tuple[int, ...] = (10,)
    beta: tuple[float, ...] = (0.3,)
    gamma: float = 0.5
    relevant: float = 4.0
    folds: int = 5
    test_users: float = 0.2
    history: str = "all"
    history_window: str | None = None
    repeats: bool = False
    start: str | None = None
    until: str | None = None
    seed: int = 0
    resamples: int = 1000
    established: int = 0
    refit: str | None = None  # as `history_window`, or "never"; by default it follows the size of the window
    half: str | None = None
    as_served: bool = False
    diet: dict[str, Any] | None = None  # in the shape of `PUT diet/`
    meal: str | None = None
    tune: bool = False
    tune_on: str | None = None
    seeds: int = 1  # how many, counting up from `seed`

    @classmethod
    def of(cls, protocol: str, /, **options: Any) -> "Settings":
        """Settings from options as people give them: one K or several, dates as text or objects."""
        if protocol not in PROTOCOLS:
            raise EvaluationError(f"Unknown protocol {protocol!r}. Choose from {', '.join(PROTOCOLS)}.")
        known = asdict(cls(protocol))
        if unknown := sorted(options.keys() - (known.keys() - {"protocol"})):
            raise EvaluationError(f"Unknown option {unknown[0]!r}. Choose from {', '.join(list(known)[1:])}.")
        given = known | {name: value for name, value in options.items() if value is not None}
        for name, (flag, protocols) in APPLIES_TO.items():
            if given[name] and protocol not in protocols:
                raise EvaluationError(f"{flag} applies to {listed(protocols)}, not to {protocol}.")
        if given["history"] not in ("all", "relevant"):
            raise EvaluationError(f"history must be 'all' or 'relevant', not {given['history']!r}.")
        if given["history"] != "all" and protocol in RATING_PROTOCOLS:
            raise EvaluationError(f"--history applies to {', '.join(TOP_K_PROTOCOLS)}, not to {protocol}.")
        diet = None if given["diet"] is None else checked_diet(given["diet"])
        settings = cls(
            protocol=protocol,
            k=tuple(_whole("k", k, 1, 1_000_000) for k in _several("k", given["k"])),
            beta=tuple(_real("beta", beta, 0, 1) for beta in _several("beta", given["beta"])),
            gamma=_real("gamma", given["gamma"], 0.01, 100),
            relevant=_real("relevant", given["relevant"], 0.5, 5),
            folds=_whole("folds", given["folds"], 2, 100),
            test_users=_real("test_users", given["test_users"], 0.001, 0.999),
            history=given["history"],
            history_window=_span("--history-window", given["history_window"]),
            repeats=bool(given["repeats"]),
            start=_moment("--from", given["start"]),
            until=_moment("--until", given["until"]),
            seed=_whole("seed", given["seed"], 0, 2**32 - 1),
            resamples=_whole("resamples", given["resamples"], 100, 10_000),
            established=_whole("established", given["established"], 0, 1_000_000),
            refit=_refit(given["refit"]),
            half=_choice("--half", given["half"], HALVES),
            as_served=bool(given["as_served"]),
            diet=diet,
            meal=_choice("--meal", given["meal"], MEALS),
            tune=bool(given["tune"]),
            tune_on=str(given["tune_on"] or "") or None,
            seeds=_whole("seeds", given["seeds"], 1, MOST_SEEDS),
        )
        if settings.meal and diet is None:
            raise EvaluationError("--meal says which of a diet's rules apply, so it needs --diet.")
        if settings.tune_on and not settings.tune:
            raise EvaluationError("--tune-on needs --tune.")
        if settings.as_served and max(settings.k) > LONGEST_KEPT_LIST:
            raise EvaluationError(
                f"A served list has at most {LONGEST_KEPT_LIST} items. Choose a smaller --k."
            )
        if settings.start and settings.until and seconds(settings.until) <= seconds(settings.start):
            raise EvaluationError(f"--until ({settings.until}) must be later than --from ({settings.start}).")
        return settings

    @property
    def predicts_ratings(self) -> bool:
        return self.protocol in RATING_PROTOCOLS

    @property
    def cutoffs(self) -> list[int]:
        """A served list is as long as the largest of `k`, and nothing lies beyond it."""
        return sorted(k for k in {*STANDARD_KS, *self.k} if k <= max(self.k) or not self.as_served)

    @property
    def list_length(self) -> int:
        """How much of each list is kept, for the metrics that look at the lists themselves."""
        return max(k for k in self.cutoffs if k <= LONGEST_KEPT_LIST)

    @property
    def headline(self) -> str:
        if self.protocol == "alone":
            return "auc"
        return "mae" if self.predicts_ratings else f"recall@{self.k[0]}"

    @property
    def window_seconds(self) -> float:
        return span_seconds(self.history_window)

    @property
    def window_count(self) -> int | None:
        window = self.history_window
        return int(window) if window and window.isdigit() else None


def span_seconds(span: str | None) -> float:
    """The length of a time such as 30d. A number of interactions sets no limit in time."""
    return float(span[:-1]) * _SECONDS[span[-1]] if span and not span.isdigit() else math.inf


def seconds(moment: str) -> float:
    """An ISO date or time as seconds since the epoch. Without a zone it is in UTC."""
    parsed = datetime.fromisoformat(moment)
    return parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp()


def iso(moment: float) -> str:
    """Seconds since the epoch as an ISO time, or as a date where it is midnight in UTC."""
    text = (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=float(moment))).isoformat()
    return text.removesuffix("T00:00:00+00:00")


def _several(name: str, value: Any) -> list[Any]:
    values = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not 1 <= len(values) <= 20:
        raise EvaluationError(f"Give between 1 and 20 values of {name}.")
    return values


def _whole(name: str, value: Any, least: int, most: int) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise EvaluationError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")
    return int(value)


def _real(name: str, value: Any, least: float, most: float) -> float:
    if not isinstance(value, Real) or not (value <= most and not value < least):
        raise EvaluationError(f"{name} must be a number from {least} to {most}, not {value!r}.")
    return float(value)


def _choice(flag: str, value: Any, choices: Sequence[str]) -> str | None:
    if value is None or value == "":
        return None
    if (text := str(value).strip().lower()) not in choices:
        raise EvaluationError(f"{flag} must be one of {', '.join(choices)}, not {value!r}.")
    return text


def _refit(value: Any) -> str | None:
    if value is False or str(value).strip().lower() in ("never", "off", "no", "0"):
        return "never"
    return _span("--refit", value)


def _span(flag: str, value: Any) -> str | None:
    if value is None or value == "":
        return None
    text = f"{value.total_seconds():.0f}s" if isinstance(value, timedelta) else str(value).strip().lower()
    found = re.fullmatch(r"([1-9][0-9]{0,9}) ?(s|m|h|d|w|y|days?|hours?|weeks?|years?)?", text)
    if not found:
        raise EvaluationError(
            f"{flag} must be a time such as 30d or 12h, or a number of interactions, not {value!r}."
        )
    return found[1] + (found[2] or "")[:1]


def _moment(flag: str, value: Any) -> str | None:
    if value is None or value == "":
        return None
    try:
        return iso(parse_time(value.isoformat() if isinstance(value, date) else str(value)).timestamp())
    except (ValueError, OverflowError):
        raise EvaluationError(f"{flag} must be a date such as 2012-04-02, not {value!r}.") from None
