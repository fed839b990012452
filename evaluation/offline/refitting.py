"""Time passing under `replay`: models observe what happened, and those that cannot are fitted again."""

import math
from collections.abc import Sequence

from evaluation.offline.data import latest
from evaluation.offline.listing import Lister
from evaluation.offline.models import learns_from_events
from evaluation.offline.settings import Settings, seconds, span_seconds
from evaluation.offline.splits import Split, times_of
from recommender.algorithms.data import Interactions
from recommender.algorithms.history import joined

DEFAULT_FITS = 20  # over the window, spaced by interactions, so that a busy year gets more than a quiet one


class Clock:
    """Gives a model all that is strictly earlier than the time that it is moved to, and nothing else."""

    def __init__(self, split: Split, lister: Lister) -> None:
        self._split, self._lister, self._settings = split, lister, split.settings
        self._refits = split.settings.refit != "never" and not learns_from_events(lister.algorithm)
        self._observed = self._fitted = self._period = 0

    def move_to(self, now: float | None) -> None:
        later = self._split.later
        if later is None or now is None:
            return
        due = int(times_of(later).searchsorted(now))
        if (
            self._refits
            and due > self._fitted
            and (period := self._period_at(now, due, later)) > self._period
        ):
            known = latest(joined(self._split.training, later.take(slice(due))))
            self._lister.fit(self._split.data.dataset(known))
            self._fitted, self._period = due, period
        elif due > self._observed:
            self._lister.observe(later.take(slice(self._observed, due)))
        self._observed = due

    def _period_at(self, now: float, due: int, later: Interactions) -> int:
        interval = _interval(later, self._settings)
        if interval.isdigit():
            return due // int(interval)
        start = seconds(self._settings.start) if self._settings.start else times_of(later)[0]
        return int((now - start) // span_seconds(interval))


def refit_note(names: Sequence[str], later: Interactions, settings: Settings) -> str:
    interval = _interval(later, settings)
    if interval == "never":
        when = "only once, at the start"
    elif interval.isdigit():
        when = f"again on all earlier data after every {int(interval):,} new interactions"
    else:
        when = f"again on all earlier data every {interval}"
    return f"Models that do not update themselves are fitted {when}: {', '.join(names)}."


def _interval(later: Interactions, settings: Settings) -> str:
    return settings.refit or str(math.ceil(len(later) / DEFAULT_FITS))
