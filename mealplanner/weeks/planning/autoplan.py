"""Auto-plan for a person: ask the solver, check its answer independently, and store all of it or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from django.core.exceptions import ValidationError
from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.costs.shop import Shop
from mealplanner.plans.days import Day
from mealplanner.plans.entries import lock_plans
from mealplanner.plans.models import Entry
from mealplanner.weeks import changes
from mealplanner.weeks.changes import Edits
from mealplanner.weeks.models import Change
from mealplanner.weeks.planning.allowances import allowing_for_unknowns
from mealplanner.weeks.planning.question import Question
from mealplanner.weeks.planning.shortfalls import shortfalls
from mealplanner.weeks.planning.wishes import Wish, another_than_last, swap_of
from mealplanner.weeks.planning.wording import describe_conflict
from mealplanner.weeks.processes import solving
from mealplanner.weeks.repeats import plan_repeats
from mealplanner.weeks.solver.problem import Budget, Conflict, Demand, Problem
from mealplanner.weeks.solver.search import DeadEnd, explain, find_plan, nearest_plan
from mealplanner.weeks.week import load_week

__all__ = ["Planner", "Refusal", "Wish", "another_than_last", "autoplan", "swap_of"]

# For the exact programmes, which only a diet at the very edge of what is possible needs.
_SEARCH_SECONDS = 20.0
_EXPLAIN_SECONDS = 4.0
_NEAREST_SECONDS = 8.0
_TRIES = 3  # the plan may change in another window while the solver runs


@dataclass(frozen=True)
class Refusal:
    conflict: Conflict
    explanation: str
    nearest: Edits
    week: list[Day]
    fingerprint: str = ""  # of the week and the table, from before the solve


def autoplan(user: User, wish: Wish) -> Change | Refusal | None:
    """None where there was nothing to fill."""
    with solving.turn(user.pk):
        plan_repeats(user, wish.dates)
        for _ in range(_TRIES):
            week = load_week(user, wish.dates[0])
            before, planner = changes.fingerprint(week), Planner(week, wish)
            outcome = planner.plan()
            if isinstance(outcome, Refusal):
                return replace(outcome, fingerprint=before)
            if outcome is None:
                continue
            if not outcome:
                return None
            with transaction.atomic():
                lock_plans(user.pk)
                if changes.fingerprint(load_week(user, wish.dates[0])) != before:
                    continue
                change = changes.apply(user, outcome, autoplan_of=None if wish.is_swap else week[0].date)
            return _with_notes(change, planner)
    raise ValidationError(
        "Your plan or the recipes kept changing meanwhile, so nothing was added. Try again."
    )


def _with_notes(change: Change, planner: Question) -> Change:
    added = list(Entry.objects.filter(pk__in=change.added).select_related("recipe").order_by("day", "pk"))
    if notes := shortfalls(planner.user, added, planner.habits, planner.housemates):
        change.notes = [*change.notes, *notes]
        change.save(update_fields=["notes"])
    return change


class Planner(Question):
    """Works out one wish for a week as it stands. It stores nothing."""

    larder = property(attrgetter("available"))  # its name in 0.1.0

    def plan(self) -> Edits | Refusal | None:
        """None where the check fails, as it does when a recipe was edited a moment ago."""
        failures: list[tuple[Problem, DeadEnd]] = []
        for asked in self.problems():
            readings = allowing_for_unknowns(asked, self.days)
            for problem in readings:
                found = solving.run(find_plan, problem, _SEARCH_SECONDS / (len(readings) + len(failures)))
                if not isinstance(found, DeadEnd):
                    return self.edits(found) if self.holds(problem, found) else None
                if problem is readings[-1]:
                    failures.append((problem, found))
        return self._refusal(*failures[0])

    def _refusal(self, problem: Problem, dead_end: DeadEnd) -> Refusal:
        conflict = solving.run(explain, dead_end, _EXPLAIN_SECONDS)
        conflict = replace(conflict, demands=self._as_asked(conflict.demands))
        day = next(day for day in self.days if day.date == conflict.day)
        explanation = describe_conflict(
            conflict, day, any(self.available.exclude.values()), own_only=self.habits.own_recipes_only
        )
        nearest = solving.run(nearest_plan, problem, _NEAREST_SECONDS)
        return Refusal(conflict, explanation, self.edits(nearest), self.week)

    def _as_asked(self, demands: Sequence[Demand]) -> tuple[Demand, ...]:
        """The solver may have one side of a band. Its budget is only what is left, and has no currency."""
        budget = self.habits.budget or 0
        asked = Budget(budget, Shop.of(self.user).money(budget))
        as_asked: dict[Demand, Demand] = {}
        for rule in dict.fromkeys(rule for day in self.days for rule in day.diet.rules):
            if rule.min and rule.max is not None:
                as_asked |= dict.fromkeys([replace(rule, min=None), replace(rule, max=None)], rule)
        named = (asked if isinstance(each, Budget) else as_asked.get(each, each) for each in demands)
        return tuple(dict.fromkeys(named))
