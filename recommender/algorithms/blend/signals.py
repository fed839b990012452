"""The signals that `blend` adds up. Each is on a log-odds scale, and reads only what came before now."""

import copy
from dataclasses import dataclass, replace

import numpy as np

from recommender.algorithms.arrays import resized, totals
from recommender.algorithms.blend.diaries import Diaries, Trails
from recommender.algorithms.blend.seasons import Seasons
from recommender.algorithms.content import Content, Singles
from recommender.algorithms.data import Floats, Interactions, Items, Profile
from recommender.algorithms.taste import NEUTRAL, Taste
from recommender.algorithms.timeline import DAY, Timeline

# Name, group and shipped weight. docs/blend.md says where the weights come from.
SIGNALS = (
    ("days_if_active", "trend", 1.2),
    ("week", "trend", 1.0),
    ("debut", "trend", 3.3),
    ("year", "popularity", 0.9),
    ("year_if_new_here", "popularity", 1.15),
    ("few_complaints", "popularity", 1.3),
    ("same_era", "habit", 0.45),
    ("same_fame", "habit", 0.15),
    ("dish_season", "season", 0.3),
    ("ingredient_season", "season", 0.9),
    ("kin", "kin", 0.15),
    ("kin_if_active", "kin", 0.45),
    ("trails", "trails", 0.2),
    ("ingredients", "taste", 1.4),
    ("convictions", "taste", 6.0),
)
ROW = {name: row for row, (name, _, _) in enumerate(SIGNALS)}
GROUPS = np.array([group for _, group, _ in SIGNALS])
SHIPPED_WEIGHTS = np.array([weight for _, _, weight in SIGNALS])

MEMORY = 700 * DAY  # of the person's own history
TRUSTED_CROWD = 30  # with this many people, their signals count half
TRUSTED_TREND = 8  # the same for trends, in people of the past year


@dataclass(frozen=True, eq=False)
class Reading:
    """The signals for one person, and what explains them."""

    values: Singles  # signals × items
    trust: Floats  # for each signal: those from other people count less where there are few
    taste: Taste
    term_lifts: Singles
    trails: Trails | None

    def total(self, weights: Floats) -> Floats:
        # Not BLAS: its kernels round the last few items differently, which would split exact ties.
        total: Singles = np.einsum("s,si->i", weights.astype(np.float32), self.values)
        return total.astype(np.float64)


