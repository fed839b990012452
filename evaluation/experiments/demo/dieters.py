"""Simulated dieters. Each has a hidden taste, and acts through the functions that the pages call."""

import datetime as dt
from dataclasses import dataclass, field

import numpy as np
from django.utils import timezone
from scipy.special import expit

from evaluation.experiments.demo.clock import Clock
from evaluation.online.logs import Floats
from mealplanner.accounts.models import User
from mealplanner.diary.models import Weight
from mealplanner.diets.store import change_diet
from mealplanner.panel.suggestions import Suggestion, suggest
from mealplanner.plans import entries
from mealplanner.plans.days import load_day
from mealplanner.plans.models import Entry
from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.models import Recipe
from recommender import feedback
from recommender.logbook import log_impression
from recommender.tokens import read_token

_MEALS = ("breakfast", "lunch", "dinner")
_LIST_LENGTH = 6
_TASTE_KINDS = 3
_FIRST_RATINGS = 20


class Kitchen:
    """The recipes, and what there is to like in them."""

    def __init__(self, chance: np.random.Generator) -> None:
        self.catalogue, self.recipes = current_catalogue(), Recipe.objects.in_bulk()
        features = self.catalogue.items.features
        tastes = features @ chance.normal(size=(features.shape[1], _TASTE_KINDS))
        self.tastes = (tastes - tastes.mean(axis=0)) / tastes.std(axis=0)
        self.quality = chance.normal(size=len(self.catalogue))
        self.positions = {pk: position for position, pk in enumerate(self.catalogue.ids.tolist())}


@dataclass
class Dieter:
    user: User
    kitchen: Kitchen
    chance: np.random.Generator
    liking: Floats  # of each recipe, in standard deviations
    keenness: float  # the chance that they plan on a given day
    trust: float  # how readily they take a suggestion, in log odds
    kilograms: float | None  # None for those who do not log it
    mood: float = 0  # follows how much they liked what they planned
    uneaten: list[Entry] = field(default_factory=list)

    @classmethod
    def sign_up(cls, number: int, kitchen: Kitchen, chance: np.random.Generator) -> "Dieter":
        user = User.objects.create_user(
            f"simulated:{number}", origin=User.Origin.SIMULATED, onboarded_at=timezone.now()
        )
        energy = int(chance.integers(13, 19)) * 100
        change_diet(
            user, rules=[{"measure": "energy_kcal", "per": "day", "min": energy - 300, "max": energy + 100}]
        )
        liking = kitchen.tastes @ chance.normal(size=_TASTE_KINDS) + 0.7 * kitchen.quality
        keenness = float(np.clip(chance.lognormal(-2.3, 0.5), 0.05, 0.6))
        return cls(
            user,
            kitchen,
            chance,
            liking / liking.std(),
            keenness,
            chance.normal(-2.3, 0.5),
            chance.normal(84, 11) if number % 10 else None,
        )

    def earlier_ratings(self) -> list[tuple[int, int, float, dt.datetime]]:
        appeal = np.exp(0.8 * self.liking)
        cooked = self.chance.choice(len(appeal), _FIRST_RATINGS, replace=False, p=appeal / appeal.sum())
        ids, now = self.kitchen.catalogue.ids, timezone.now()
        return [
            (self.user.pk, int(ids[at]), self._stars(at), now - dt.timedelta(days=self.chance.uniform(1, 90)))
            for at in cooked
        ]

    def visit(self, clock: Clock) -> None:
        """Tick off the last plan, and make tomorrow's."""
        for entry in self.uneaten:
            if entry.recipe_id and self._happens(0.55):
                entries.set_status(entry, Entry.Status.EATEN)
                if self._happens(0.2):
                    feedback.rate(
                        self.user.pk, entry.recipe_id, self._stars(self.kitchen.positions[entry.recipe_id])
                    )
        if self.kilograms is not None:
            self.kilograms += self.chance.normal(-0.15, 0.35)
            Weight.objects.update_or_create(
                user=self.user, day=self.user.today(), defaults={"kilograms": round(self.kilograms, 1)}
            )
        tomorrow = self.user.today() + dt.timedelta(days=1)
        meals = _MEALS if self._happens(0.4) else _MEALS[-1:]
        self.uneaten = [self._plan(tomorrow, meal, clock) for meal in meals]

    def look(self, day: dt.date, meal: str) -> list[Suggestion]:
        offered = suggest(load_day(self.user, day), meal, _LIST_LENGTH).items
        if offered:
            log_impression(read_token(offered[0].token, self.user.pk).served)
        return offered

    def _plan(self, day: dt.date, meal: str, clock: Clock) -> Entry:
        offered = self.look(day, meal)
        if taken := self._choose(offered, clock):
            recipe, servings, token = self.kitchen.recipes[taken.recipe.pk], taken.servings, taken.token
        else:
            clock.wait(self.chance.lognormal(4.4, 0.9))
            recipe, servings, token = self._browse(meal, offered), 1, ""
        entry = entries.add_recipe(self.user, day, meal, recipe, servings, token=token)
        self.mood += 0.15 * (
            self.liking[self.kitchen.positions[recipe.pk]] + (0.5 if taken else -0.5) - self.mood
        )
        if self._happens(0.05 if taken else 0.2):
            clock.wait(self.chance.exponential(25))
            entries.change(entry, servings=servings + 0.5)
        return entry

    def _choose(self, offered: list[Suggestion], clock: Clock) -> Suggestion | None:
        for position, suggestion in enumerate(offered):
            clock.wait(self.chance.exponential(4))
            pk = suggestion.recipe.pk
            liking = self.liking[self.kitchen.positions[pk]]
            if self._happens(0.85**position * expit(self.trust + 1.4 * (liking - 0.5))):
                if self._happens(0.4):
                    feedback.record(self.user.pk, pk, "view", suggestion.token)
                    clock.wait(self.chance.exponential(40))
                    if self._happens(0.2):
                        feedback.record(self.user.pk, pk, "print", suggestion.token)
                if self._happens(0.8):
                    return suggestion
            elif liking < -1 and self._happens(0.08):
                feedback.record(self.user.pk, pk, "dismiss", suggestion.token)
        return None

    def _browse(self, meal: str, offered: list[Suggestion]) -> Recipe:
        """The best of a handful, among which one just seen in the panel may well be."""
        seen = self.chance.choice(np.flatnonzero(self.kitchen.catalogue.suits(meal)), 3).tolist()
        seen += [self.kitchen.positions[one.recipe.pk] for one in offered if self._happens(0.04)]
        return self.kitchen.recipes[
            int(self.kitchen.catalogue.ids[max(seen, key=lambda at: self.liking[at])])
        ]

    def answers(self, questions: list[dict[str, str]]) -> list[object]:
        score = 2.7 + 1.1 * self.mood
        words = (
            "The suggestions suit me." if self.mood > 0.6 else "Finding something that I like takes too long."
        )
        return [
            int(np.clip(round(self.chance.normal(score, 0.8)), 1, 5))
            if question["kind"] == "likert"
            else (f"Simulated answer: {words}" if self._happens(0.15) else None)
            for question in questions
        ]

    def _stars(self, position: int) -> float:
        return float(np.clip(round(self.chance.normal(3.1 + self.liking[position], 0.4)), 1, 5))

    def _happens(self, probability: float) -> bool:
        return bool(self.chance.random() < probability)
