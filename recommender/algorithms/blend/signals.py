"""The signals that `blend` adds up. Each is on a log-odds scale, and reads only what came before now."""

import copy
from dataclasses import dataclass, replace

import numpy as np

from recommender.algorithms.arrays import sum_of_rows, totals
from recommender.algorithms.blend.character import Character, Rows
from recommender.algorithms.blend.crowd_signals import CrowdSignals, earliest
from recommender.algorithms.blend.diaries import Diaries, Trails
from recommender.algorithms.blend.seasons import Seasons
from recommender.algorithms.content import Content, Singles
from recommender.algorithms.data import Floats, Indexes, Interactions, Items, Profile
from recommender.algorithms.taste import NEUTRAL, Taste
from recommender.algorithms.timeline import DAY

# Name, group and shipped weight. The weights were chosen on Food.com's ratings before 2012-04-02.
SIGNALS = (
    ("days_if_active", "trend", 0.6),  # likes of the last two days against its year, for active people
    ("week", "trend", 1.65),  # the same for the last week
    ("debut", "trend", 3.0),  # first rated lately, and by few so far
    ("year", "popularity", 1.35),  # likes of the last year, with a little of the older ones
    ("newcomers_if_new_here", "popularity", 2.5),  # liked by newcomers, for a person with a short history
    ("few_complaints", "popularity", 2.5),  # minus its share of ratings under 3
    ("same_era", "habit", 0.2),  # as old as the person's dishes
    ("same_fame", "habit", 0.5),  # as well known as they are
    ("same_company", "habit", 24.0),  # liked by newcomers, or by regulars, as they are
    ("dish_season", "season", 0.2),  # cooked more in this month and week of the year
    ("ingredient_season", "season", 0.85),  # the same for its ingredients and title words
    ("kin", "kin", 0.4),  # cooked by the most similar people, against its popularity
    ("trails", "trails", 0.1),  # cooked just before and after the person's dishes, likewise
    ("carried_over", "carried", 2.8),  # its themes match what kin like; fades as it gets ratings
    ("appeal", "appeal", 0.14),  # typical, with a long or promising title; fades likewise
    ("style", "character", 0.17),  # a cuisine or method that the person chooses unusually often
    ("effort", "character", 0.6),  # leans as their dishes do in minutes and number of ingredients
    ("nutrition", "character", 0.2),  # the same in energy, protein, saturated fat and sugar
    ("themes", "taste", 4.0),  # near their dishes in the catalogue's themes
    ("ingredients", "taste", 0.65),  # rare terms that turn up in their likes, less those in their dislikes
    ("convictions", "taste", 6.0),  # their clear likes and dislikes, and their corrections
)
ROW = {name: row for row, (name, _, _) in enumerate(SIGNALS)}
GROUPS = np.array([group for _, group, _ in SIGNALS])
SHIPPED_WEIGHTS = np.array([weight for _, _, weight in SIGNALS])
_PERSONAL = np.isin(GROUPS, ("taste", "character", "appeal"))  # these need nobody else
_TREND = GROUPS == "trend"

MEMORY = 1500 * DAY  # of the person's own history
TITLE_STRESS = 1.7  # a word of the title says more of a dish than an ingredient does
TRUSTED_CROWD = 30  # with this many people, their signals count half
TRUSTED_TREND = 8  # the same for trends, in people of the past year
NEWCOMER = 20  # a person is one for this many dishes


@dataclass(frozen=True, eq=False)
class Reading:
    """The signals for one person, and what explains them."""

    values: Singles  # signals × items
    trust: Floats  # for each signal: how far it applies to this person, and how large a crowd it rests on
    taste: Taste
    term_lifts: Singles
    trails: Trails | None
    character: Character | None = None
    fans: Singles | None = None  # how many others had liked each item; None where there are no others

    def total(self, weights: Floats) -> Floats:
        return sum_of_rows(weights, self.values).astype(np.float64)


