"""Auto-plan's week from 16,000 recipes, beside a search ten times as long and exact programmes day by day.

python -m benchmarks.autoplan
"""

import argparse
import statistics
import time
from dataclasses import replace
from pathlib import Path
from unittest import mock

from benchmarks.install import scratch_install
from benchmarks.planning import A_WEEK, MONDAY, compliant_days, enter, plan_week, thrown_away
from benchmarks.support import data_path, print_table
from mealplanner.diets.presets import preset_rules
from mealplanner.measures import VEGETARIAN
from mealplanner.weeks.solver import annealing
from mealplanner.weeks.solver.ledger import Ledger
from mealplanner.weeks.solver.problem import Problem
from mealplanner.weeks.solver.search import find_plan
from mealplanner.weeks.solver.shortlist import shortlist

FISH_TWICE = [{"kind": "fish", "min": 2, "max": None}]
SALT = {"measure": "sodium_mg", "per": "week", "max": 14_000}
CASES = {  # rules, exclusions, frequencies
    "Balanced, 1,800 kcal": (preset_rules("energy", 1800), [], []),
    "Balanced, 2,400 kcal, vegetarian": (preset_rules("energy", 2400), list(VEGETARIAN), []),
    "High protein, no gluten": (preset_rules("high_protein"), ["gluten"], []),
    "Lower carbohydrate, weekly sodium, fish twice": ([*preset_rules("lower_carb"), SALT], [], FISH_TWICE),
}
_TEN_TIMES = "Ten times the search"
HEADER = [
    "Diet",
    "Request, s",
    "Slowest",
    "Recipes",
    "Worth",
    _TEN_TIMES,
    "Day by day, s",
    "Its recipes",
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
    from mealplanner.weeks.planning.autoplan import Planner, Wish
    from mealplanner.weeks.week import dates_of_week, load_week

    return next(Planner(load_week(user, MONDAY), Wish(dates_of_week(MONDAY))).problems())


def request_seconds(user, week: int) -> float:
    with thrown_away():
        answer, seconds = plan_week(user, MONDAY + week * A_WEEK)
    if compliant_days(answer) < 7:
        raise SystemExit(f"No compliant week: {answer}")
    return seconds


def searched(problem: Problem, times: int) -> annealing.Search:
    search = annealing.Search(Ledger(problem, problem.household, shortlist(problem, problem.household)))
    with mock.patch.object(annealing, "STEPS_A_MEAL", annealing.STEPS_A_MEAL * times):
        search.run()
    return search


def measure(case: str, number: int, search_seconds: float | None, with_baseline: bool) -> list[str]:
    user = person_with(case, number)
    seconds = [request_seconds(user, week) for week in range(6)][1:]  # the first also loads the model
    problem = problem_of(user)
    started = time.perf_counter()
    usual = searched(problem, 1).best
    times = max(round(search_seconds / (time.perf_counter() - started)), 1) if search_seconds else 10
    long = searched(problem, times).best
    started = time.perf_counter()
    by_day = find_plan(replace(problem, household=None), 60) if with_baseline else None
    by_day_seconds = time.perf_counter() - started

    def recipes(plan) -> str:
        return str(len({each.dish for each in plan if not problem.dishes.is_food[each.dish]}))

    return [
        case,
        f"{statistics.median(seconds):.2f}",
        f"{max(seconds):.2f}",
        recipes(usual.servings()),
        f"{usual.worth:.1f}",
        f"{long.worth:.1f}",
        *([f"{by_day_seconds:.2f}", recipes(by_day)] if with_baseline else ["", ""]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--search-seconds", type=float, help="for the long search, in place of ten times")
    parser.add_argument("--baselines", type=int, default=len(CASES), help="how many diets to plan day by day")
    parser.add_argument("--keep-in", type=Path, help="a data folder to reuse, which spares the import")
    options = parser.parse_args()
    foodcom = data_path("foodcom")
    with scratch_install(options.keep_in) as install:
        if not (install.folder / "secret_key").exists():
            install.run("import_recipes", foodcom / "recipes.csv")
            install.run("import_ratings", foodcom / "ratings.csv")
        install.run("retrain")
        enter(install)
        rows = [
            measure(case, number, options.search_seconds, number < options.baselines)
            for number, case in enumerate(CASES)
        ]
    long = f"{options.search_seconds:g} s of search" if options.search_seconds else _TEN_TIMES
    print_table([long if name == _TEN_TIMES else name for name in HEADER], rows)


if __name__ == "__main__":
    main()
