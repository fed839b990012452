"""Auto-plan for a person: ask the solver, check its answer independently, and store all of it or nothing."""

import datetime as dt
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.diets.compliance import monday_of, rule_statuses
from mealplanner.diets.rules import Diet
from mealplanner.plans.days import Day
from mealplanner.plans.entries import lock_plans
from mealplanner.plans.models import Entry
from mealplanner.recipes.courses import MEALS
from mealplanner.weeks import changes
from mealplanner.weeks.changes import Edits
from mealplanner.weeks.items import Item
from mealplanner.weeks.larder import Larder
from mealplanner.weeks.models import Change, Habits
from mealplanner.weeks.repeats import plan_repeats
from mealplanner.weeks.solver.problem import Conflict, Problem, Serving
from mealplanner.weeks.solver.search import DeadEnd, explain, find_plan, nearest_plan
from mealplanner.weeks.week import A_DAY, counted_entries, frequencies, load_week, open_day, weekly_rules
from mealplanner.weeks.wording import describe_conflict

# Limits for diets at the very edge of what is possible, on a busy machine.
_SEARCH_SECONDS = 12.0
_EXPLAIN_SECONDS = 4.0
_NEAREST_SECONDS = 8.0
_TRIES = 3  # the plan may change in another window while the solver runs


@dataclass(frozen=True)
class Wish:
    """Fill these meals on these days of one week, where they are empty once `replacing` is taken out."""

    dates: Sequence[dt.date]
    meals: Sequence[str] = MEALS
    replacing: Collection[int] = ()  # ids of entries
    is_swap: bool = False  # none of the replaced recipes may come back


@dataclass(frozen=True)
class Refusal:
    conflict: Conflict
    explanation: str
    nearest: Edits
    week: list[Day]


def autoplan(user: User, wish: Wish) -> Change | Refusal | None:
    """None where there was nothing to fill."""
    plan_repeats(user, wish.dates)
    for _ in range(_TRIES):
        week = load_week(user, wish.dates[0])
        before = changes.fingerprint(week)
        outcome = Planner(week, wish).plan()
        if isinstance(outcome, Refusal):
            return outcome
        if outcome is None:
            continue
        if not outcome:
            return None
        with transaction.atomic():
            lock_plans(user.pk)
            if changes.fingerprint(load_week(user, wish.dates[0])) == before:
                return changes.apply(user, outcome, autoplan_of=None if wish.is_swap else week[0].date)
    raise ValidationError(
        "Your plan or the recipes kept changing meanwhile, so nothing was added. Try again."
    )


def swap_of(user: User, dates: Sequence[dt.date], meals: Sequence[str]) -> Wish:
    planned = Entry.objects.of(user.pk).filter(day__in=dates, meal__in=meals)
    done = set(planned.filter(status=Entry.Status.EATEN).values_list("day", "meal"))
    replaced = [entry.pk for entry in planned if (entry.day, entry.meal) not in done]
    if not replaced:
        raise ValidationError("There is nothing to swap: that meal is empty, or already eaten.")
    return Wish(dates, meals, replaced, is_swap=True)


def another_than_last(user: User, date: dt.date) -> Wish | None:
    """To replace what the week's last auto-plan added, except for meals that the person has touched since."""
    last = user.plan_changes.filter(autoplan_of=monday_of(date), undone_at=None).order_by("-pk").first()
    if last is None:
        return None
    standing = list(
        Entry.objects.of(user.pk).filter(day__range=(last.autoplan_of, monday_of(date) + 6 * A_DAY))
    )
    shared = Entry.objects.filter(cooked_with__in=last.added, removed_at=None).exclude(pk__in=last.added)
    spoken_for = set(shared.values_list("cooked_with", flat=True))
    fresh = [
        entry
        for entry in standing
        if entry.pk in last.added
        and entry.pk not in spoken_for
        and not entry.edits
        and entry.status == "planned"
    ]
    kept = {(entry.day, entry.meal) for entry in standing if entry not in fresh}
    fresh = [entry for entry in fresh if (entry.day, entry.meal) not in kept]
    if not fresh:
        return None
    meals = {entry.meal for entry in fresh}
    dates = sorted({entry.day for entry in fresh})
    return Wish(dates, list(meals) if len(meals) == 1 else MEALS, [entry.pk for entry in fresh])


