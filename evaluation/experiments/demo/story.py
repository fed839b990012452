"""Four weeks on a site: two experiments that have ended, and a study that still runs."""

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
from evaluation.offline import EvaluationError
from evaluation.runs import tracking
from evaluation.studies import answering, writing
from mealplanner.accounts.models import User
from mealplanner.diets.presets import preset_rules
from mealplanner.diets.store import change_diet
from mealplanner.recipes.starter import load_starter_if_empty
from recommender import current_client, feedback

DAYS = 28
DIETERS = 130
_TRACKED_DAYS = (18, 27)
_RECRUITING_DAYS = 3  # everyone comes by this soon after an experiment starts


@dataclass(frozen=True)
class _Chapter:
    first_day: int
    last_day: int | None
    arms: dict[str, str | None]
    design: dict[str, Any]
    phases: tuple[str, ...]


_CHAPTERS = (
    _Chapter(
        0,
        5,
        {"chance": "random", "personal": "cb"},
        {"name": "Personal or random suggestions", "enrolment": "everyone"},
        ("after",),
    ),
    _Chapter(
        5,
        11,
        {"crowd": "popular", "own taste": "ease"},
        {"name": "Crowd or own taste, in turns", "enrolment": "everyone", "period_days": 3, "metric": "ictr"},
        ("during",),
    ),
    _Chapter(
        11,
        None,
        {"no panel": None, "personal": "blend", "trending": "trending"},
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


class _Site:
    def __init__(self, researcher: User, count: int, clock: Clock) -> None:
        self.researcher, self.clock, self.chance = researcher, clock, np.random.default_rng(0)
        self.experiment: Experiment | None = None
        self.asked: set[int] = set()
        load_starter_if_empty()
        kitchen = Kitchen(self.chance)
        with transaction.atomic():
            self.dieters = [Dieter.sign_up(number, kitchen, self.chance) for number in range(1, count + 1)]
        feedback.import_ratings(rating for dieter in self.dieters for rating in dieter.earlier_ratings())

    def live_through(self, day: int, morning: dt.datetime) -> None:
        self.clock.time = morning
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
            if any(day == chapter.first_day + number % _RECRUITING_DAYS for chapter in _CHAPTERS)
            or self.chance.random() < dieter.keenness * (1 + dieter.mood / 4)
        ]
        with transaction.atomic():
            for turn, dieter in enumerate(visitors, 1):
                self.clock.time = morning + dt.timedelta(hours=20) * turn / (len(visitors) + 1)
                self._take_part(dieter)
                dieter.visit(self.clock)
            if day == 3:
                self._scrape(self.dieters[0])

    def _start(self, chapter: _Chapter) -> None:
        self.experiment, self.asked = design.draft(self.researcher), set()
        design.save_design(
            self.experiment,
            arms=[{"name": name, "algorithm": algorithm} for name, algorithm in chapter.arms.items()],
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
            if self.chance.random() < 0.97:
                participation.take_part(experiment, dieter.user, consent=True)
            else:
                participation.withdraw(experiment, dieter.user)
        for due in answering.due_for(dieter.user):
            answering.reply(due, dieter.answers(due.questionnaire.questions))

    def _scrape(self, dieter: Dieter) -> None:
        """One account is used by a scraper, so that the dashboard has a robot to leave out."""
        current_client.note({"HTTP_USER_AGENT": "Scrapy/2.11"})
        for ahead in range(20):
            self.clock.wait(0.5)
            dieter.look(dieter.user.today() + dt.timedelta(days=ahead), "dinner")
        current_client.forget()
