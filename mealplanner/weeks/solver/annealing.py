"""Simulated annealing over a week of cookings. Each bound has a price, which rises while it is missed.

It is limited by the steps that it takes, not by the clock, so a busy machine finds the same week.
"""

import math
import random
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from mealplanner.diets.fitting import PORTIONS
from mealplanner.weeks.solver.draft import Draft, Step
from mealplanner.weeks.solver.ledger import Ledger
from mealplanner.weeks.solver.menu import NOTHING
from mealplanner.weeks.solver.problem import Serving
from mealplanner.weeks.solver.proposals import Proposer

STEPS_A_MEAL = 60

_FULL_MENU = 120  # options; among fewer, fewer steps will do
_HOT, _COLD = 0.12, 0.015
_REHEATED = 0.6  # another run begins under the high prices of what was missed, and must shake loose
_REPRICE_EVERY = 15  # steps
_FIRST_PRICE, _LOWEST_PRICE = 2.0, 1.0
_HIGHEST_PRICE, _HIGHEST_WISH_PRICE = 500.0, 40.0
_RISE, _FALL = 1.2, 0.97
_NEAR_MISS, _NEAR_WISH_MISS = 0.25, 0.4
_HARD_MISS_RANK, _WISH_MISS_RANK = 1e4, 30.0  # in choosing the best draft seen
_LEAST_MISS = 0.05  # added to any miss, or a slightly nicer week would be worth a minute too many


