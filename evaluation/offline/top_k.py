"""The top-K protocols: each target is sought in the whole catalogue."""

import math
from collections.abc import Mapping
from operator import attrgetter

import numpy as np

from evaluation.offline.data import Data
from evaluation.offline.diet import Menu
from evaluation.offline.listing import AsServed, ByScore
from evaluation.offline.metrics import share_beaten
from evaluation.offline.models import answers, learns_from_events, predictions_of, profile_of
from evaluation.offline.outcome import PADDING, Advance, Outcome, item_shares
from evaluation.offline.ranking import rank_held_out
from evaluation.offline.refitting import Clock, refit_note
from evaluation.offline.settings import Settings
from evaluation.offline.splits import SPLITS, OwnTest, Query, Split, default_start, times_of
from recommender.algorithms.arrays import round_predictions
from recommender.algorithms.base import Algorithm
from recommender.algorithms.data import Floats, Profile

__all__ = ["TopKProtocol", "default_start"]


class TopKProtocol:
    """Splits the data once; `run` then puts the same queries to each algorithm."""

    # The split holds these now. Release 0.1.0 had them here, for `loo`, `lloo` and `replay`.
    log = property(attrgetter("split.log"))
    training = property(attrgetter("split.training"))
    later = property(attrgetter("split.later"))
    starts = property(attrgetter("split.starts"))
    has_repeats = property(attrgetter("split.has_repeats"))

    def __init__(self, data: Data, settings: Settings, split: Split | None = None) -> None:
        self.data, self.settings = data, settings
        self.split = split = split or SPLITS[settings.protocol](data, settings)
        self.targets = split.held_out if isinstance(split, OwnTest) and data.has_ratings else split.targets
        self.users_left_out = split.users_left_out
        self.item_shares = item_shares(split.counted(), len(data.items))
        self.menu = None if settings.diet is None else Menu(data, settings.diet, settings.meal)

    def validation(self) -> tuple["TopKProtocol", str]:
        split, words = self.split.validation()
        return TopKProtocol(split.data, split.settings, split), words

    def notes(self, algorithms: Mapping[str, Algorithm]) -> list[str]:
        notes = list(self.split.notes)
        frozen = [name for name, algorithm in algorithms.items() if not learns_from_events(algorithm)]
        if self.split.later is not None and frozen:
            notes.append(refit_note(frozen, self.split.later, self.settings))
        if self.settings.as_served:
            notes.append(f"Lists are scored as they would be served, {self.settings.list_length} long.")
            if not self.settings.repeats:
                notes[-1] += " They may bring back recipes that the person rated well, which are no hits."
            if self.split.one_list_a_user:
                notes.append("AUC judges the scores, before any list is made of them.")
        if self.menu:
            fitting = self.menu.fits[self.split.targets.items].mean()
            notes += self.menu.notes
            notes.append(
                f"{fitting:.1%} of the targets fit the diet, so pooled recall cannot pass that."
                if self.settings.as_served
                else "The lists are not filtered by the diet: diet_breaks is the share of them that does not "
                "fit. --as-served filters them."
            )
        return notes

    def run(self, algorithm: Algorithm, advance: Advance, spec: str | None = None) -> Outcome:
        """`spec` names the stages that follow the algorithm when lists are scored as served."""
        split, settings, menu = self.split, self.settings, self.menu
        targets, count = split.targets, len(split.targets)
        list_of_target = np.arange(count)
        if split.one_list_a_user:
            list_of_target = np.unique(targets.users, return_inverse=True)[1]
        shape = (int(list_of_target[-1]) + 1, settings.list_length)
        lists, list_scores = np.full(shape, PADDING, dtype=np.int32), np.full(shape, np.nan)
        predictions, ranks, sizes = np.empty(count), np.empty(count), np.empty(count, dtype=np.int64)
        list_times, beaten = np.empty(shape[0]), np.empty(count)
        lister = AsServed(algorithm, split, spec, menu) if settings.as_served else ByScore(algorithm, split)
        lister.fit(split.dataset())
        clock = Clock(split, lister)
        for query in split.queries():
            advance(query.targets.start / count)
            clock.move_to(query.now)
            rows, profile = slice(query.targets.start, query.targets.stop), self._profile(query)
            given = answers(lister.algorithm.score(profile), len(self.data.items), algorithm)
            best, ranks[rows] = lister.listed(query, profile, given)
            predictions[rows], sizes[rows] = given[targets.items[rows]], len(profile.items)
            own = slice(list_of_target[rows.start], list_of_target[rows.stop - 1] + 1)
            lists[own, : len(best)], list_scores[own, : len(best)] = best, given[best]
            list_times[own] = math.nan if query.now is None else query.now
            if split.one_list_a_user:
                beaten[rows] = self._beaten(query, given)
        return Outcome(
            targets,
            predictions,
            ranks,
            sizes,
            list_of_target,
            lists,
            self.item_shares,
            beaten=beaten if split.one_list_a_user else None,
            list_scores=list_scores,
            list_times=None if np.isnan(list_times).all() else list_times,
            diet_fits=menu.fits if menu else None,
            diet_unknown=menu.unknown if menu else None,
            held_out=self._held_out(split, algorithm, advance)
            if isinstance(split, OwnTest) and self.data.has_ratings
            else None,
            diet_fits_serving=menu.fits_serving if menu else None,
            candidates=split.candidates,
        )

    def _beaten(self, query: Query, given: Floats) -> Floats:
        sought = self.split.targets.items[query.targets.start : query.targets.stop]
        scores, others = round_predictions(given), np.ones(len(given), dtype=bool)
        others[query.history.items] = others[sought] = False
        return share_beaten(scores[sought], scores[others])

    def _held_out(self, split: OwnTest, algorithm: Algorithm, advance: Advance) -> Outcome:
        """Every rating of the test file, predicted in stars."""
        rated = split.held_out
        predictions, sizes = np.empty(len(rated)), np.empty(len(rated), dtype=np.int64)
        for query in split.queries_for(rated):
            advance(1)
            rows, profile = slice(query.targets.start, query.targets.stop), self._profile(query)
            predictions[rows] = predictions_of(algorithm, profile, len(self.data.items))[rated.items[rows]]
            sizes[rows] = len(profile.items)
        users = np.unique(rated.users, return_inverse=True)[1]
        ranks, lists = rank_held_out(rated, predictions, users, self.settings.list_length, self.settings.seed)
        return Outcome(rated, predictions, ranks, sizes, users, lists, self.item_shares)

    def _profile(self, query: Query) -> Profile:
        """The part of the history that the algorithm is shown."""
        shown, settings = query.history, self.settings
        if settings.history == "relevant":
            shown = shown.take(shown.values >= settings.relevant)
        if settings.history_window and query.now is not None:
            shown = shown.take(times_of(shown) >= query.now - settings.window_seconds)
            recent = np.argsort(times_of(shown), kind="stable")
            shown = shown.take(recent[-(settings.window_count or len(recent)) :])
        return profile_of(shown, self.split.row_of(query.user), query.now)
