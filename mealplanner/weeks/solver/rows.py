"""A day's choices and all that must or should hold of them, as a programme."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from mealplanner.diets.fitting import MEAL_SHARES, Floats
from mealplanner.diets.rules import Rule
from mealplanner.foods.food import FAMILIES
from mealplanner.weeks.solver.choices import NEXT_NIGHT_COST, Choices
from mealplanner.weeks.solver.problem import (
    COOKED_MEALS,
    NO_DISH,
    DifferentDinners,
    FilledMeal,
    Serving,
    TimeLimit,
    known_total,
)
from mealplanner.weeks.solver.programme import Programme, Row
from mealplanner.weeks.solver.sides import counted_on

MOST_EXTRAS = 2
_NO_SNACK_COST = 1.0
_SAME_ALL_DAY_COST = 0.3
_NIGHTS_OF_A_FAMILY = 2
_ANOTHER_NIGHT_COST = 0.2
_PACE_COST = 3.0  # of falling a day's worth behind a weekly rule
_ROUND_UP_FROM = 0.3  # so that two meals of a kind fall on Tuesday and Friday, not at the week's end
# In a nearest plan, each of these weighs like missing a rule by a tenth, and an empty meal like half.
_HABIT_SCALE = 10.0
_MEAL_SCALE = 2.0


def day_programme(
    choices: Choices, later: Sequence[str], *, thrifty: bool = False, paced: bool = True
) -> Programme:
    """One day on its own. `later` are the week's meals that will still be empty after it."""
    rows = [
        *_own_rows(choices),
        *_weekly_rows(choices, later),
        *(_pace_rows(choices, later) if paced else ()),
    ]
    return _programme(choices, rows, thrifty)


def week_part(choices: Choices) -> Programme:
    """One day, to be solved together with the others."""
    rows = [*_own_rows(choices), *_weekly_rows(choices, choices.problem.left_open)]
    night = choices.day.date.toordinal()
    for family in range(len(FAMILIES)):
        dinners = (choices.family == family) & choices.at("dinner")
        rows += [Row(dinners, high=1, price=NEXT_NIGHT_COST, key=(family, night + step)) for step in (0, 1)]
    return _programme(choices, rows)


def rule_row(rule: Rule, amounts: Floats, already: float, *, with_minimum: bool = True) -> Row:
    """An unknown amount never fits under a maximum, and adds nothing towards a minimum."""
    return Row(
        np.nan_to_num(amounts) if rule.max is None else amounts,
        rule.min - already if rule.min and with_minimum else -math.inf,
        math.inf if rule.max is None else rule.max - already,
        demand=rule,
        scale=max(rule.min or rule.max or 0, 1),
        key=rule if rule.per == "week" else None,
    )


def _programme(choices: Choices, rows: list[Row], thrifty: bool = False) -> Programme:
    return Programme(choices.values(thrifty), 2 * choices.meal + choices.is_main, choices.dish, rows)


def _own_rows(choices: Choices) -> Iterator[Row]:
    yield from _meal_rows(choices)
    for rule in choices.day.rules:
        amounts = choices.amounts(counted_on(rule))
        amounts = np.where(choices.at(rule.meal), amounts, 0) if rule.meal else amounts
        yield rule_row(rule, amounts, known_total(choices.today, rule))
    if (limit := choices.day.max_minutes) is not None:
        in_time = (choices.problem.dishes.minutes[choices.dish] <= limit) | choices.is_leftover
        yield Row(~in_time, high=0, demand=TimeLimit(limit), scale=_HABIT_SCALE)
    yield from _variety_rows(choices)


