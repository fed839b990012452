"""Four weeks of planning, shopping and cooking, beside the same weeks planned without regard to waste.

Then five perishables in the kitchen, and a budget 20% under the cost. Starter recipes, simulated people.

python -m benchmarks.waste
"""

import argparse
import datetime as dt
import random
import statistics
from collections import Counter
from contextlib import AbstractContextManager
from dataclasses import replace
from unittest import mock

from benchmarks.planning import (
    A_WEEK,
    MONDAY,
    compliant_days,
    plan_week,
    simulated_person,
    starter_install,
    thrown_away,
)
from benchmarks.support import print_table
from mealplanner.diets.presets import preset_rules
from mealplanner.measures import VEGETARIAN
from mealplanner.recipes.courses import MEALS
from mealplanner.weeks.solver.household import STYLES

WEEKS = 4
TABLES = {"One person": (), "Four people": (1, 0.75, 0.5)}  # the portions of the others, at every meal
PEOPLE = [(1800, ()), (2200, ()), (1600, VEGETARIAN), (2000, {"gluten"})]
PERISHABLES = {  # grams
    "spinach": 200,
    "mushroom": 250,
    "broccoli": 300,
    "zucchini": 400,
    "cherry-tomatoes": 250,
    "green-beans": 200,
    "cucumber": 300,
    "cauliflower": 500,
    "leek": 200,
    "eggplant": 300,
    "strawberries": 250,
    "kale": 200,
}


def at_noon(day: dt.date) -> AbstractContextManager:
    class Clock(dt.datetime):
        @classmethod
        def now(cls, tz=None):
            return dt.datetime.combine(day, dt.time(12), dt.UTC)

    return mock.patch("django.utils.timezone.datetime", Clock)


def household(number: int, portions: tuple[float, ...] = ()):
    kcal, exclude = PEOPLE[number % len(PEOPLE)]
    with at_noon(MONDAY - A_WEEK):
        user = simulated_person(preset_rules("energy", kcal), exclude, seed=number)
        for index, portion in enumerate(portions):
            user.eaters.create(name=f"Simulated {index}", portion=portion, meals=list(MEALS))
    return user


def grams_taken(user, monday: dt.date) -> list[tuple[dt.date, str, float]]:
    """By the week's cookings."""
    from mealplanner.foods.current import current_table
    from mealplanner.foods.shop.shop_measures import measure_of
    from mealplanner.plans.pots import pots_cooked
    from mealplanner.shopping.dishes import amounts_of_pot

    table = current_table()
    return [
        (pot.first.day, key, amount * measure_of(food).grams)
        for pot in pots_cooked([user.pk], monday, monday + dt.timedelta(days=6))
        for key, amount in amounts_of_pot(pot, table).items()
        if (food := table.get(key))
    ]


def month(user, effort: str) -> dict:
    """Each Monday they plan, and buy all of the list. What is left at the end counts as unused too."""
    from mealplanner.shopping import ticking
    from mealplanner.shopping.dates import Span
    from mealplanner.shopping.reading import Shopping
    from mealplanner.weeks.totals import week_totals

    bought, taken, cost, good = Counter(), Counter(), 0.0, 0
    for monday in (MONDAY + number * A_WEEK for number in range(WEEKS)):
        with at_noon(monday):
            answer, _ = plan_week(user, monday, effort=effort)
            totals, span, style = week_totals(user, monday), Span.week_from(monday), STYLES[effort]
            is_easy = all(
                getattr(totals, name) <= getattr(style, name) for name in ("recipes", "minutes", "things")
            )
            good += is_easy and compliant_days(answer) == 7
            cost += totals.cost.amount
            items = Shopping.load(user, span).items
            bought.update({item.key: item.bought_grams or 0 for item in items if (item.keeps_days or 8) <= 7})
            for _, key, grams in grams_taken(user, monday):
                taken[key] += grams
            ticking.set_ticked(user, span, [item.key for item in items], True)
    return {"unused": (bought - taken).total() / bought.total(), "cost": cost / WEEKS, "good": good}


def month_rows(people: int) -> list[list[str]]:
    careless = {name: replace(style, waste_cost=0) for name, style in STYLES.items()}
    rows = []
    for name, portions in TABLES.items():
        users = [household(number, portions) for number in range(people)]
        for effort in ("usual", "light"):
            cells = []
            for styles in ({}, careless):
                with thrown_away(), mock.patch.dict(STYLES, styles):
                    months = [month(user, effort) for user in users]
                unused, cost = ([each[figure] for each in months] for figure in ("unused", "cost"))
                cells += [
                    f"{statistics.mean(unused):.1%} (worst {max(unused):.1%})",
                    f"{statistics.mean(cost):.0f}",
                ]
                if not styles:
                    cells.append(f"{sum(each['good'] for each in months)} of {WEEKS * people}")
            rows.append([name, effort, *cells])
    return rows


def perishables_used(user, seed: int, stocked: bool) -> int:
    from mealplanner.foods.current import current_table
    from mealplanner.shopping import stocktaking

    chance, table = random.Random(seed), current_table()
    dates = {
        key: MONDAY + dt.timedelta(days=chance.randint(2, 5)) for key in chance.sample(list(PERISHABLES), 5)
    }
    with thrown_away(), at_noon(MONDAY):
        said = [
            stocktaking.Said(food=table.foods[key], grams=PERISHABLES[key], use_by=day)
            for key, day in dates.items()
        ]
        with stocktaking.taking_stock(user) as stock:
            stocktaking.state(stock, said if stocked else [])
        plan_week(user)
        return len({key for day, key, _ in grams_taken(user, MONDAY) if key in dates and day <= dates[key]})


def budget_is_met(user) -> bool:
    from mealplanner.weeks.totals import week_totals

    with thrown_away():
        plan_week(user)
        budget = 0.8 * week_totals(user, MONDAY).cost.amount
    with thrown_away():
        answer, _ = plan_week(user, budget=budget)
        return compliant_days(answer) == 7 and week_totals(user, MONDAY).cost.amount <= budget


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=4, help="for each row of the table")
    parser.add_argument("--trials", type=int, default=12, help="of the kitchen and of the budget")
    options = parser.parse_args()
    with starter_install():
        if options.people:
            header = ["Simulated", "Effort", "Unused", "Cost a week", "Weeks within every limit"]
            print_table([*header, "Careless: unused", "Cost a week"], month_rows(options.people))
        users = [household(number) for number in range(options.trials)]
        for stocked, words in ((True, "in the kitchen"), (False, "that auto-plan is not told of")):
            used = sorted(perishables_used(user, seed, stocked) for seed, user in enumerate(users))
            print(f"Of five perishables {words}, used by their dates: {used}")
        print(
            f"A budget 20% under the week's cost is met for {sum(map(budget_is_met, users))} of {len(users)}."
        )


if __name__ == "__main__":
    main()