class Signals:
    """Immutable: `extended` and `over` give new ones. Undated events all count as of one moment."""

    def __init__(self, events: Interactions, items: Items, seed: int) -> None:
        self.dated = events.times is not None or not len(events)
        self.content, self._seasons = Content.of(items), Seasons()
        self._character = Character(self.content)
        liked, disliked = self._split(events)
        # The order of an undated file means nothing, so trails there are a sample of what goes together.
        mixed = slice(None) if self.dated else np.random.default_rng(seed % 2**64).permutation(len(liked))
        liked = liked.take(mixed)
        self._diaries = Diaries(liked)
        early = Diaries(liked.take(slice(0))).places(liked) < NEWCOMER
        self._crowd_signals = CrowdSignals(liked, liked.take(early), disliked)
        self._arrivals = earliest(np.empty(0), liked.users, liked)

    def _split(self, events: Interactions) -> tuple[Interactions, Interactions]:
        if events.times is None or not self.dated:
            events = replace(events, times=np.zeros(len(events)))
        return events.take(events.values >= NEUTRAL), events.take(events.values < NEUTRAL)

    def extended(self, events: Interactions) -> "Signals":
        new, (liked, disliked) = copy.copy(self), self._split(events)
        early = self._diaries.places(liked) < NEWCOMER
        new._crowd_signals = self._crowd_signals.extended(liked, liked.take(early), disliked)
        new._diaries = self._diaries.extended(liked)
        new._arrivals = earliest(self._arrivals, liked.users, liked)
        return new

    def over(self, items: Items) -> "Signals":
        new = copy.copy(self)
        new.content = Content.of(items)
        new._character = self._character.over(new.content)
        return new

    def events(self) -> tuple[Interactions, Interactions]:
        return self._crowd_signals.liked.events, self._crowd_signals.disliked.events

    def read(self, profile: Profile) -> Reading:
        now, ages = self._clock(profile)
        profile = replace(profile, now=now)
        weights = np.clip(profile.values - 2.5, 0, 1) * np.exp((ages.min(initial=np.inf) - ages) / MEMORY)
        present = self._arrivals < now
        if profile.user is not None:
            present[profile.user : profile.user + 1] = False
        people, trails, fans = np.count_nonzero(present), None, None
        every_row_is_written = people and self.dated and weights.any()
        values = (np.empty if every_row_is_written else np.zeros)(
            (len(SIGNALS), len(self.content.items)), np.float32
        )
        rows = dict(zip(ROW, values, strict=True))
        taste, lifts = self._read_taste(rows, profile, weights)
        if people and values.size:
            trails, fans = self._read_crowd(rows, profile, now, weights)
        trust = np.where(_PERSONAL, 1, people / (people + TRUSTED_CROWD))
        active = self._people_lately(profile, now)
        trust[_TREND] *= active / (active + TRUSTED_TREND) if self.dated else 0
        for name, share in _relevance(weights, ages).items():
            trust[ROW[name]] *= share
        return Reading(values, trust, taste, lifts, trails, self._character, fans)

    def _people_lately(self, profile: Profile, now: float) -> int:
        """Beside a large but old import, one housemate's cooking must not pass for a trend."""
        end = self._crowd_signals.liked.rows_before(now)
        users = self._crowd_signals.liked.events.users[
            max(self._crowd_signals.liked.rows_before(now - 365 * DAY), end - 2000) : end
        ]
        users = np.sort(users[users != (-1 if profile.user is None else profile.user)])
        return int(np.count_nonzero(np.diff(users, prepend=-1)))

    def _clock(self, profile: Profile) -> tuple[float, Floats]:
        """The moment asked about, and how far from it each item of the history lies."""
        if not self.dated:
            return 1.0, np.zeros(len(profile.items))
        now = profile.now
        if now is None:
            dates = (
                self._crowd_signals.liked.times[-1:],
                self._crowd_signals.disliked.times[-1:],
                profile.times,
            )
            now = max((float(part.max()) for part in dates if part is not None and len(part)), default=0) + 1
        return now, np.zeros(len(profile.items)) if profile.times is None else np.abs(now - profile.times)

    def _read_taste(self, rows: Rows, profile: Profile, weights: Floats) -> tuple[Taste, Singles]:
        taste, dislikes = Taste(self.content, profile), np.clip(NEUTRAL - profile.values, 0, 2) / 2
        lifts = self._term_lifts(profile.items, weights)
        if dislikes.any():
            lifts -= 0.5 * self._term_lifts(profile.items, dislikes)
        lifts[[feature for feature in profile.taste if 0 <= feature < self.content.feature_count]] = 0
        if len(profile.items):
            rows["ingredients"][:], rows["appeal"][:] = self.content.dot(lifts), self._character.appeal
            self._character.match(profile.items, weights - dislikes, rows)
        rows["convictions"][:] = taste.over_items(taste.convictions)
        return taste, lifts

    def _term_lifts(self, items: Indexes, weights: Floats) -> Singles:
        """How much more often each term, and its words, turn up in these items than in all, as a log."""
        seen, count = self.content.mixture(items, weights), float(weights.sum())
        lifts: Singles = np.log((seen + 0.5) / (self.content.mean_vector * count + 0.5))
        lifts[self.content.feature_count :] *= TITLE_STRESS
        return lifts + self._character.word_lifts(seen, count)

    def _read_crowd(
        self, rows: Rows, profile: Profile, now: float, weights: Floats
    ) -> tuple[Trails, Singles]:
        """The rows are worked on in place: a copy of one takes as long as the sum itself."""
        size, experience = len(self.content.items), float(weights.sum())
        shares = weights / max(experience, 1e-9)
        crowd = self._crowd_signals.with_others(profile, now, size, rows)
        fans, years, all_years = crowd.fans, crowd.years, float(crowd.years.sum())
        usual = years + 2

        # Some dishes draw passers-by, and others the regulars.
        company = np.multiply(
            years, -float(crowd.by_newcomers.sum()) / (all_years + 1e-20), out=rows["newcomers_if_new_here"]
        )
        company += crowd.by_newcomers
        company /= usual + 2
        np.multiply(
            company, float(weights @ company[profile.items]) / (experience + 3), out=rows["same_company"]
        )
        if experience:
            _nearness(crowd.fame, profile.items, shares, rows["same_fame"])
        if self.dated:
            rows["dish_season"][:], rows["ingredient_season"][:] = self._seasons.at(
                now, self._crowd_signals.liked, self.content
            )
            if experience:
                era = _nearness(
                    self._crowd_signals.known_for(now, size), profile.items, shares, rows["same_era"]
                )
                np.multiply(np.maximum(era, -2500, out=era), 1e-3, out=era)

        # Both signals below are set against what popularity alone would give.
        meetings = self._diaries.meetings(
            profile.items, shares / np.sqrt(fans[profile.items] + 10), profile.user, now
        )
        kin, near, trails = rows["kin"], rows["trails"], self._diaries.trails(meetings)
        kin[:] = self._diaries.kin(meetings, size)
        near[:] = totals(trails.items.ravel(), trails.weights.ravel(), size)
        kin[profile.items] = near[profile.items] = 0
        kin *= all_years / (kin.sum() + 1e-20)
        np.multiply(self._character.carried_from(kin + 0.3 * years), crowd.presumed, out=rows["carried_over"])
        rows["appeal"] *= crowd.presumed
        _log_ratio(kin, 2, usual)
        _log_ratio(near, 0.005, fans * (near.sum() / (fans.sum() + 1e-20)) + 0.005)
        return trails, fans


def _nearness(figures: Singles, items: Indexes, shares: Floats, out: Singles) -> Singles:
    """Minus each figure's distance from the mean of these items'."""
    np.subtract(figures, float(shares @ figures[items]), out=out)
    return np.negative(np.abs(out, out=out), out=out)


def _log_ratio(row: Singles, smoothing: float, usual: Singles) -> None:
    row += smoothing
    row /= usual
    np.log(row, out=row)


def _relevance(weights: Floats, ages: Floats) -> dict[str, float]:
    """From 0 to 1, for the signals that say more of some people than of others."""
    experience, lately = weights.sum(), weights @ np.exp(ages / (-60 * DAY))
    return {
        "days_if_active": np.exp(ages.min(initial=np.inf) / (-20 * DAY)),
        "week": (lately + 0.7) / (lately + 2),
        "newcomers_if_new_here": 1 / (1 + np.log1p(experience)),
        "same_fame": experience / (experience + 5),
        "kin": (lately + 0.1) / (lately + 2),
        "appeal": experience / (experience + 1),  # or every new person would get the same list
    }
