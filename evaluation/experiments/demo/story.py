"""Four weeks on a site: four experiments that have ended, some sampling, and a study that still runs."""

import datetime as dt
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone

from evaluation.experiments import design, lifecycle, participation, results
from evaluation.experiments.demo.clock import Clock, simulated_time
from evaluation.experiments.demo.dieters import Dieter, Kitchen
from evaluation.experiments.models import Experiment
from evaluation.off_policy.site_estimates import request_estimate
from evaluation.offline import EvaluationError
from evaluation.runs import tracking
from evaluation.studies import answering, writing
from mealplanner.accounts.models import User
from mealplanner.diets.presets import preset_rules
from mealplanner.diets.store import change_diet
from mealplanner.households import membership
from mealplanner.recipes.starter import load_starter_if_empty
from recommender import current_client, feedback
from recommender.algorithms import registry
from recommender.live_algorithm import set_live_spec

DAYS = 28
DIETERS = 130
_TRACKED_DAYS = (18, 27)
_RECRUITING_DAYS = 3  # whoever is recruited comes by this soon after an experiment starts
_DROPPING_IN = 0.7  # of a dieter's keenness, since the experiments bring them in as well
_HOUSEMATES = 5  # one dieter in this many lives with the one before
_MOVING_DAY = 12
_DECLINERS = 32  # one dieter in this many, and never the scraper or the mover, whom the dashboards must show
_TRUST_SPREAD = 2.5  # widens the lasting differences between people, which is what CUPED takes out
# Between two experiments the site samples, and far more than a real one would, since the log is short.
_SAMPLING_DAYS = range(9, 11)
# The site's default, from each of these days on. It begins as cb, which takes no time to train.
_DEFAULTS = {
    0: "cb",
    _SAMPLING_DAYS.start: "cb+sampled:share=0.5,pool=15",
    _SAMPLING_DAYS.stop: "cb",
    13: registry.DEFAULT,
}
_ESTIMATED = ("cb", "cb+varied", "popular")


@dataclass(frozen=True)
class _Chapter:
    first_day: int
    last_day: int | None
    arms: dict[str, dict[str, Any]]
    design: dict[str, Any]
    phases: tuple[str, ...] = ()
    recruits_one_in: int = 1

    def recruits(self, number: int, day: int) -> bool:
        """Whether this dieter comes by today for its sake: once, or once in each period of a crossover."""
        length = (self.last_day or DAYS) - self.first_day
        period = self.design.get("period_days", length)
        turn, passed_over = divmod(number, self.recruits_one_in)
        since = day - self.first_day
        return (
            not passed_over and 0 <= since < length and since % period == turn % min(period, _RECRUITING_DAYS)
        )


_CHAPTERS = (
    _Chapter(
        0,
        3,
        {"chance": {"algorithm": "random"}, "personal": {"algorithm": "cb"}},
        {"name": "Personal or random suggestions", "enrolment": "everyone"},
        ("after",),
    ),
    _Chapter(
        3,
        7,
        {"crowd": {"algorithm": "popular"}, "own taste": {"algorithm": "ease"}},
        {"name": "Crowd or own taste, in turns", "enrolment": "everyone", "period_days": 2, "metric": "ictr"},
        ("during",),
        recruits_one_in=3,
    ),
    _Chapter(
        7,
        9,
        {"chance": {"algorithm": "random"}, "personal": {"algorithm": "cb"}},
        {"name": "Personal or random, interleaved", "enrolment": "everyone", "kind": "interleaving"},
    ),
    _Chapter(
        11,
        13,
        {
            "usual": {"algorithm": "cb"},
            "short": {"algorithm": "cb", "length": 2, "reasons": False, "stars": True},
        },
        {"name": "A short list with stars", "enrolment": "everyone", "control": "usual"},
    ),
    _Chapter(
        13,
        None,
        {
            "no panel": {"algorithm": None},
            "personal": {"algorithm": "blend"},
            "trending": {"algorithm": "trending"},
        },
        {"name": "Do suggestions help a diet?", "enrolment": "consent", "metric": "compliance"},
        ("before", "during", "after"),
    ),
)


def guest(name: str) -> User:
    """An admin for the newcomer. It counts as simulated, so what they try shows in the running study."""
    user = User.objects.create_user(
        name, role=User.Role.ADMIN, origin=User.Origin.SIMULATED, onboarded_at=timezone.now()
    )
    change_diet(user, rules=preset_rules("energy", energy_kcal=1800))
    return user


