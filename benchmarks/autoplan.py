"""Auto-plan's week from 16,000 recipes, beside plain `milp` on every candidate and a long search.

python -m benchmarks.autoplan
"""

import argparse
import datetime as dt
import math
import multiprocessing
import os
import random
import statistics
import time
from dataclasses import replace
from pathlib import Path

import django

from benchmarks.install import scratch_install
from benchmarks.support import data_path, print_table
from mealplanner.diets.presets import preset_rules
from mealplanner.foods.measures import VEGETARIAN
from mealplanner.weeks.solver.problem import Problem, Serving
from mealplanner.weeks.solver.programme import Effort
from mealplanner.weeks.solver.search import find_plan, objective, plan_together

MONDAY = dt.date(2031, 3, 10)
FISH_TWICE = [{"kind": "fish", "min": 2, "max": None}]
SALT = {"measure": "sodium_mg", "per": "week", "max": 14_000}
CASES = {  # rules, exclusions, frequencies
    "Balanced, 1,800 kcal": (preset_rules("energy", 1800), [], []),
    "Balanced, 2,400 kcal, vegetarian": (preset_rules("energy", 2400), list(VEGETARIAN), []),
    "High protein, no gluten": (preset_rules("high_protein"), ["gluten"], []),
    "Lower carbohydrate, weekly sodium, fish twice": ([*preset_rules("lower_carb"), SALT], [], FISH_TWICE),
}
THOROUGH = Effort(widths=(60, 250, 2000), gap=0.001, nodes=2000)
HEADER = [
    "Diet",
    "Request, s",
    "Solver, s",
    "Objective",
    "Best known",
    "Gap",
    "Plain `milp`, s",
    "Its objective",
    "Faster",
]


def person_with(case: str, number: int):
    """One of the Food.com members with about 50 ratings, given the case's diet and an empty plan."""
    from django.db.models import Count

    from mealplanner.accounts.models import User
    from mealplanner.diets.store import change_diet
    from mealplanner.weeks.models import Habits
    from recommender.models import Feedback

    raters = Feedback.objects.values("user_id").annotate(count=Count("pk")).filter(count__range=(40, 60))
    user = User.objects.get(pk=raters.order_by("user_id")[number]["user_id"])
    rules, exclude, frequencies = CASES[case]
    change_diet(user, rules=rules, exclude=exclude)
    Habits.objects.update_or_create(user=user, defaults={"frequencies": frequencies})
    user.entries.all().delete()
    return user


def problem_of(user) -> Problem:
    from mealplanner.weeks.autoplan import Planner, Wish
    from mealplanner.weeks.week import dates_of_week, load_week

    return next(Planner(load_week(user, MONDAY), Wish(dates_of_week(MONDAY))).problems())


def request_seconds(user) -> float:
    """The API view, from loading the week to the stored and checked answer."""
    from rest_framework.test import APIRequestFactory, force_authenticate

    from mealplanner.weeks.api import AutoplanView

    request = APIRequestFactory().post("/")
    force_authenticate(request, user)
    started = time.perf_counter()
    response = AutoplanView.as_view()(request, monday=MONDAY)
    seconds = time.perf_counter() - started
    assert response.status_code == 200, response.data
    assert all(day["compliant"] for day in response.data["days"])
    user.entries.all().delete()
    return seconds


def worth(problem: Problem, plan: object) -> float:
    return objective(problem, plan) if isinstance(plan, list) else -math.inf


def long_search(problem: Problem, plan: list[Serving], seconds: float) -> float:
    """Starts from the better of `plan` and a thorough one, then plans one or two days again at a time, in one
    programme and around the others, keeping every gain."""
    deadline, chance = time.monotonic() + seconds, random.Random(0)
    plan = max(plan, find_plan(problem, seconds, THOROUGH), key=lambda each: worth(problem, each))
    best = worth(problem, plan)
    while time.monotonic() < deadline:
        days = sorted(chance.sample(problem.days, chance.choice([1, 2])), key=lambda day: day.date)
        kept = [serving for serving in plan if all(serving.day != day.date for day in days)]
        part = replace(problem.with_planned(kept), days=tuple(days))
        found = plan_together(part, replace(THOROUGH, widths=(40,)), min(deadline, time.monotonic() + 3))
        if isinstance(found, list) and (value := worth(problem, kept + found)) > best:
            plan, best = kept + found, value
    return best


def plain_milp(problem: Problem, cap: float) -> tuple[float, float]:
    """Seconds and objective. In a child process, since HiGHS can overrun its time limit by minutes."""
    started = time.perf_counter()
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        running = pool.apply_async(plan_together, (problem, Effort(widths=()), time.monotonic() + cap))
        try:
            plan = running.get(cap + 10)
        except multiprocessing.TimeoutError:
            plan = None
    return min(time.perf_counter() - started, cap), worth(problem, plan)


def measure(case: str, number: int, search_seconds: float, cap: float) -> list[str]:
    user = person_with(case, number)
    request = statistics.median(request_seconds(user) for _ in range(3))
    problem = problem_of(user)
    started = time.perf_counter()
    plan = find_plan(problem, 60)
    seconds, own = time.perf_counter() - started, worth(problem, plan)
    plain_seconds, plain = plain_milp(problem, cap) if cap else (0, -math.inf)
    best = max(long_search(problem, plan, search_seconds), plain)
    baseline = [
        f"{plain_seconds:.0f}",
        f"{plain:.2f}" if plain > -math.inf else "no plan",
        f"{plain_seconds / seconds:.0f}×",
    ]
    figures = [f"{figure:.2f}" for figure in (request, seconds, own, best)]
    return [case, *figures, f"{1 - own / best:.1%}", *(baseline if cap else ["not run"] * 3)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--search-seconds", type=float, default=12, help="for each best known objective")
    parser.add_argument("--baselines", type=int, default=1, help="how many diets plain milp is run on")
    parser.add_argument("--keep-in", type=Path, help="a data folder to reuse, which spares the import")
    options = parser.parse_args()
    foodcom = data_path("foodcom")
    with scratch_install(options.keep_in) as install:
        if not (install.folder / "secret_key").exists():
            install.run("import_recipes", foodcom / "recipes.csv")
            install.run("import_ratings", foodcom / "ratings.csv")
        install.run("retrain")
        os.environ.clear()
        os.environ.update(install.environment, DJANGO_SETTINGS_MODULE="mealplanner.settings")
        django.setup()
        rows = [
            measure(case, number, options.search_seconds, 60 if number < options.baselines else 0)
            for number, case in enumerate(CASES)
        ]
    print_table(HEADER, rows)


if __name__ == "__main__":
    main()
