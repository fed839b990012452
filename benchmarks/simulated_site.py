"""Simulated dieters on the real serving code, and models of how they click."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from scipy.special import expit

from benchmarks.planning import starter_install

START = dt.datetime(2031, 3, 3, 9, tzinfo=dt.UTC)
K = 10
# A person's readiness to accept, in log-odds. At a CTR of 10% the spread is the design form's default.
READINESS, READINESS_SPREAD = -4.0, 0.75
TASTE = 1.4  # log-odds for each standard deviation of liking, as for the demo's dieters


def _cascade(odds):
    stops = 0.85 ** np.arange(odds.shape[-1]) * expit(odds)
    passed = np.cumprod(1 - stops, axis=-1)
    return stops * np.concatenate([np.ones_like(passed[..., :1]), passed[..., :-1]], axis=-1)


def _choice(odds):
    pulls = 0.85 ** np.arange(odds.shape[-1]) * np.exp(odds)
    return pulls / (1 + pulls.sum(axis=-1, keepdims=True))


# From each place's log-odds to its chance of being accepted, and whether at most one of a list is.
CLICK_MODELS = {
    "Cascade": (_cascade, True),
    "One choice": (_choice, True),
    "Mild position bias": (lambda odds: 0.85 ** np.arange(odds.shape[-1]) * expit(odds), False),
    "Strong position bias": (lambda odds: np.arange(1.0, odds.shape[-1] + 1) ** -2 * expit(odds + 1), False),
}


def click_chances(model: str, liking, readiness):
    """`liking` is lists × places, NaN past a list's end; `readiness` has one value for each list."""
    odds = np.nan_to_num(TASTE * liking + np.asarray(readiness)[..., None], nan=-50)
    return CLICK_MODELS[model][0](odds)


def draw_clicks(model: str, chances, chance: np.random.Generator):
    if not CLICK_MODELS[model][1]:
        return chance.random(chances.shape) < chances
    ends, drawn = chances.cumsum(axis=-1), chance.random((*chances.shape[:-1], 1))
    return (ends - chances <= drawn) & (drawn < ends)


class Site:
    """Stands in for the experiments, so that one person can be asked for a list under any assignment."""

    def __init__(self, people: int, specs: list[str], clock, seed: int) -> None:
        from evaluation.experiments.demo.dieters import Dieter, Kitchen
        from recommender import feedback
        from recommender.experiment_hook import register_experiments

        self._specs, self._assigned, self.clock = specs, None, clock
        register_experiments(self)
        chance = np.random.default_rng(seed)
        self.kitchen = Kitchen(chance)
        self.dieters = [Dieter.sign_up(number, self.kitchen, chance) for number in range(1, people + 1)]
        feedback.import_ratings(rating for dieter in self.dieters for rating in dieter.earlier_ratings())

    def assignment(self, user_id: int):
        return self._assigned

    def specs(self) -> list[str]:
        return self._specs

    def days(self, count: int) -> Iterator[dt.date]:
        """Yields the day to be planned; then everyone plans it, with the default panel. Trains weekly."""
        from recommender.training import retrain

        for number in range(count):
            morning = self.clock.time = START + dt.timedelta(days=number)
            if number % 7 == 0:
                retrain()
            yield morning.date() + dt.timedelta(days=1)
            for dieter in self.dieters:
                self.clock.time = morning
                dieter.visit(self.clock)

    def lists(self, dieter, date: dt.date, meal: str, assignments: list) -> list[list]:
        """The panel's suggestions under each assignment."""
        from mealplanner.panel.suggestions import suggest
        from mealplanner.plans.days import load_day

        day, found = load_day(dieter.user, date), []
        for self._assigned in assignments:
            found.append(suggest(day, meal, K).items)
        self._assigned = None
        return found

    def liking(self, dieter, suggestions: list):
        """For each of the K places."""
        values = dieter.liking[[self.kitchen.positions[one.recipe.pk] for one in suggestions]]
        return np.pad(values, (0, K - len(values)), constant_values=np.nan)


@contextmanager
def simulated_site(people: int, specs: list[str], seed: int = 0) -> Iterator[Site]:
    """On the starter recipes, with a model of each of `specs`."""
    with starter_install():
        from django.db import connection

        from evaluation.experiments.demo.clock import simulated_time

        connection.cursor().execute("PRAGMA synchronous = OFF")
        with simulated_time(START) as clock:
            yield Site(people, specs, clock, seed)
