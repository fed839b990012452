import itertools
import math
import platform
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from support.servers import HANG_GUARD
from support.weeks import DATES

from mealplanner.diets.compliance import Helping, all_hold, rule_statuses
from mealplanner.diets.fitting import PORTIONS
from mealplanner.diets.rules import Diet, Rule
from mealplanner.foods.nutrition import Nutrition
from mealplanner.measures import MEASURE_INDEX, MEASURES
from mealplanner.recipes.courses import MEALS
from mealplanner.weeks.solver import search
from mealplanner.weeks.solver.problem import NO_DISH, Dishes, OpenDay, Problem, Serving, Slot
from mealplanner.weeks.solver.programme import Effort

ENERGY, PROTEIN, SODIUM = (MEASURE_INDEX[name] for name in ("energy_kcal", "protein_g", "sodium_mg"))
RULES = [
    Rule("energy_kcal", min=1400, max=1600),
    Rule("energy_kcal", min=2350, max=2400),
    Rule("energy_kcal", "meal", max=300, meal="breakfast"),
    Rule("protein_g", min=90),
    Rule("protein_g", "meal", 30, 45, meal="dinner"),
    Rule("sodium_mg", max=1800),
    Rule("sodium_mg", "week", max=6000),
    Rule("protein_g", "week", min=300),
]


def random_problem(seed, rules, each=12, days=3, meals=MEALS):
    chance, count = np.random.default_rng(seed), 4 * each
    amounts = np.zeros((len(MEASURES), count))
    for row, most in ((ENERGY, 800), (PROTEIN, 45), (SODIUM, 1200)):
        amounts[row] = np.where(
            chance.random(count) < 0.08, np.nan, chance.uniform(most / 8, most, count).round(2)
        )
    course, never = np.arange(count) % 4, np.zeros(count, dtype=bool)
    dishes = Dishes(
        amounts,
        liking=chance.random(count),
        minutes=np.full(count, 20.0),
        family=chance.integers(-1, 5, count),
        is_dinner=course == 2,
        is_food=never,
        is_meat_free=never,
        perishables=sparse.csr_array((chance.random((count, 6)) < 0.2).astype(float)),
    )
    slots = tuple(Slot(meal, course == MEALS.index(meal), never) for meal in meals)
    daily = tuple(rule for rule in rules if rule.per != "week")
    weekly = tuple(rule for rule in rules if rule.per == "week")
    return Problem(dishes, tuple(OpenDay(date, daily, slots) for date in DATES[:days]), (), weekly)


def complies(problem, rules, plan):
    """From the dishes' own amounts, by the check that the pages use."""
    helpings = [
        Helping(
            each.day,
            each.meal,
            Nutrition(tuple(each.amounts if each.dish == NO_DISH else problem.dishes.amounts[:, each.dish]))
            * each.portion,
        )
        for each in (*problem.planned, *plan)
    ]
    return all(all_hold(rule_statuses(Diet(tuple(rules)), day.date, helpings)) for day in problem.days)


@settings(max_examples=40)
@given(
    st.integers(0, 10**6),
    st.lists(st.sampled_from(RULES), max_size=4, unique=True),
    st.integers(1, 4),
    st.booleans(),
)
def test_every_returned_plan_passes_the_independent_check(seed, rules, days, partly_planned):
    problem = random_problem(seed, rules, days=days)
    if partly_planned:
        problem = problem.with_planned(
            [Serving(DATES[0], "snack", NO_DISH, 1, np.full(len(MEASURES), 120.0))]
        )
    plan = search.find_plan(problem, HANG_GUARD)
    if isinstance(plan, list):
        assert complies(problem, rules, plan)
        assert Counter((each.day, each.meal) for each in plan) == Counter(
            itertools.product(DATES[:days], MEALS)
        )
        assert len({each.dish for each in plan if each.meal == "dinner"}) == days
    else:
        assert set(search.explain(plan, HANG_GUARD).demands) & set(rules)


@pytest.mark.parametrize("seed", range(12))
def test_a_day_agrees_with_trying_every_plan(seed):
    rules = [Rule("energy_kcal", min=900, max=960), Rule("protein_g", min=70)]
    problem = random_problem(seed, rules, each=4, days=1, meals=("lunch", "dinner"))
    options = [
        [
            Serving(DATES[0], slot.meal, dish, portion, None)
            for dish in np.flatnonzero(slot.mains)
            for portion in PORTIONS
        ]
        for slot in problem.days[0].slots
    ]
    possible = [plan for plan in itertools.product(*options) if complies(problem, rules, plan)]
    found = search.find_plan(problem, HANG_GUARD, Effort(widths=(2, 2000), gap=0))
    assert isinstance(found, list) == bool(possible)
    if possible:
        best = max(search.objective(problem, plan) for plan in possible)
        assert search.objective(
            problem, search.find_plan(problem, HANG_GUARD, Effort(widths=(16,), gap=0))
        ) == pytest.approx(best)
    else:
        assert found.proven


def test_days_are_solved_together_when_one_after_another_fails():
    """Taken in either order, each day helps itself to the dinner that a later one needs."""
    problem = random_problem(0, [], each=4, days=4, meals=("dinner",))
    a, b, c, d = np.flatnonzero(problem.dishes.is_dinner)
    problem.dishes.amounts[ENERGY] = 700
    problem.dishes.liking[[a, b, c, d]] = [9, 1, 9, 1]

    def allowing(day, *dinners):
        return replace(day, slots=(replace(day.slots[0], mains=np.isin(np.arange(16), dinners)),))

    days = map(allowing, problem.days, (a, a, c, c), (b, a, d, c))
    plan = search.find_plan(replace(problem, days=tuple(days)), HANG_GUARD)
    assert [each.dish for each in plan] == [b, a, d, c]


def test_a_week_is_near_what_milp_finds_on_every_candidate():
    problem = random_problem(3, [Rule("energy_kcal", min=1700, max=2300)], each=20)
    plain = search.plan_together(problem, Effort(widths=(), gap=0.005), time.monotonic() + HANG_GUARD)
    best = search.objective(problem, plain)
    assert best > 0
    assert search.objective(problem, search.find_plan(problem, HANG_GUARD)) > 0.95 * best


def test_a_huge_catalogue_is_widened_past_its_best_liked(monkeypatch):
    monkeypatch.setattr(search, "_VERY_MANY", 10)
    monkeypatch.setattr(search, "_BEST_LIKED", 2)
    problem = random_problem(1, [], days=3)
    assert search.objective(problem, search.find_plan(problem, HANG_GUARD)) > -math.inf


def test_running_out_of_time_is_not_called_impossible():
    assert not search.find_plan(random_problem(0, RULES[:1]), 0).proven


def test_what_c_code_prints_is_dropped_and_what_python_prints_is_not():
    script = (
        "import ctypes; from mealplanner.weeks.solver.quiet import silence_c_stdout as hush;"
        "hush(); ctypes.CDLL(None).puts(b'noise'); print('kept')"
    )
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert "kept" in printed
    assert ("noise" in printed) == (platform.libc_ver()[0] != "glibc")
