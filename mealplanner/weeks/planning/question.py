"""One wish for a week as it stands: put to the solver, and its answer checked independently."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mealplanner.diets.compliance import TOLERANCE
from mealplanner.plans.days import Day, load_days
from mealplanner.plans.eaters import eater_servings
from mealplanner.plans.models import Entry
from mealplanner.plans.portions import followers
from mealplanner.plans.pots import pots_of
from mealplanner.recipes.courses import MEALS
from mealplanner.shopping.dates import Span
from mealplanner.shopping.reading import Shopping
from mealplanner.weeks import changes
from mealplanner.weeks.changes import Edits
from mealplanner.weeks.planning.available_dishes import AvailableDishes
from mealplanner.weeks.planning.cookings import items_of_plan, recooked
from mealplanner.weeks.planning.guests import housemates_at
from mealplanner.weeks.planning.stores import cookery_and_things, pots_around, standing_pots
from mealplanner.weeks.planning.wishes import Meal, Wish
from mealplanner.weeks.solver.household import STYLES, Household
from mealplanner.weeks.solver.problem import Problem, Serving, Slot
from mealplanner.weeks.week import (
    counted_entries,
    frequencies,
    open_day,
    rest_days,
    statuses_under,
    weekly_rules,
)

_POOR_STAND_IN_COST = 0.6  # of a dish that cannot be cooked as the one that it replaces was
_USUAL_BREAKFAST_GAIN = 1.0
_BUDGET_SHARE = 0.985  # the list rounds what is counted up to whole pieces, which the solver does not see


@dataclass(frozen=True)
class _StandIn:
    """For a swapped cooking."""

    meals: list[Meal]
    own_amount: float  # that the person had said to cook


class Question:
    """Stores nothing."""

    def __init__(self, week: list[Day], wish: Wish) -> None:
        self.week, self.wish, self.user = week, wish, week[0].user
        self.habits = wish.habits_of(self.user)
        self.meals = wish.meals_under(self.habits)
        self.replaced = list(
            Entry.objects.of(self.user.pk).filter(pk__in=wish.replacing).select_related("recipe")
        )
        self.followers = [portion for entry in self.replaced for portion in followers(entry)]
        self.leaving = {entry.pk for entry in (*self.replaced, *self.followers)}
        self.turned_down = [entry.recipe_id for entry in self.replaced if entry.recipe_id]
        self.kept = counted_entries(week, without=wish.replacing)

        emptied = {(entry.day, entry.meal) for entry in self.replaced}
        dates = sorted({*wish.dates, *(date for date, _ in emptied)})
        later = [day for date in dates if date > week[-1].date for day in load_days(self.user, date, date)]
        self.before = [day for day in (*week, *later) if day.date in dates]
        self.days = [day.without(self.replaced) for day in self.before]
        empty = {
            (day.date, meal)
            for day in self.days
            if day.date in wish.dates
            for meal in self.meals
            if not day.meals[meal]
        }
        self.wanted = emptied if wish.only_replaced else emptied | empty

        self.available = AvailableDishes.load([*week, *later], self.turned_down)
        self.housemates = housemates_at(
            self.user, self.wanted, self.followers, self.habits, self.available.candidates.catalogue
        )
        self.pots = pots_around(self.user, week[0].date, dates[0])
        self._slots: dict[tuple[object, ...], Slot] = {}

    def problems(self) -> Iterator[Problem]:
        """The ways to read the wish, best first."""
        # Planning the day's other empty meals too, and then dropping them, makes sure that they have room.
        whole_days = self._problem(with_trials=True)
        readings = [whole_days]
        if any(slot.is_trial for day in whole_days.days for slot in day.slots):
            alone = self._problem(with_trials=False)
            was_compliant = all(day.compliant for day in self.before)
            readings = [alone] if self.replaced and was_compliant else [whole_days, alone]
        is_whole_week = set(self.wish.dates) == {day.date for day in self.week} and len(self.meals) > 1
        for problem in readings:
            yield problem
            lenient = problem.no_worse_than(
                self.available.servings([each for each in self.replaced if each.counts])
            )
            bounds = [(each.weekly_rules, each.frequencies) for each in (problem, lenient)]
            if not is_whole_week and bounds[0] != bounds[1]:
                yield lenient
            # One meal cannot make up for a week that is over its budget already.
            if not is_whole_week and self.kept and self.household.budget is not None:
                yield replace(lenient, household=replace(self.household, budget=None))

    @cached_property
    def household(self) -> Household:
        user, monday, first = self.user, self.week[0].date, self.days[0].date
        shop_day = min(max(monday, user.today()), first)
        style, budget = STYLES[self.habits.effort], self.habits.budget
        if budget is not None:
            # What has been ticked is in the stock, where it would seem to cost nothing.
            items = Shopping.load(user, Span.week_from(monday)).items
            budget = max(_BUDGET_SHARE * budget - sum(item.cost.amount for item in items if item.checked), 0)
        return Household(
            replace(style, frozen_meals=0) if self.wish.is_swap else style,
            *cookery_and_things(self.available, user, shop_day),
            shop_day=shop_day,
            pots=tuple(standing_pots(self.available, user, self.pots, self.leaving, first)),
            guests=tuple(each.guest for each in self.housemates),
            budget=budget,
            rest_days=rest_days(self.habits),
            seed=self.available.seed,
        )

    def _problem(self, *, with_trials: bool) -> Problem:
        days = []
        for day in self.days:
            meals = [
                meal
                for meal in MEALS
                if (day.date, meal) in self.wanted or (with_trials and not day.meals[meal])
            ]
            days.append(open_day(day, [self._slot(day.date, meal) for meal in meals], self.habits))
        dates, planned = {day.date for day in self.days}, list(self.kept)
        planned += [
            each for day in self.days if day.date > self.week[-1].date for each in day.entries if each.counts
        ]
        others = (day for day in self.week if day.date not in dates)
        return Problem(
            self.available.dishes,
            tuple(days),
            tuple(self.available.servings(planned)),
            weekly_rules(self.week[max(self.wish.dates).weekday()]),
            frequencies(self.habits),
            tuple(meal for day in others for meal in MEALS if meal != "snack" and not day.meals[meal]),
            self.household,
        )

    def _slot(self, date: dt.date, meal: str) -> Slot:
        is_trial = (date, meal) not in self.wanted
        seated = tuple(each for each in self.housemates if (date, meal) in each.guest.seats)
        pot_id = next((pk for pk, each in self._stand_ins.items() if (date, meal) in each.meals), None)
        others = 0.0 if is_trial else self._eaters[date, meal]
        key = (meal, is_trial, seated, pot_id, others)
        if key not in self._slots:
            slot = self.available.slot(
                meal,
                optional=meal == "snack" and (is_trial or len(self.meals) > 1),
                banned=self.turned_down if self.wish.is_swap else (),
                own_only=self.habits.own_recipes_only and not is_trial,
                housemates=seated,
            )
            slot = replace(slot, is_trial=is_trial, others=others)
            if pot_id is not None:
                slot = self._standing_in(slot, pot_id)
            elif meal == "breakfast" and self.habits.same_breakfasts and not is_trial:
                slot = self._as_usual(slot)
            self._slots[key] = slot
        return self._slots[key]

    @cached_property
    def _eaters(self) -> dict[Meal, float]:
        return eater_servings(self.user.pk, self.days[0].date, self.days[-1].date)

    @cached_property
    def _stand_ins(self) -> dict[int, _StandIn]:
        found = {}
        for pk, pot in pots_of(self.user, self.replaced if self.wish.is_swap else ()).items():
            recipe = pot.first.recipe
            if pot.first.pk == pk and recipe and recipe.course != "side":
                meals = [(each.day, each.meal) for each in pot.portions if each in self.replaced]
                if len(meals) > 1 or pot.own_amount:
                    found[pot.id] = _StandIn(meals, pot.own_amount)
        return found

    def _standing_in(self, slot: Slot, pot_id: int) -> Slot:
        """One pot again, of the same size if that was the person's own word."""
        stand_in, cookery = self._stand_ins[pot_id], self.household.cookery
        span = (stand_in.meals[-1][0] - stand_in.meals[0][0]).days
        lasts = (cookery.keeps >= span) | (cookery.freezes & (cookery.keeps > 0))
        batches = stand_in.own_amount / np.maximum(cookery.batch, 1e-9)
        divides = (cookery.batch == 0) | (np.abs(batches - batches.round()) < 1e-6)
        liking = self.available.dishes.liking if slot.liking is None else slot.liking
        poorness = _POOR_STAND_IN_COST * (2.0 * ~lasts + 3.0 * ~divides)
        return replace(slot, liking=liking - poorness, tie=f"pot {pot_id}", at_least=stand_in.own_amount)

    def _as_usual(self, slot: Slot) -> Slot:
        liking = (self.available.dishes.liking if slot.liking is None else slot.liking).copy()
        usual = {
            self.available.dish_of(entry)
            for entry in self.kept
            if entry.meal == "breakfast" and entry.recipe_id
        }
        liking[[dish for dish in usual if dish >= 0]] += _USUAL_BREAKFAST_GAIN
        return replace(slot, liking=liking, tie="breakfast")

    def edits(self, plan: Sequence[Serving]) -> Edits:
        plan = [serving for serving in plan if (serving.day, serving.meal) in self.wanted]
        if not plan:
            return Edits()
        amounts = {each.meals[0]: each.own_amount for each in self._stand_ins.values() if each.own_amount}
        return Edits(
            items_of_plan(self.available, plan, amounts),
            [entry.pk for entry in self.replaced],
            recook=dict(recooked(self.available, self.pots, self.household.pots, plan, self.leaving)),
        )

    def holds(self, problem: Problem, plan: Sequence[Serving]) -> bool:
        """By `diets.compliance`, on the stored recipes: nothing here trusts the solver's arrays."""
        own = [serving for serving in plan if serving.guest is None]
        days = changes.preview(self.days, Edits([self.available.item(serving) for serving in own]))
        added = [entry for day in days for entry in day.entries if entry.pk >= changes.PREVIEW_IDS_FROM]
        is_safe = all(self.available.exclude[entry.meal].allows(entry.findings) for entry in added)
        if len(added) != len(own) or not is_safe:
            return False
        weekly = statuses_under(problem.weekly_rules, days[0])
        asked = zip(problem.days, days, strict=True)
        daily = [status for opened, day in asked for status in statuses_under(opened.rules, day)]
        if any(
            each.rule.max is not None and each.most > each.rule.max + TOLERANCE for each in (*daily, *weekly)
        ):
            return False
        return not any(status.short for status in (*daily, *(() if problem.left_open else weekly)))
