"""One list of suggestions: the algorithm's best, filled up from the fallbacks, with a few places kept."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, cycle
from typing import NamedTuple

import numpy as np

from recommender.algorithms.data import Floats, Indexes, Mask
from recommender.algorithms.opinion import Opinion
from recommender.algorithms.ordering import Balance, Key, best, costs_of, sampled_places, shuffled, varied
from recommender.algorithms.reasons import Reason
from recommender.algorithms.taste import CLEAR, LIKED, NEUTRAL
from recommender.algorithms.timeline import DAY

REST = 10 * DAY  # before a dish comes round again
CONVINCED = 0.3
DEPTH = 300  # how far down a varied list may reach

# The places, of every ten, that are kept where there is something to put in them.
PREFERRED_PLACES = (0, 2, 5)  # of the first ten only, and before any other claim on them
CORRECTION_PLACES = (1, 3, 5, 9)
CONVICTION_PLACES = (0, 3, 4, 7, 9)
FAVOURITE_PLACES = (2, 6)
NEW_PLACES = (8,)


@dataclass(frozen=True)
class Pick:
    item: int
    source: str  # the algorithm or fallback that placed it, or "taste" for a person's own correction
    reason: Reason
    probability: float = 1.0  # that this item got this place
    team: int | None = None  # in an interleaved list, the ranker that placed it


@dataclass(frozen=True)
class Rules:
    """What a list does beyond following the scores."""

    variety: bool = True  # like dishes push each other back
    favourites: bool = True  # what was cooked rests, then comes round again
    new: bool = True  # a place for what nobody has rated
    convictions: bool = True  # a clear like keeps places, and a clear dislike comes last

    def unwanted(self, opinion: Opinion) -> Mask:
        """Items that come after the rest, whatever their score."""
        return opinion.clearly_disliked if self.convictions else opinion.unwanted


NO_RULES = Rules(variety=False, favourites=False, new=False, convictions=False)


class Candidate(NamedTuple):
    item: int
    source: str
    reason: Reason | None = None  # where the source's own reason is not the true one


class Lineup:
    """Every stream of candidates is lazy, so a fallback costs nothing until the list needs it."""

    def __init__(
        self,
        opinion: Opinion,
        k: int,
        nudge: Callable[[Indexes], Floats] | None,
        seed: int,
        trained: int,
        rules: Rules | None = None,
    ) -> None:
        self._rules = rules or (Rules() if opinion.curated else NO_RULES)
        self._unwanted = self._rules.unwanted(opinion)
        self._opinion, self._k, self._nudge, self._seed, self._trained = opinion, k, nudge, seed, trained
        is_newcomer = not (len(opinion.profile.items) or opinion.profile.taste)
        self._name, self._balance = opinion.algorithm.name, Balance(opinion.content, k, is_newcomer)
        self._ties: list[Key] = [lambda items: opinion.taste.evidence_for(items), shuffled(seed)]

    def picks(self, first: Mask, last: Mask, preferred: Sequence[Mask] = ()) -> list[Pick]:
        opinion, rules = self._opinion, self._rules
        main = chain(self._in_order(first), self._in_order(last))
        welcome = first & ~self._unwanted
        kept: dict[int, Iterator[Candidate]] = {}
        if rules.convictions and (opinion.taste.convictions >= CONVINCED).any():
            kept |= dict.fromkeys(CONVICTION_PLACES, self._clearly_liked(welcome))
        if opinion.profile.taste:
            kept |= dict.fromkeys(CORRECTION_PLACES, self._asked_for(welcome))
        if rules.favourites and len(opinion.profile.items):
            kept |= dict.fromkeys(FAVOURITE_PLACES, self._favourites(welcome))
        if rules.new:
            kept |= dict.fromkeys(NEW_PLACES, self._untried(welcome))
        groups = cycle([self._in_order(group & welcome) for group in preferred])
        ahead = dict(zip(PREFERRED_PLACES, groups, strict=False))
        picks: dict[int, Pick] = {}
        for place in range(self._k):
            stream = chain(ahead.get(place, ()), kept.get(place % 10, ()), main)
            found = next((candidate for candidate in stream if candidate.item not in picks), None)
            if found is None:
                break
            item, source, reason = found
            picks[item] = Pick(item, source, reason or opinion.reason(item, source))
            if rules.variety:
                self._balance.add(item)
        return list(picks.values())

    def _in_order(self, group: Mask) -> Iterator[Candidate]:
        """At least the best `k` of the group, or all of it."""
        if not group.any():
            return
        opinion, scores = self._opinion, self._opinion.scores
        welcome = group & ~self._unwanted
        resting = np.zeros(opinion.size, bool)
        resting[opinion.profile.items] = self._rules.favourites
        fresh, unscored = welcome & ~resting, np.isnan(scores)
        placed = fresh & self._recommended()
        yield from self._balanced(placed, scores, self._name)
        if (gaps := fresh & unscored).any():
            fallback, fans = opinion.fallback_scores, opinion.crowd.fans(opinion.size)
            yield from self._stage(gaps & (fallback >= NEUTRAL), fallback, "cb")
            yield from self._balanced(gaps & np.isnan(fallback), fans, "popular", vary=True)
            placed |= gaps & ~(fallback < NEUTRAL)
        if (again := welcome & resting).any():
            yield from self._stage(again, self._longing(), self._name, vary=False)
            placed |= again
        rest, doubtful = group & ~placed, Reason("remaining")
        for part in (rest & welcome, rest & ~welcome):
            yield from self._stage(part & ~unscored, scores, self._name, doubtful)
            if (part & unscored).any():
                fallback = np.nan_to_num(opinion.fallback_scores, nan=NEUTRAL)
                yield from self._stage(part & unscored, fallback, "cb", doubtful)

    def _recommended(self) -> Mask:
        scores = self._opinion.scores
        return scores >= NEUTRAL if self._opinion.in_stars else ~np.isnan(scores)

    def _balanced(
        self, members: Mask, scores: Floats, source: str, vary: bool | None = None
    ) -> Iterator[Candidate]:
        """However much someone likes curry or fish, other dishes take over once the list has its share."""
        content, left, full = self._opinion.content, members.copy(), self._balance.full
        for _ in range(3 if self._rules.variety else 0):
            open_to = left & ~content.holding(full) if full else left
            for candidate in self._stage(open_to, scores, source, vary=vary):
                if self._balance.admits(candidate.item):
                    left[candidate.item] = False
                    yield candidate
        yield from self._stage(left, scores, source, vary=vary)

    def _stage(
        self,
        members: Mask,
        scores: Floats,
        source: str,
        reason: Reason | None = None,
        vary: bool | None = None,
    ) -> Iterator[Candidate]:
        candidates, opinion = np.flatnonzero(members), self._opinion
        if not len(candidates):
            return
        if vary is None:
            vary = self._rules.variety or not (opinion.in_stars or len(opinion.profile.items))
        depth = 3 * self._k + 10
        ranked = best(candidates, [scores.take, *self._ties], max(depth, DEPTH) if vary else depth)
        places = sampled_places(len(ranked), self._k)
        shortlist = ranked[places]
        costs = costs_of(places, None if self._nudge is None else self._nudge(shortlist))
        if vary:
            chosen = varied(shortlist, costs, opinion.content, self._k)
        else:
            chosen = shortlist[np.argsort(costs, kind="stable")[: self._k]]
        for item in chosen.tolist():
            yield Candidate(item, source, reason)

    def _clearly_liked(self, welcome: Mask) -> Iterator[Candidate]:
        """The best items with what the person likes most clearly, which no trend should crowd out."""
        opinion, taste = self._opinion, self._opinion.taste
        members = welcome & opinion.content.holding([int(taste.convictions.argmax())])
        members[opinion.profile.items] = False
        for candidate in self._stage(members & self._recommended(), opinion.scores, self._name):
            if self._balance.admits(candidate.item):
                yield candidate

    def _asked_for(self, welcome: Mask) -> Iterator[Candidate]:
        """The best items that hold something which the person said they like."""
        opinion, taste = self._opinion, self._opinion.taste
        members = welcome & (taste.corrected >= CLEAR / 2)
        members[opinion.profile.items] &= not self._rules.favourites
        scores = np.where(np.isnan(opinion.scores), NEUTRAL, opinion.scores)
        for item, _, _ in self._stage(members, scores, "taste"):
            if features := taste.liked_in(item, taste.corrections):
                yield Candidate(item, "taste", Reason("correction", features))

    def _ages(self) -> Floats:
        profile = self._opinion.profile
        if profile.times is None or profile.now is None:
            return np.zeros(len(profile.items))
        return np.maximum(profile.now - profile.times, 0)

    def _longing(self) -> Floats:
        """For the items of the person's history: how much they liked it, and how long ago that was."""
        profile, longing = self._opinion.profile, np.zeros(self._opinion.size)
        longing[profile.items] = (profile.values - 2) * -np.expm1(-(self._ages() + DAY) / (3 * REST))
        return longing

    def _favourites(self, welcome: Mask) -> Iterator[Candidate]:
        profile, due = self._opinion.profile, np.zeros(self._opinion.size, bool)
        due[profile.items] = (profile.values >= LIKED) & (self._ages() >= REST)
        longing = self._longing()
        longing[profile.items] *= 1 + self._ties[-1](profile.items) / 2  # so that they take turns
        for candidate in self._stage(due & welcome, longing, self._name, Reason("favourite"), vary=False):
            if self._balance.admits(candidate.item):
                yield candidate

    def _untried(self, welcome: Mask) -> Iterator[Candidate]:
        """Items that nobody has rated: those added since training, else a draw that favours the newest."""
        opinion = self._opinion
        untried = welcome & (opinion.crowd.raters(opinion.size) == 0)
        untried[opinion.profile.items] = False
        newest = np.flatnonzero(untried)[::-1]
        if not len(newest):
            return
        added = int(np.count_nonzero(newest >= self._trained))
        draws = self._ties[-1](np.arange(self._k // 10 + 4))
        drawn = newest[(((added or len(newest)) + 1) ** draws - 1).astype(np.int64)]
        for item in drawn[opinion.taste.evidence_for(drawn) > -CLEAR / 2].tolist():
            if added or self._balance.admits(item):
                yield Candidate(item, self._name, Reason("new"))
