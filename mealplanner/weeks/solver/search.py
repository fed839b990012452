"""Finding a plan; or else the rules that conflict, and the nearest plan.

A household's week is found by `annealing`, which is quick but proves nothing. Where it finds none, exact
programmes take over: they show the conflict, or give it a compliant week to start from. They plan the days
one after another, and only after a dead end together, which is far slower.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mealplanner.diets.fitting import Mask
from mealplanner.weeks.solver.annealing import Search
from mealplanner.weeks.solver.choices import REPEAT_COST, Choices
from mealplanner.weeks.solver.household import Household
from mealplanner.weeks.solver.ledger import Ledger
from mealplanner.weeks.solver.problem import (
    Budget,
    Conflict,
    DayTime,
    Demand,
    FilledMeal,
    Indexes,
    OpenDay,
    Problem,
    Serving,
)
from mealplanner.weeks.solver.programme import Answer, Effort, Model, Programme, solve
from mealplanner.weeks.solver.rows import day_programme, week_part
from mealplanner.weeks.solver.shortlist import shortlist

USUAL_EFFORT = Effort()
_ANY_PLAN = Effort(gap=1e9)
_ROUGH = Effort(widths=(12,), gap=0.05, nodes=50)
_TOGETHER = Effort(widths=(40, 2000), gap=0.5)
_VERY_MANY = 30_000  # dishes; among more, the best-liked of each meal are tried first
_BEST_LIKED = 5000
_MOST_ROUNDS = 3  # of annealing, while a demand or a wish is missed
_MISS_PRICE = 50.0  # in a nearest plan, of missing a rule by as much as its bound


@dataclass(frozen=True)
class DeadEnd:
    day: OpenDay
    programme: Programme
    proven: bool
    missed: tuple[Demand, ...] = ()  # by the best week of cookings, where the programme itself has a solution


def find_plan(problem: Problem, seconds: float, effort: Effort = USUAL_EFFORT) -> list[Serving] | DeadEnd:
    """`seconds` limits only the exact programmes, which a week seldom needs."""
    household = problem.household
    if household is None:
        return _exact_plan(problem, seconds, effort)
    listed = shortlist(problem, household)
    search = _annealed(problem, household, listed)
    if not search.holds:
        exact = _exact_plan(problem, seconds, effort)
        if isinstance(exact, DeadEnd):
            return exact
        search = _annealed(problem, household, listed, exact)
    return search.best.servings() if search.holds else _missed_by(search)


def _annealed(
    problem: Problem, household: Household, listed: Indexes, start: Sequence[Serving] = ()
) -> Search:
    listed = np.union1d(listed, [serving.dish for serving in start]).astype(np.int64)
    search = Search(Ledger(problem, household, listed), start)
    for _ in range(_MOST_ROUNDS):
        search.run()
        if search.is_content or not search.is_near:
            break
    return search


def _missed_by(search: Search) -> DeadEnd:
    problem, bounds = search.ledger.problem, search.ledger.bounds
    missed = [bounds[int(at)] for at in np.flatnonzero((search.best.misses > 0) & bounds.is_hard)]
    first = min((bound.day for bound in missed if bound.day), default=problem.days[0].date)
    day = next(day for day in problem.days if day.date == first)
    demands = [bound.demand for bound in missed if bound.demand and bound.day in (None, first)]
    # The diet can be kept, as the exact plan shows, so what it knows nothing of is to blame.
    causes: list[Demand] = [DayTime(day.day_minutes)] if day.day_minutes is not None else []
    if (budget := search.ledger.household.budget) is not None:
        causes.append(Budget(budget))
    programme = day_programme(Choices.of(problem, day), problem.left_open)
    named = [demand for demand in demands if demand in causes] or [*demands, *causes]
    return DeadEnd(day, programme, False, tuple(dict.fromkeys(named)) or tuple(programme.demands))


def _exact_plan(problem: Problem, seconds: float, effort: Effort) -> list[Serving] | DeadEnd:
    deadline = time.monotonic() + seconds
    if len(problem.dishes) > _VERY_MANY:
        narrow = _day_by_day(problem, _in_order(_best_liked(problem)), effort, deadline)
        if not isinstance(narrow, DeadEnd):
            return narrow
    days = _in_order(problem)
    found = _day_by_day(problem, days, effort, deadline)
    if not isinstance(found, DeadEnd) or len(days) == 1:
        return found
    others = [day for day in days if day is not found.day]
    # What fails even when it has the first pick fails in any order.
    first = day_programme(Choices.of(problem, found.day), _meals_left(problem, others))
    if (alone := solve(first, _ANY_PLAN, deadline)).chosen is None:
        return DeadEnd(found.day, first, alone.proven)
    again = _day_by_day(problem, [found.day, *others], effort, deadline, thrifty=True)
    if not isinstance(again, DeadEnd):
        return again
    together = plan_together(problem, _TOGETHER, deadline)
    return together if isinstance(together, list) else replace(found, proven=together.proven)


def plan_together(problem: Problem, effort: Effort, deadline: float) -> list[Serving] | Answer:
    """All days in one programme, on each day's own shortlist. With no widths, on every choice."""
    days = [Choices.of(problem, day) for day in problem.days]
    parts = [week_part(choices) for choices in days]
    guides = [
        day_programme(choices, _meals_left(problem, [day for day in problem.days if day is not choices.day]))
        for choices in (days if effort.widths else ())
    ]
    if any(guide.reduced_costs is None for guide in guides):
        return Answer(None)
    for width in effort.widths or (0,):
        if time.monotonic() >= deadline:
            break
        kept = [guide.shortlist(width) for guide in guides] or [np.flatnonzero(part.usable) for part in parts]
        answer = _week_model(days, parts, kept).solve(effort.gap, deadline)
        if answer.chosen is not None:
            return [
                each for day, chosen in zip(days, answer.chosen, strict=True) for each in day.servings(chosen)
            ]
        if sum(map(len, kept)) >= sum(part.usable.sum() for part in parts):
            return answer
    return Answer(None, proven=False)