class Signals:
    """Immutable: `extended` and `over` give new ones. Undated events all count as of one moment."""

    def __init__(self, events: Interactions, items: Items, seed: int) -> None:
        self.dated = events.times is not None or not len(events)
        self.content, self._seasons = Content.of(items), Seasons()
        liked, disliked = self._split(events)
        self._liked, self._disliked = Timeline(liked, (2, 7, 365, 1e12)), Timeline(disliked, (1e12,))
        # The order of an undated file means nothing, so trails there are a sample of what goes together.
        mixed = slice(None) if self.dated else np.random.default_rng(seed % 2**64).permutation(len(liked))
        self._diaries = Diaries(liked.take(mixed))
        self._debuts, self._arrivals = np.empty(0), np.empty(0)
        self._note_firsts(liked)

    def _split(self, events: Interactions) -> tuple[Interactions, Interactions]:
        if events.times is None or not self.dated:
            events = replace(events, times=np.zeros(len(events)))
        return events.take(events.values >= NEUTRAL), events.take(events.values < NEUTRAL)

    def _note_firsts(self, liked: Interactions) -> None:
        assert liked.times is not None
        firsts = []
        for known, owners in ((self._debuts, liked.items), (self._arrivals, liked.users)):
            firsts.append(resized(known, max(len(known), owners.max(initial=-1) + 1), np.inf).copy())
            np.minimum.at(firsts[-1], owners, liked.times)
        self._debuts, self._arrivals = firsts

    def extended(self, events: Interactions) -> "Signals":
        new, (liked, disliked) = copy.copy(self), self._split(events)
        new._liked, new._disliked = self._liked.extended(liked), self._disliked.extended(disliked)
        new._diaries = self._diaries.extended(liked)
        new._note_firsts(liked)
        return new

    def over(self, items: Items) -> "Signals":
        new = copy.copy(self)
        new.content = Content.of(items)
        return new

    def events(self) -> tuple[Interactions, Interactions]:
        return self._liked.events, self._disliked.events

    def read(self, profile: Profile) -> Reading:
        now, ages = self._clock(profile)
        profile = replace(profile, now=now)
        weights = np.clip(profile.values - 2.5, 0, 1) * np.exp((ages.min(initial=np.inf) - ages) / MEMORY)
        values = np.zeros((len(SIGNALS), len(self.content.items)), np.float32)
        taste, lifts = self._read_taste(values, profile, weights)
        present = self._arrivals < now
        if profile.user is not None:
            present[profile.user : profile.user + 1] = False
        people, trails = np.count_nonzero(present), None
        if people and values.size:
            trails = self._read_crowd(values, profile, now, weights, ages.min(initial=np.inf))
        trust = np.where(GROUPS == "taste", 1, people / (people + TRUSTED_CROWD))
        active = self._people_lately(profile, now)
        trust[GROUPS == "trend"] *= active / (active + TRUSTED_TREND)
        return Reading(values, trust, taste, lifts, trails)

    def _people_lately(self, profile: Profile, now: float) -> int:
        """Beside a large but old import, one housemate's cooking must not pass for a trend."""
        end = self._liked.rows_before(now)
        users = self._liked.events.users[max(self._liked.rows_before(now - 365 * DAY), end - 2000) : end]
        users = np.sort(users[users != (-1 if profile.user is None else profile.user)])
        return int(np.count_nonzero(np.diff(users, prepend=-1)))

    def _clock(self, profile: Profile) -> tuple[float, Floats]:
        """The moment asked about, and how far from it each item of the history lies."""
        if not self.dated:
            return 1.0, np.zeros(len(profile.items))
        now = profile.now
        if now is None:
            dates = (self._liked.times[-1:], self._disliked.times[-1:], profile.times)
            now = max((float(part.max()) for part in dates if part is not None and len(part)), default=0) + 1
        return now, np.zeros(len(profile.items)) if profile.times is None else np.abs(now - profile.times)

    def _read_taste(self, values: Singles, profile: Profile, weights: Floats) -> tuple[Taste, Singles]:
        """How much more often each term turns up in what they liked than in the catalogue, as a log."""
        content, taste = self.content, Taste(self.content, profile)
        seen = content.mixture(profile.items, weights)
        usual = content.mean_vector * np.float32(weights.sum())
        lifts = np.log((seen + 0.3) / (usual + 0.3))
        dislikes = np.clip(NEUTRAL - profile.values, 0, 2) / 2
        if dislikes.any():
            usual = content.mean_vector * np.float32(dislikes.sum())
            lifts -= 0.5 * np.log((content.mixture(profile.items, dislikes) + 0.3) / (usual + 0.3))
        lifts[[feature for feature in profile.taste if 0 <= feature < content.feature_count]] = 0
        if len(profile.items):
            values[ROW["ingredients"]] = content.dot(lifts)
        values[ROW["convictions"]] = taste.over_items(taste.convictions)
        return taste, lifts

    def _read_crowd(
        self, values: Singles, profile: Profile, now: float, weights: Floats, away: float
    ) -> Trails:
        size, experience = values.shape[1], float(weights.sum())
        shares = weights / max(experience, 1e-9)
        days, week, year, ever = self._liked.by_others(profile, size, now, np.float32)
        year += 0.02 * ever  # so that a crowd which has gone quiet still counts
        np.log(year + 1, out=values[ROW["year"]])
        values[ROW["year_if_new_here"]] = values[ROW["year"]] / float(1 + np.log1p(experience))
        (complaints,) = self._disliked.by_others(profile, size, now, np.float32)
        values[ROW["few_complaints"]] = complaints / (-5 - ever - complaints)
        if experience:
            fame = np.log(ever + 3)
            values[ROW["same_fame"]] = -np.abs(fame - float(shares @ fame[profile.items]))
        if self.dated:
            surprise = 8 / (year + 1)  # a burst says more of a dish that is usually quiet
            values[ROW["days_if_active"]] = np.log(days * surprise + 1) * float(np.exp(-away / (20 * DAY)))
            np.log(week * surprise + 1, out=values[ROW["week"]])
            known_for = np.maximum((now - resized(self._debuts, size, np.inf)).astype(np.float32), 0) / DAY
            values[ROW["debut"]] = np.exp(known_for / -400) * (known_for > 0) / np.sqrt(np.maximum(ever, 1))
            if experience:
                apart = np.abs(known_for - float(shares @ known_for[profile.items]))
                values[ROW["same_era"]] = np.minimum(apart, 2500) / -1000
            values[[ROW["dish_season"], ROW["ingredient_season"]]] = self._seasons.at(
                now, self._liked, self.content
            )

        # Both signals below are set against what popularity alone would give.
        meetings = self._diaries.meetings(
            profile.items, shares / np.sqrt(ever[profile.items] + 10), profile.user, now
        )
        kin, trails = self._diaries.kin(meetings, size).astype(np.float32), self._diaries.trails(meetings)
        near = totals(trails.items.ravel(), trails.weights.ravel(), size).astype(np.float32)
        kin[profile.items] = near[profile.items] = 0
        kin *= year.sum() / (kin.sum() + 1e-20)
        np.log((kin + 2) / (year + 2), out=values[ROW["kin"]])
        values[ROW["kin_if_active"]] = values[ROW["kin"]] * float(np.exp(-away / (90 * DAY)))
        usual = ever * (near.sum() / (ever.sum() + 1e-20))
        np.log((near + 0.005) / (usual + 0.005), out=values[ROW["trails"]])
        return trails