class Search:
    def __init__(self, ledger: Ledger, start: Sequence[Serving] = ()) -> None:
        self.ledger, seed = ledger, ledger.household.seed
        self._chance = random.Random(seed)
        self._proposer = Proposer(ledger, np.random.default_rng(seed))
        bounds, places = ledger.bounds, ledger.places
        self._prices = np.full(bounds.size, _FIRST_PRICE)
        self._ceilings = np.where(bounds.is_hard, _HIGHEST_PRICE, _HIGHEST_WISH_PRICE)
        self._ceilings[~bounds.is_firm] = _FIRST_PRICE
        self._ranks = np.where(bounds.is_hard, _HARD_MISS_RANK, np.minimum(self._ceilings, _WISH_MISS_RANK))
        self._mains = [at for at, place in enumerate(places) if place.is_main]
        self._extras = [at for at, place in enumerate(places) if not place.is_main]
        self._of_day = [
            [at for at, place in enumerate(places) if place.day == day] for day in range(bounds.week)
        ]
        self._heat = self._first_heat = _HOT
        self.draft = self._from(start) if start else self._first_draft()
        self.best, self._best_rank = self.draft, self._rank(self.draft)

    @property
    def holds(self) -> bool:
        """Every demand, in the best draft."""
        filled = all(
            self.best.filling[at][0] != NOTHING or self.ledger.places[at].slot.optional for at in self._mains
        )
        return filled and self.best.is_possible and not self.best.misses[self.ledger.bounds.is_hard].any()

    @property
    def is_content(self) -> bool:
        return self.holds and not self.best.misses[self.ledger.bounds.is_firm].any()

    @property
    def is_near(self) -> bool:
        """Whether another run may well meet what this one missed."""
        bounds, misses = self.ledger.bounds, self.best.misses
        if self.holds:
            return bool(misses[bounds.is_firm].sum() < _NEAR_WISH_MISS)
        return bool(misses[bounds.is_hard].sum() < _NEAR_MISS)

    def run(self) -> None:
        choice = min(max(len(self.ledger.menu) / _FULL_MENU, 0.5), 1)
        steps = round(STEPS_A_MEAL * choice * (len(self._mains) + 2)) if self._mains else 0
        for step in range(steps):
            if step % _REPRICE_EVERY == 0:
                self._heat = self._first_heat * (_COLD / self._first_heat) ** (step / steps)
                self._reprice()
            if (other := self._neighbour()) is not None:
                self._consider(other)
        self._polish()
        self._first_heat = _REHEATED

    def _polish(self) -> None:
        """Tries every exchange of lunches and dinners, of which chance has met only a few."""
        for one, other in combinations((at for at, _ in self.ledger.cooked_mains), 2):
            for wholly in (False, True):
                self.draft = self.best
                if other in self._proposer.mates[one] and (
                    draft := self._exchanged(one, other, wholly=wholly)
                ):
                    self._consider(draft)

    def _score(self, draft: Draft) -> float:
        return draft.worth - float(self._prices @ draft.misses)

    def _rank(self, draft: Draft) -> float:
        misses = draft.misses
        return draft.worth - float(self._ranks @ (misses + _LEAST_MISS * np.sign(misses)))

    def _consider(self, other: Draft) -> None:
        if self._score(other) - self._score(self.draft) > self._heat * math.log(1 - self._chance.random()):
            self.draft = other
        if (rank := self._rank(other)) > self._best_rank:
            self.best, self._best_rank = other, rank

    def _reprice(self) -> None:
        prices = self._prices * np.where(self.draft.misses > 0, _RISE, _FALL)
        self._prices = np.clip(prices, _LOWEST_PRICE, self._ceilings)
        self._proposer.set_prices(self._prices)

    def _neighbour(self) -> Draft | None:
        roll = self._chance.random()
        if roll < 0.42:
            return self._refilled(self._some_mains(), joining=False)
        if roll < 0.57:
            return self._refilled(self._some_mains(few=True), joining=True)
        if roll < 0.67 and self._extras:
            return self._refilled(self._some_extras(), joining=self._chance.random() < 0.25)
        if roll < 0.88:
            return self._retuned()
        return self._some_exchange() if roll < 0.98 else self._stocked_up()

    def _refilled(self, places: Sequence[int], *, joining: bool) -> Draft | None:
        places = self._with_ties(places)
        rest = self.draft.after((at, NOTHING, ()) for at in places)
        steps = self._proposer.dish_for(rest, places, self._heat, joining=joining)
        return rest.after(steps) if steps and self._changes(steps) else None

    def _changes(self, steps: Sequence[Step]) -> bool:
        now = self.draft.filling
        return any(now[at] != (option, sizes) and (option or now[at][0]) for at, option, sizes in steps)

    def _with_ties(self, places: Sequence[int]) -> tuple[int, ...]:
        """In order, and only one place of each day."""
        every = self.ledger.places
        if tie := next((every[at].slot.tie for at in places if every[at].is_main and every[at].slot.tie), ""):
            return tuple(at for at in self._mains if every[at].slot.tie == tie)
        return tuple(sorted({every[at].day: at for at in reversed(places)}.values()))

    def _places_of(self, at: int) -> list[int]:
        """All that have this one's dish."""
        option, mates = self.draft.filling[at][0], self._proposer.mates[at]
        return [where for where, _ in self.draft.helpings.get(option, ()) if where in mates] or [at]

    def _near(self, at: int, days_apart: tuple[int, ...] = (1, 2)) -> int:
        places, others = self.ledger.places, (each for each in self._proposer.mates[at] if each != at)
        near = [each for each in others if abs(places[each].date - places[at].date) in days_apart]
        return self._chance.choice(near or [at])

    def _some_mains(self, few: bool = False) -> list[int]:
        at, roll = self._chance.choice(self._mains), self._chance.random()
        own = self._places_of(at)
        if roll < (0.6 if few else 0.12):
            return [at]
        if roll < 0.65 or few:
            return own
        if roll < 0.75:
            return own[own.index(at) :] if self._chance.random() < 0.5 else own[: own.index(at) + 1]
        if roll < 0.85:
            return [self._near(self._chance.choice(own)), *own]
        return [at, self._near(at)] if roll < 0.95 else [*own, *self._places_of(self._near(at))]

    def _some_extras(self) -> list[int]:
        filled = [at for at in self._extras if self.draft.filling[at][0] != NOTHING]
        roll = self._chance.random()
        if filled and roll < 0.6:
            at = self._chance.choice(filled)
            return self._places_of(at) if roll < 0.45 else [at]
        # Beside every meal of one dish
        places = self.ledger.places
        beside = [at + 1 for at in self._places_of(places[self._chance.choice(self._extras)].main)]
        return [at for at in beside if at < len(places) and not places[at].is_main]

    def _retuned(self) -> Draft | None:
        ledger, draft, chance = self.ledger, self.draft, self._chance
        bounds = ledger.bounds
        missed = (
            draft.misses[: bounds.week * len(bounds.lines)]
            .reshape(bounds.week, len(bounds.lines))
            .any(axis=1)
        )
        (own,) = chance.choices(self._of_day, [6 if each else 1 for each in missed.flat])
        person = chance.randrange(len(ledger.portions))
        plain = [at for at in own if at in self._extras and not ledger.menu.is_recipe[draft.filling[at][0]]]
        extra = chance.choice(plain) if plain and not person and chance.random() < 0.6 else None
        filled = [at for at in own if draft.filling[at][0] != NOTHING and at != extra]
        if not filled:
            return None
        places = chance.sample(filled, min(len(filled), 4 if extra is None else 2))
        steps = self._proposer.portions_for(draft, places, extra, person, self._heat / 2)
        return draft.after(steps) if self._changes(steps) else None

    def _some_exchange(self) -> Draft | None:
        one = self._chance.choice(self._mains)
        other = self._near(one, self._chance.choice([(0,), (1, 2), (1, 2), (3, 4, 5, 6)]))
        return self._exchanged(one, other, wholly=self._chance.random() < 0.3)

    def _exchanged(self, one: int, other: int, *, wholly: bool) -> Draft | None:
        """Two meals trade their dishes: `wholly` at all their meals, or else with their extras if alike."""
        places, filling = self.ledger.places, self.draft.filling
        if filling[one][0] == filling[other][0] or places[one].slot.tie or places[other].slot.tie:
            return None
        if wholly:
            sides = ((one, other), (other, one))
            return self.draft.after((at, *filling[to]) for own, to in sides for at in self._places_of(own))
        pairs = [(one, other)]
        if places[one].meal == places[other].meal:
            meals = ([at for at in self._extras if places[at].main == main] for main in (one, other))
            pairs += zip(*meals, strict=False)
        return self.draft.after((at, *filling[source]) for pair in pairs for at, source in (pair, pair[::-1]))

    def _stocked_up(self) -> Draft | None:
        option = self.draft.filling[self._chance.choice(self._mains)][0]
        return (
            self.draft.after((), toggled=option)
            if self.ledger.menu.is_new[option] and self.ledger.menu.keeps[option]
            else None
        )

    def _first_draft(self) -> Draft:
        """Each dinner with the next day's lunch, and the other meals in runs of days."""
        self.draft, places = Draft.empty(self.ledger), self.ledger.places
        run = 1 if self.ledger.problem.wants_different_dinners else 3
        for at in sorted(self._mains, key=lambda at: places[at].meal != "dinner"):
            later = [each for each in self._proposer.mates[at] if self.draft.filling[each][0] == NOTHING]
            later = [each for each in later if 0 <= places[each].date - places[at].date < run]
            if places[at].meal == "dinner":
                later = [each for each in later if self._follows(each, at)]
            for together, joining in (([at, *later], False), ([at], False), ([at], True)):
                if self.draft.filling[at][0] == NOTHING:
                    other = self._refilled(together, joining=joining)
                    self.draft = other if other and other.is_possible else self.draft
        return self.draft

    def _follows(self, at: int, dinner: int) -> bool:
        """Whether a first draft serves that dinner again here."""
        place, days = self.ledger.places[at], self.ledger.problem.days
        gap = place.date - self.ledger.places[dinner].date
        if gap == 1 and days[place.day].wants_leftovers:
            return place.meal == "dinner"
        return (gap, place.meal) in {(0, "dinner"), (1, "lunch"), (2, "dinner")}

    def _from(self, plan: Sequence[Serving]) -> Draft:
        ledger, draft = self.ledger, Draft.empty(self.ledger)
        for serving in plan:
            meal = (serving.day.toordinal(), serving.meal, serving.is_main)
            for at, place in enumerate(ledger.places):
                options = np.flatnonzero(
                    place.allowed & (ledger.menu.dish == serving.dish) & ~ledger.menu.is_standing
                )
                if (
                    (place.date, place.meal, place.is_main) == meal
                    and draft.filling[at][0] == NOTHING
                    and len(options)
                ):
                    portions = (PORTIONS.index(serving.portion), *ledger.no_portions[1:])
                    other = draft.after([(at, int(options[0]), portions)])
                    draft = other if other.is_possible else draft
                    break
        return draft