def _meal_rows(choices: Choices) -> Iterator[Row]:
    yield Row(
        choices.times_in(serving.dish for serving in choices.today) > 0, high=0, price=_SAME_ALL_DAY_COST
    )
    for slot in choices.day.slots:
        mains, extras = choices.at(slot.meal) & choices.is_main, choices.at(slot.meal) & ~choices.is_main
        yield Row(mains, high=1)
        if slot.optional:
            yield Row(mains, low=1, price=_NO_SNACK_COST)
        else:
            yield Row(mains, low=1, demand=FilledMeal(slot.meal), scale=_MEAL_SCALE)
        yield Row(extras, high=MOST_EXTRAS)


def _variety_rows(choices: Choices) -> Iterator[Row]:
    week = choices.problem.in_week
    dinners = [serving for serving in week if serving.meal == "dinner" and serving.is_main]
    again = choices.only_once & (choices.times_in(serving.dish for serving in week) > 0)
    again |= choices.is_main & ~choices.is_leftover & (choices.times_in(each.dish for each in dinners) > 0)
    if choices.problem.wants_different_dinners:
        yield Row(again, high=0, demand=DifferentDinners(), scale=_HABIT_SCALE)

    today = _families(choices, [serving for serving in choices.today if serving.meal != "snack"])
    nights, at_dinner = _families(choices, dinners), choices.at("dinner")
    for family in range(len(FAMILIES)):
        if (alike := choices.family == family).any():
            yield Row(alike, high=max(1 - today[family], 0), price=_SAME_ALL_DAY_COST)
            room = max(_NIGHTS_OF_A_FAMILY - nights[family], 0)
            yield Row(alike & at_dinner, high=room, price=_ANOTHER_NIGHT_COST, key=("nights", family))


def _families(choices: Choices, servings: list[Serving]) -> Counter[int]:
    cooked = (each for each in servings if each.is_main and each.dish != NO_DISH and not each.is_leftover)
    return Counter(int(choices.problem.dishes.family[serving.dish]) for serving in cooked)


def _weekly_rows(choices: Choices, later: Sequence[str]) -> Iterator[Row]:
    """A minimum binds only once no later meal could meet it."""
    problem = choices.problem
    for rule in problem.weekly_rules:
        already = known_total(problem.in_week, rule)
        yield rule_row(rule, choices.amounts(counted_on(rule)), already, with_minimum=not later)
    chances = sum(meal in COOKED_MEALS for meal in later)
    for frequency in problem.frequencies:
        count = problem.count(frequency)
        low = (frequency.min or 0) - count - chances
        high = math.inf if frequency.max is None else frequency.max - count
        weights = _of_kind(choices, frequency.kind)
        yield Row(weights, low, high, demand=frequency, scale=_HABIT_SCALE, key=frequency)


def _pace_rows(choices: Choices, later: Sequence[str]) -> Iterator[Row]:
    """Keep the day near its share of each weekly rule, so that the last day is not left with all of it."""
    problem, own = choices.problem, [slot.meal for slot in choices.day.slots]
    if not (own and later):
        return
    share = sum(map(MEAL_SHARES.__getitem__, own)) / sum(map(MEAL_SHARES.__getitem__, (*own, *later)))
    for rule in problem.weekly_rules:
        row = rule_row(rule, choices.amounts(counted_on(rule)), known_total(problem.in_week, rule))
        daily = row.scale / 7
        yield Row(row.weights, row.low * share, row.high * share, _PACE_COST / max(daily, 1), scale=daily)
    now, then = (sum(meal in COOKED_MEALS for meal in meals) for meals in (own, later))
    for frequency in problem.frequencies if now else ():
        due = ((frequency.min or 0) - problem.count(frequency)) * now / (now + then)
        yield Row(
            _of_kind(choices, frequency.kind), low=math.floor(due + 1 - _ROUND_UP_FROM), price=_PACE_COST
        )


def _of_kind(choices: Choices, kind: str) -> Floats:
    of_kind = choices.problem.dishes.of_kind(kind)[choices.dish]
    return np.asarray(of_kind & choices.is_main & choices.at(*COOKED_MEALS), dtype=np.float64)
