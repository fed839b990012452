"""How each dish stands with the crowd: the signals that are the same whoever asks."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from recommender.algorithms.arrays import resized
from recommender.algorithms.blend.diaries import KIN_MEMORY
from recommender.algorithms.content import Singles
from recommender.algorithms.data import Floats, Indexes, Interactions, Profile
from recommender.algorithms.timeline import DAY, Timeline

WELL_RATED = 3.0  # with this many ratings of its own, what is presumed of a dish counts half
OLD_LIKE = 0.02  # of one from this year, so that a crowd which has gone quiet still counts
LIVELY = 0.25  # the share of a site's likes that are this year's, from which it does not count as quiet


class Figures(NamedTuple):
    """One number for each item. The first five are signals."""

    days_if_active: Singles
    week: Singles
    debut: Singles
    year: Singles
    few_complaints: Singles
    fans: Singles
    fame: Singles
    years: Singles  # likes, as faded as those of a person's kin
    by_newcomers: Singles  # the part of those that came from people new to the site
    presumed: Singles  # from 1 for an unrated dish towards 0


class _Moment(NamedTuple):
    now: float
    sums: list[Singles]
    known_for: Singles
    head_start: float
    figures: Figures


class CrowdSignals:
    """Immutable: `extended` gives a new one."""

    def __init__(self, liked: Interactions, early: Interactions, disliked: Interactions) -> None:
        """`early` are the likes that were among a person's first."""
        self.liked = Timeline(liked, (2, 7, 365, KIN_MEMORY / DAY, 1e12))
        self._early, self.disliked = Timeline(early, (KIN_MEMORY / DAY,)), Timeline(disliked, (1e12,))
        self._debuts = earliest(np.empty(0), liked.items, liked)
        self._latest: _Moment | None = None

    def extended(self, liked: Interactions, early: Interactions, disliked: Interactions) -> "CrowdSignals":
        new = copy.copy(self)
        new.liked, new._early = self.liked.extended(liked), self._early.extended(early)
        new.disliked = self.disliked.extended(disliked)
        new._debuts, new._latest = earliest(self._debuts, liked.items, liked), None
        return new

    def known_for(self, now: float, size: int) -> Singles:
        """The days since each item was first liked; 0 if it has not been."""
        return self._at(now, size).known_for

    def with_others(self, profile: Profile, now: float, size: int, into: Mapping[str, Singles]) -> Figures:
        """The figures without the person's stored events, written `into` the arrays given for them.

        Everyone's figures are worked out once for a moment, and only the person's own items again.
        """
        moment = self._at(now, size)
        parts = [timeline.without_own(profile, size, now) for timeline in self._timelines]
        items = np.sort(np.concatenate([touched for touched, _ in parts]))
        items = items[np.diff(items, prepend=-1) > 0]
        sums, row = np.array([row[items] for row in moment.sums]), 0
        for touched, rest in parts:
            sums[row : row + len(rest), np.searchsorted(items, touched)] = rest
            row += len(rest)
        rows, own = [], _figures(sums, moment.known_for[items], moment.head_start)
        for name, shared, patch in zip(Figures._fields, moment.figures, own, strict=True):
            rows.append(into[name] if name in into else np.empty_like(shared))
            rows[-1][:], rows[-1][items] = shared, patch
        return Figures(*rows)

    @property
    def _timelines(self) -> tuple[Timeline, ...]:
        return self.liked, self._early, self.disliked

    def _at(self, now: float, size: int) -> _Moment:
        moment = self._latest
        if moment is None or (moment.now, len(moment.known_for)) != (now, size):
            sums = [row for part in self._timelines for row in part.by_everyone(now, size, now, np.float32)]
            known_for = np.maximum((now - resized(self._debuts, size, np.inf)).astype(np.float32), 0) / DAY
            head_start = _head_start(sums)
            figures = _figures(sums, known_for, head_start)
            moment = self._latest = _Moment(now, sums, known_for, head_start, figures)
        return moment


def earliest(known: Floats, owners: Indexes, events: Interactions) -> Floats:
    """The time of each owner's first event, given the times `known` so far; infinite where there is none."""
    assert events.times is not None
    firsts = resized(known, max(len(known), owners.max(initial=-1) + 1), np.inf).copy()
    np.minimum.at(firsts, owners, events.times)
    return firsts


def _head_start(sums: Sequence[Singles]) -> float:
    """The likes that every dish is granted for the year. On a quiet site a whole one would level them all."""
    _, _, year, _, ever, *_ = sums
    lately = float(year.sum() / ever.sum()) if ever.any() else 1.0
    return min((lately + OLD_LIKE) / LIVELY, 1.0)


def _figures(sums: Iterable[Singles], known_for: Singles, head_start: float) -> Figures:
    days, week, year, years, ever, by_newcomers, complaints = sums
    year = year + OLD_LIKE * ever
    surprise = 8 / (year + 1)  # a burst says more of a dish that is usually quiet
    ratings: Any = ever + complaints
    return Figures(
        days_if_active=np.log(days * surprise + 1),
        week=np.log(week * surprise + 1),
        debut=np.exp(known_for / -400) * (ever > 0) * (3 / (ever + 2)) ** 2,
        year=np.log(year + head_start),
        few_complaints=complaints / (-5 - ratings),
        fans=ever,
        fame=np.log(ever + 3),
        years=years,
        by_newcomers=by_newcomers,
        presumed=WELL_RATED / (ratings + WELL_RATED),
    )