def play(researcher: User, dieters: int, progress: Callable[[int, int, str], None]) -> None:
    """Jobs must run inline, so that each sees the simulated time."""
    start = timezone.now() - dt.timedelta(days=DAYS)
    with simulated_time(start) as clock:
        site = _Site(researcher, dieters, clock)
        for day in range(DAYS):
            progress(day + 1, DAYS, "Simulating day")
            site.live_through(day, start + dt.timedelta(days=day))
    for experiment in Experiment.objects.all():
        results.summarise(experiment)
    for done, spec in enumerate(_ESTIMATED):
        progress(done, len(_ESTIMATED), "Estimating from the sampled lists")
        request_estimate(spec, researcher)


def _move_in(dieter: Dieter, host: Dieter) -> None:
    home = membership.member_of(host.user) or membership.start(host.user, "Simulated home")
    membership.join(dieter.user, membership.invite(home)[1])


class _Site:
    def __init__(self, researcher: User, count: int, clock: Clock) -> None:
        self.researcher, self.clock, self.chance = researcher, clock, np.random.default_rng(0)
        self.experiment: Experiment | None = None
        self.asked: set[int] = set()
        load_starter_if_empty()
        kitchen = Kitchen(self.chance)
        with transaction.atomic():
            self.dieters = [Dieter.sign_up(number, kitchen, self.chance) for number in range(1, count + 1)]
            for at in range(1, count, _HOUSEMATES):
                _move_in(self.dieters[at], self.dieters[at - 1])
        self.decliners = {dieter.user.pk for dieter in self.dieters[_DECLINERS::_DECLINERS]}
        usual = np.mean([dieter.trust for dieter in self.dieters])
        for dieter in self.dieters:
            dieter.trust = float(usual + _TRUST_SPREAD * (dieter.trust - usual))
        feedback.import_ratings(rating for dieter in self.dieters for rating in dieter.earlier_ratings())

    def live_through(self, day: int, morning: dt.datetime) -> None:
        self.clock.time = morning
        if day in _DEFAULTS:
            set_live_spec(_DEFAULTS[day])
        for chapter in _CHAPTERS:
            if day == chapter.last_day and self.experiment:
                lifecycle.end(self.experiment)
            if day == chapter.first_day:
                self._start(chapter)
        if day in _TRACKED_DAYS:
            with suppress(EvaluationError):
                tracking.track()
        visitors = [
            dieter
            for number, dieter in enumerate(self.dieters)
            if any(chapter.recruits(number, day) for chapter in _CHAPTERS)
            or (day in _SAMPLING_DAYS and number % 4 == _SAMPLING_DAYS.index(day))
            or self.chance.random() < _DROPPING_IN * dieter.keenness * (1 + dieter.mood / 4)
        ]
        with transaction.atomic():
            for turn, dieter in enumerate(visitors, 1):
                self.clock.time = morning + dt.timedelta(hours=20) * turn / (len(visitors) + 1)
                self._take_part(dieter)
                dieter.visit(self.clock)
            if day == 2:
                self._scrape(self.dieters[0])
            if day == _MOVING_DAY and len(self.dieters) > 3:
                _move_in(self.dieters[3], self.dieters[1])

    def _start(self, chapter: _Chapter) -> None:
        self.experiment, self.asked = design.draft(self.researcher), set()
        design.save_design(
            self.experiment,
            arms=[{"name": name} | arm for name, arm in chapter.arms.items()],
            description="A simulated study, made to fill the demo's dashboards.",
            assumptions={"baseline": 0.35, "lift": 0.35, "per_person": 4, "activity_spread": 0.7},
            salt=f"demo {chapter.first_day}",
            **chapter.design,
        )
        for phase in chapter.phases:
            writing.save(writing.example(self.experiment, phase))
        lifecycle.start(self.experiment)

    def _take_part(self, dieter: Dieter) -> None:
        experiment = self.experiment
        if experiment and experiment.holds_panel and dieter.user.pk not in self.asked:
            self.asked.add(dieter.user.pk)
            if dieter.user.pk in self.decliners:
                participation.withdraw(experiment, dieter.user)
            else:
                participation.take_part(experiment, dieter.user, consent=True)
        for due in answering.due_for(dieter.user):
            answering.reply(due, dieter.answers(due.questionnaire.questions))

    def _scrape(self, dieter: Dieter) -> None:
        """One account is used by a scraper, so that the dashboard has a robot to leave out."""
        current_client.note({"HTTP_USER_AGENT": "Scrapy/2.11"})
        for ahead in range(20):
            self.clock.wait(0.5)
            dieter.look(dieter.user.today() + dt.timedelta(days=ahead), "dinner")
        current_client.forget()