class Planner:
    """Works out one wish for a week as it stands. It stores nothing."""

    def __init__(self, week: list[Day], wish: Wish) -> None:
        self.week, self.wish = week, wish
        self.replaced = [entry for day in week for entry in day.entries if entry.pk in wish.replacing]
        self.turned_down = [entry.recipe_id for entry in self.replaced if entry.recipe_id]
        self.larder = Larder.load(week, self.turned_down)
        self.habits = Habits.of(week[0].user.pk)
        self.kept = counted_entries(week, without=wish.replacing)
        self.days = [day.without(self.replaced) for day in week if day.date in wish.dates]

    def plan(self) -> Edits | Refusal | None:
        """None where the check fails, as it does when a recipe was edited a moment ago."""
        deadline, failures = time.monotonic() + _SEARCH_SECONDS, []
        for problem in self.problems():
            found = find_plan(problem, deadline - time.monotonic())
            if not isinstance(found, DeadEnd):
                return self._edits(found) if self._holds(problem, found) else None
            failures.append((problem, found))
        problem, dead_end = failures[0]
        conflict = explain(dead_end, _EXPLAIN_SECONDS)
        day = next(day for day in self.days if day.date == conflict.day)
        explanation = describe_conflict(conflict, day, any(self.larder.exclude.values()))
        return Refusal(conflict, explanation, self._edits(nearest_plan(problem, _NEAREST_SECONDS)), self.week)

    def problems(self) -> Iterator[Problem]:
        """The ways to read the wish, best first."""
        # Planning the day's other empty meals too, and then dropping them, makes sure that they have room.
        whole_days = self._problem(MEALS)
        readings = [whole_days]
        if any(slot.meal not in self.wish.meals for day in whole_days.days for slot in day.slots):
            was_compliant = all(self.week[date.weekday()].compliant for date in self.wish.dates)
            alone = self._problem(self.wish.meals)
            readings = [alone] if self.replaced and was_compliant else [whole_days, alone]
        is_whole_week = len(self.days) == 7 and set(self.wish.meals) == set(MEALS)
        for problem in readings:
            yield problem
            lenient = problem.no_worse_than(
                self.larder.servings([each for each in self.replaced if each.counts])
            )
            bounds = [(each.weekly_rules, each.frequencies) for each in (problem, lenient)]
            if not is_whole_week and bounds[0] != bounds[1]:
                yield lenient

    def _problem(self, meals: Sequence[str]) -> Problem:
        banned = self.turned_down if self.wish.is_swap else ()
        snack_is_optional = len(self.wish.meals) > 1
        slots = {
            meal: self.larder.slot(meal, optional=meal == "snack" and snack_is_optional, banned=banned)
            for meal in MEALS
            if meal in meals
        }
        if "snack" in slots and "snack" not in self.wish.meals:
            slots["snack"] = replace(slots["snack"], optional=True)
        days = [
            open_day(day, [slot for meal, slot in slots.items() if not day.meals[meal]], self.habits)
            for day in self.days
        ]
        others = (day for day in self.week if day.date not in self.wish.dates)
        return Problem(
            self.larder.dishes,
            tuple(days),
            tuple(self.larder.servings(self.kept)),
            weekly_rules(self.days[-1]),
            frequencies(self.habits),
            tuple(meal for day in others for meal in MEALS if meal != "snack" and not day.meals[meal]),
        )

    def _edits(self, plan: Sequence[Serving]) -> Edits:
        add = [self._item(serving, plan) for serving in plan if serving.meal in self.wish.meals]
        return Edits(add, [entry.pk for entry in self.replaced] if add else [])

    def _item(self, serving: Serving, plan: Sequence[Serving]) -> Item:
        item = self.larder.item(serving)
        if serving.is_leftover:
            source = (serving.day - A_DAY, "dinner", item.recipe_id)
            for entry in self.kept:
                if (entry.day, entry.meal, entry.recipe_id) == source:
                    return replace(item, cooked_with_id=entry.pot_id)
        has_leftovers = any(other.is_leftover and other.dish == serving.dish for other in plan)
        return replace(item, pot=serving.dish) if has_leftovers and serving.meal == "dinner" else item

    def _holds(self, problem: Problem, plan: Sequence[Serving]) -> bool:
        """By `diets.compliance`, on the stored recipes: nothing here trusts the solver's arrays."""
        days = changes.preview(self.days, Edits([self.larder.item(serving) for serving in plan]))
        added = [entry for day in days for entry in day.entries if entry.pk >= changes.PREVIEW_IDS_FROM]
        is_safe = all(self.larder.exclude[entry.meal].allows(entry.findings) for entry in added)
        if len(added) != len(plan) or not is_safe:
            return False
        helpings = [entry.helping for entry in days[-1].nearby if entry.counts]
        weekly = rule_statuses(Diet(problem.weekly_rules), days[-1].date, helpings)
        daily = [status for day in days for status in day.statuses if status.rule.per != "week"]
        if any(status.over for status in (*daily, *weekly)):
            return False
        return not any(status.short for status in (*daily, *(() if problem.left_open else weekly)))