def explain(dead_end: DeadEnd, seconds: float) -> Conflict:
    """Drops each demand in turn, and keeps it dropped if the day is impossible even without it."""
    if dead_end.missed:
        return Conflict(dead_end.day.date, dead_end.missed, dead_end.proven)
    deadline = time.monotonic() + seconds
    programme = replace(dead_end.programme, values=np.zeros(len(dead_end.programme.values)))
    meals = [demand for demand in programme.demands if isinstance(demand, FilledMeal)]
    # Those tried last are likeliest to be named, and a diet lists energy first.
    rules = [demand for demand in reversed(programme.demands) if demand not in meals]

    def even_in_fractions(dropped: Sequence[Demand]) -> bool:
        return programme.without(dropped).reduced_costs is None

    def in_whole_portions(dropped: Sequence[Demand]) -> bool:
        answer = solve(programme.without(dropped), _ANY_PLAN, deadline)
        return answer.chosen is None and answer.proven

    # That meals are filled goes without saying, unless no rule is to blame.
    dropped, suspects = (list(rules), meals) if in_whole_portions(rules) else ([], rules)
    for is_impossible_without in (even_in_fractions, in_whole_portions):
        for demand in suspects:
            if (
                demand not in dropped
                and time.monotonic() < deadline
                and is_impossible_without([*dropped, demand])
            ):
                dropped.append(demand)
    named = tuple(demand for demand in programme.demands if demand in suspects and demand not in dropped)
    return Conflict(dead_end.day.date, named, dead_end.proven)


def nearest_plan(problem: Problem, seconds: float) -> list[Serving]:
    """Misses the demands by as little as it can find, each in parts of its own bound."""
    deadline, days = time.monotonic() + seconds, _in_order(_best_liked(problem))
    plan: list[Serving] = []
    for index, day in enumerate(days):
        choices = Choices.of(problem.with_planned(plan), day)
        programme = day_programme(choices, _meals_left(problem, days[index + 1 :])).softened(_MISS_PRICE)
        if (chosen := solve(programme, _ROUGH, deadline).chosen) is not None:
            plan += _with_mains(choices.servings(chosen[0]))
    if (household := problem.household) is None:
        return plan
    listed = np.union1d(shortlist(problem, household), [serving.dish for serving in plan]).astype(np.int64)
    search = Search(Ledger(problem, household, listed), plan)
    search.run()
    return _with_mains(search.best.servings())


def objective(problem: Problem, plan: Sequence[Serving]) -> float:
    """What the search maximises. Minus infinity for a plan that breaks a demand."""
    total = 0.0
    for index, day in enumerate(problem.days):
        choices = Choices.of(problem.with_planned(each for each in plan if each.day < day.date), day)
        chosen = [choices.index_of(serving) for serving in plan if serving.day == day.date]
        later = _meals_left(problem, problem.days[index + 1 :])
        total += day_programme(choices, later, paced=False).worth(np.array(chosen, dtype=np.int64))
    return total


def _day_by_day(
    problem: Problem, days: Sequence[OpenDay], effort: Effort, deadline: float, thrifty: bool = False
) -> list[Serving] | DeadEnd:
    plan: list[Serving] = []
    for index, day in enumerate(days):
        choices = Choices.of(problem.with_planned(plan), day)
        programme = day_programme(choices, _meals_left(problem, days[index + 1 :]), thrifty=thrifty)
        answer = solve(programme, effort, deadline)
        if answer.chosen is None:
            return DeadEnd(day, programme, answer.proven)
        plan += choices.servings(answer.chosen[0])
    return plan


def _in_order(problem: Problem) -> list[OpenDay]:
    """Full days first: they can only be checked."""
    return sorted(problem.days, key=lambda day: (bool(day.slots), day.date))


def _best_liked(problem: Problem) -> Problem:
    ranking = np.argsort(-problem.dishes.liking)

    def best(allowed: Mask) -> Mask:
        kept = problem.dishes.is_food & allowed
        kept[ranking[allowed[ranking]][:_BEST_LIKED]] = True
        return kept

    slots = {slot for day in problem.days for slot in day.slots}
    narrow = {slot: replace(slot, mains=best(slot.mains), extras=best(slot.extras)) for slot in slots}
    days = (replace(day, slots=tuple(narrow[slot] for slot in day.slots)) for day in problem.days)
    return replace(problem, days=tuple(days))


def _meals_left(problem: Problem, days: Sequence[OpenDay]) -> list[str]:
    return [*problem.left_open, *(slot.meal for day in days for slot in day.slots)]


def _with_mains(servings: list[Serving]) -> list[Serving]:
    filled = {(serving.day, serving.meal) for serving in servings if serving.is_main}
    return [each for each in servings if (each.day, each.meal) in filled or each.meal == "snack"]


def _week_model(days: Sequence[Choices], parts: Sequence[Programme], kept: Sequence[Indexes]) -> Model:
    model = Model(parts, kept)
    pairs = list(zip(days, kept, strict=True))
    dishes = np.concatenate([choices.dish[own] for choices, own in pairs])
    once = np.concatenate([choices.only_once[own] for choices, own in pairs])
    may_repeat = ~once & ~days[0].problem.dishes.is_food[dishes]
    model.limit_repeats(np.flatnonzero(once), dishes[once])
    for times in (1, 2):
        model.limit_repeats(np.flatnonzero(may_repeat), dishes[may_repeat], times, REPEAT_COST)
    return model
